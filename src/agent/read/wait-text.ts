/** Waits for words to come or to go, anywhere in a window's text. */
import { ScreenControlError } from '../../protocol/errors.js';
import { quoted } from '../../util/quoted.js';
import type { Batch } from '../act/batch.js';
import { type StepOutcome, withDetail } from '../act/outcome.js';
import { type Element, is } from '../see/element.js';
import { fold } from '../see/fold.js';
import { holdsText, saysText } from '../see/labels.js';
import { isEasilyMissed, unreadableNoteFor } from '../see/ocr-unreadable.js';
import { blindSpots, describedRects } from '../see/tree.js';
import type { View } from '../see/view-types.js';
import { occurrences, spansOf, surroundings } from './search.js';
import { inspect } from './spans.js';
import { isWhole, lackNote, readWhole } from './whole-text.js';

/** How long a busy program's tree may lag behind what it has drawn. */
const TREE_LAG_MS = 2500;
/** A long document must not keep a wait from seeing what has come into view meanwhile. */
const GLANCE_MS = 4000;

const CONFIRMED: StepOutcome = { outcome: 'confirmed' };
const MAY_BE_MISSED: StepOutcome = { outcome: 'sent', detail: 'not seen, but OCR often misses so short a word' };

function showing({ elements }: View, text: string, holds = holdsText): Element | undefined {
  return elements.find((each) => each.role !== 'window' && !is(each, 'offscreen') && holds(each, text));
}

/** A tree may keep what its program has hidden, which then has no place. One that is pruned has left that out. */
async function placedView(batch: Batch): Promise<View> {
  const view = await batch.view('tree');
  if (batch.context.backend.accessibility?.prunesTrees) return view;
  return { ...view, elements: view.elements.filter((each) => each.rect || !is(each, 'offscreen')) };
}

/** A wait for "saved" is also ended by "Not saved", so the reply tells when the text is only a part of a name. */
function foundText(view: View, text: string): StepOutcome | undefined {
  const element = showing(view, text, ({ name }) => fold(name) === fold(text)) ?? showing(view, text, saysText);
  if (!element) return undefined;
  const isPart = fold(element.name) !== fold(text) && saysText({ ...element, value: undefined }, text);
  return isPart ? { ...CONFIRMED, detail: `matched ${quoted(element.name, 80)}` } : CONFIRMED;
}

/** In the tree, or by OCR of the parts that the tree says nothing about. */
async function foundAsUsual(batch: Batch, label: string): Promise<StepOutcome | undefined> {
  return foundText(await batch.view('tree'), label) ?? foundText(await batch.view('normal'), label);
}

/**
 * OCR of a window that has a tree is a last resort. It may only have seen the text before the tree has it, and would
 * then pass its look-alikes on as if they were exact.
 */
async function foundOutsideTree(batch: Batch, label: string): Promise<StepOutcome | undefined> {
  const seen = foundText(await batch.view('thorough'), label);
  if (!seen) return undefined;
  const exact = await batch.until(TREE_LAG_MS, () => foundAsUsual(batch, label));
  return exact ?? (seen.detail ? withDetail(seen, 'by OCR') : seen);
}

/** Beyond the view, or spread over several elements. */
async function foundInWhole(batch: Batch, label: string, timeoutMs?: number): Promise<StepOutcome | undefined> {
  const view = await placedView(batch);
  const whole = await readWhole(batch.context, view, { timeoutMs, isSearch: true });
  const [range] = occurrences(whole.text, label, { isLoose: true, edges: 'start' });
  if (!range) return undefined;
  const [span] = spansOf(whole, range);
  const line = surroundings(whole.text, range, 30);
  const isAway = span
    ? (await inspect(batch, span))?.isInView === false
    : view.elements.some((each) => is(each, 'offscreen') && saysText(each, label));
  const found = withDetail(CONFIRMED, isAway ? 'out of view' : undefined);
  return withDetail(found, fold(line) === fold(label) ? undefined : `matched ${quoted(line, 120)}`);
}

export function awaitText(batch: Batch, label: string, timeoutMs: number): Promise<StepOutcome | undefined> {
  return batch.until(timeoutMs, async (attempt) => {
    const found = await foundAsUsual(batch, label);
    if (found) return found;
    // OCR of the whole window costs too much for every try, and so does all of a document.
    const isThorough = attempt % 4 === 1;
    const beyond = isThorough && (await foundInWhole(batch, label, attempt > 1 ? undefined : GLANCE_MS));
    if (beyond) return beyond;
    const view = await batch.view(isThorough ? 'thorough' : 'normal');
    if (view.unread && view.elements.every(({ quiet }) => quiet)) throw view.unread;
    return isThorough ? foundOutsideTree(batch, label) : undefined;
  });
}

/** All that shows, unless that has the label. */
async function viewWithout(batch: Batch, label: string): Promise<View | undefined> {
  const view = await batch.view('normal');
  if (showing(view, label)) return undefined;
  const seen = await batch.view('thorough');
  // What could not be read may still be there.
  if (seen.unread && (view.unread || view.truncated)) throw seen.unread;
  return showing(seen, label) ? undefined : seen;
}

/** Whether some of the window is known from its pixels alone. */
function needsOcr({ elements }: View): boolean {
  return describedRects(elements).length === 0 || blindSpots(elements).length > 0;
}

export async function awaitTextGone(batch: Batch, label: string, timeoutMs: number): Promise<StepOutcome | undefined> {
  let doubt: string | undefined;
  const done = await batch.until(timeoutMs, async (): Promise<StepOutcome | undefined> => {
    doubt = undefined;
    await batch.settle();
    if (!(await batch.isOpen())) return { ...CONFIRMED, detail: 'its window has closed' };
    const seen = await viewWithout(batch, label);
    doubt = seen && unreadableNoteFor(label, seen.elements);
    if (!seen || doubt) return undefined;
    const { text, lacks } = await readWhole(batch.context, await placedView(batch));
    const [range] = occurrences(text, label, { isLoose: true, edges: 'none' });
    if (range) doubt = `it is still in ${quoted(surroundings(text, range, 30), 120)}`;
    else if (lacks.includes('cut') || lacks.includes('tree')) doubt = `it does not show, but ${lackNote(lacks)}`;
    else if (isEasilyMissed(label) && needsOcr(await batch.view('tree'))) return MAY_BE_MISSED;
    else return withDetail(isWhole(lacks) ? CONFIRMED : { outcome: 'sent' }, lackNote(lacks));
    return undefined;
  });
  if (done || !doubt) return done;
  throw new ScreenControlError('OPERATION_TIMEOUT', `${quoted(label)} is not known to have gone: ${doubt}.`, {
    remediation: 'Wait for a text that comes in its place, or for stable.',
  });
}
