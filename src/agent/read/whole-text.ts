/** All the text of a window or of an element, also what is out of view, and what is known to be missing from it. */

import { mayScrollToRead } from '../../desktop/beside-person.js';
import type { Gap, Passage, TextLimits } from '../../platform/document.js';
import { areaOf } from '../../util/geometry.js';
import type { AgentContext } from '../context.js';
import { type Element, is, isFromOcr, isInDocument, isOrIsIn } from '../see/element.js';
import { hidesText } from '../see/tree.js';
import type { View } from '../see/view-types.js';
import { textOfElements } from './tree-text.js';

const READ_MS = 20_000;
/** The share of its window from which an element is what the window is for, and not a preview or one field of many. */
const LEAST_SHARE = { document: 0.2, textArea: 0.5 };

/**
 * `tree` is for a reading from a tree that was cut short, `ocr` for one from pixels, and `drawn` for one that ends so.
 * `changedAbove` is for a part that follows on from the last although the text has changed, and `shifted` if it may not.
 */
export type Lack = Gap | 'tree' | 'ocr' | 'drawn' | 'secret' | 'shifted' | 'changedAbove';

/** The gravest first. */
const LACKS: Record<Lack, string | undefined> = {
  cut: 'only a part was read: it is too long for the time, or it changed meanwhile. Read a smaller target',
  tree: 'only a part was read: the tree was cut short',
  shifted: 'the text has changed since the last part, so this one may repeat or skip some. Read again from offset 0',
  unloaded: 'a list may have more rows than were read, as it makes them when they come into view',
  ocr: 'only what is in view was read, by OCR, which confuses look-alikes such as 0 and O',
  drawn: 'the last lines are from a picture, and were read by OCR',
  secret: '[secret] stands for a stored secret, which is never shown',
  slides: 'only the slide that shows was read',
  changedAbove: 'this follows on from the last part, but the text before it has changed since',
  sheets: 'other sheets were not read',
  margins: 'headers, footnotes and frames were read only where in view',
  allMargins: 'headers, footnotes and frames were not read',
  unscrolled: 'a long list may load more as it is scrolled',
  length: undefined,
};

export interface WholeText {
  text: string;
  /** They add up to `text`. */
  passages: Passage[];
  lacks: Lack[];
}

export interface ReadOptions extends Pick<TextLimits, 'from' | 'isSearch' | 'needsSources'> {
  /** By default the window's document, or failing that all of the window. */
  root?: Element | undefined;
  /** The reading may stop after this many. */
  characters?: number;
  timeoutMs?: number | undefined;
  /** Whether a list may be scrolled through and back. That may load more of it, so only `read` asks for it. */
  scrolls?: boolean;
}

/** What a reply says of a reading that is not all there is. */
export function lackNote(lacks: readonly Lack[]): string | undefined {
  return Object.entries(LACKS).find(([lack]) => lacks.includes(lack as Lack))?.[1];
}

/** Whether the text has all of the page, body or sheet. A note may still tell of what lies beside that. */
export function isWhole(lacks: readonly Lack[]): boolean {
  return lacks.every((lack) =>
    ['length', 'sheets', 'margins', 'allMargins', 'unscrolled', 'changedAbove'].includes(lack),
  );
}

/** The page, document, sheet, terminal or text area that the window is there to show. */
export function mainContentOf({ elements }: View): Element | undefined {
  const whole = areaOf(elements[0]?.rect);
  const fills = (each: Element): boolean => {
    if (is(each, 'offscreen') || isInDocument(each)) return false;
    if (each.role === 'document' || each.role === 'terminal') return areaOf(each.rect) >= whole * LEAST_SHARE.document;
    return each.role === 'textbox' && is(each, 'multiline') && areaOf(each.rect) >= whole * LEAST_SHARE.textArea;
  };
  return elements.filter(fills).sort((a, b) => areaOf(b.rect) - areaOf(a.rect))[0];
}

export function plainText(text: string, lacks: Lack[] = []): WholeText {
  return { text, passages: [{ text }], lacks };
}

/** A list says so, or something scrolls and yet the tree has nothing of it that is out of view. */
function hidesRows(elements: readonly Element[], root: Element | undefined): boolean {
  const tellsAll = (each: Element): boolean =>
    is(each, 'offscreen') || is(each, 'multiline') || each.role === 'terminal';
  if (elements.some((each) => each.lacksRows && (!root || isOrIsIn(each, root)))) return true;
  return elements.some(({ role, parent, states }) => {
    if (role !== 'scrollbar' || !parent || states.some((state) => state === 'offscreen' || state === 'disabled'))
      return false;
    if (root && !isOrIsIn(parent, root) && root.parent !== parent) return false;
    return !elements.some((each) => tellsAll(each) && isOrIsIn(each, parent));
  });
}

function fromElements({ backend }: AgentContext, { elements, truncated }: View, root: Element | undefined): WholeText {
  if (root?.value !== undefined) return plainText(root.value);
  if (root && hidesText(root)) return plainText('', ['ocr']);
  const isCut = truncated || (!!backend.accessibility?.prunesTrees && elements.some((each) => is(each, 'offscreen')));
  return plainText(
    textOfElements(
      elements.filter((each) => !isFromOcr(each)),
      root,
    ),
    isCut ? ['tree'] : hidesRows(elements, root) ? ['unloaded'] : [],
  );
}

export async function readWhole(context: AgentContext, view: View, options: ReadOptions = {}): Promise<WholeText> {
  const { root = mainContentOf(view), characters = Number.POSITIVE_INFINITY, timeoutMs = READ_MS } = options;
  const { window, elements } = view;
  const node = (root ?? elements[0])?.node;
  const { accessibility } = context.backend;
  const mayScroll = window && options.scrolls ? () => mayScrollToRead(context, window) : undefined;
  const { from, isSearch, needsSources } = options;
  const limits = { characters, timeoutMs, mayScroll, from, isSearch, needsSources };
  const read = window && node && (await accessibility?.readText?.(window, node, limits, context.signal));
  if (!read) return fromElements(context, view, root);
  return { text: read.passages.map(({ text }) => text).join(''), passages: read.passages, lacks: read.gaps };
}
