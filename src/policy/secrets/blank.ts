/** Puts a mark in the place of secrets, in each form in which text comes from the screen. */
import type { OcrItem } from '../../ocr/types.js';
import type { AccessibleNode } from '../../platform/accessibility.js';
import type { Passage, TextRange } from '../../platform/document.js';

/** The same for every secret, so that it tells no length. */
export const MARK = '[secret]';

/** Where secrets are in a text. `node` is the element that has it. The ranges may overlap. */
export type Finder = (text: string, node?: string) => TextRange[];

function merged(ranges: TextRange[]): TextRange[] {
  const result: TextRange[] = [];
  for (const range of ranges.toSorted((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (last && range.start <= last.end) last.end = Math.max(last.end, range.end);
    else result.push({ ...range });
  }
  return result;
}

/** What is left of a text, with a mark's place between each two. */
function keptOf(text: string, ranges: TextRange[]): TextRange[] {
  const gone = merged(ranges);
  const starts = [0, ...gone.map(({ end }) => end)];
  return starts.map((start, index) => ({ start, end: gone[index]?.start ?? text.length }));
}

export function blanked(text: string, ranges: TextRange[]): string {
  if (ranges.length === 0) return text;
  return keptOf(text, ranges)
    .map(({ start, end }) => text.slice(start, end))
    .join(MARK);
}

/** For each piece, its share of what is found in all of them together. */
function findAcross(pieces: string[], find: Finder, separator = ''): TextRange[][] {
  const found = merged(find(pieces.join(separator)));
  let next = 0;
  return pieces.map(({ length }) => {
    const at = next;
    next += length + separator.length;
    const shares = found.map(({ start, end }) => ({ start: Math.max(start - at, 0), end: Math.min(end - at, length) }));
    return shares.filter(({ start, end }) => start < end);
  });
}

/** A passage is cut in two round a mark, so that its words keep their true places. A mark has none, and cannot be selected. */
export function blankPassages(passages: Passage[], find: Finder): Passage[] {
  const shares = findAcross(
    passages.map(({ text }) => text),
    find,
  );
  const parts = passages.flatMap((passage, index): Passage[] => {
    const { text, source, cell } = passage;
    const ranges = [...(shares[index] ?? []), ...(source ? find(text, source.node) : [])];
    if (ranges.length === 0) return [passage];
    const place = cell && { cell };
    return keptOf(text, ranges).flatMap(({ start, end }, count) => {
      const moved = source && { source: { node: source.node, start: source.start + start } };
      const kept = start < end ? [{ text: text.slice(start, end), ...moved, ...place }] : [];
      return count === 0 ? kept : [{ text: MARK, ...place }, ...kept];
    });
  });
  return parts.filter(({ text }, index) => text !== MARK || parts[index - 1]?.text !== MARK);
}

/** Bold type or a link may part a secret, and a code may have a box for each of its characters. */
function findSpread(nodes: AccessibleNode[], find: Finder): Set<AccessibleNode> {
  const texts = nodes.filter(({ role }) => role === 'text');
  const boxes = nodes.filter(({ role }) => role === 'textbox');
  const inTexts = findAcross(
    texts.map(({ name, written = name }) => written),
    find,
  );
  const inBoxes = findAcross(
    boxes.map(({ value }) => (value?.length === 1 ? value : '\0')),
    find,
  );
  // Two texts that follow each other are seldom one, so a few characters that they make by chance do not count.
  const isPiece = ({ name, written = name }: AccessibleNode, index: number): boolean =>
    !!inTexts[index]?.length && find(written).length === 0 && /\D/.test(written);
  return new Set([...texts.filter(isPiece), ...boxes.filter((_box, index) => inBoxes[index]?.length)]);
}

const TEXT_FIELDS = ['name', 'alias', 'written', 'hint', 'value'] as const;

/** A node with no secret in it stays the same object. */
export function blankNodes(nodes: AccessibleNode[], find: Finder): AccessibleNode[] {
  const spread = findSpread(nodes, find);
  return nodes.map((node) => {
    if (spread.has(node)) {
      return node.role === 'text' ? { ...node, name: MARK, written: undefined } : { ...node, value: MARK };
    }
    const changes = TEXT_FIELDS.flatMap((field) => {
      const text = node[field];
      // A browser repeats a field's value as the name of a text inside it.
      const holder = field === 'value' ? node.id : node.role === 'text' ? (node.parent ?? undefined) : undefined;
      const ranges = text ? find(text, holder) : [];
      return text && ranges.length > 0 ? [[field, blanked(text, ranges)]] : [];
    });
    return changes.length > 0 ? { ...node, ...Object.fromEntries(changes) } : node;
  });
}

/** Words go whole, since a misread secret has no sure edges. */
export function blankOcr(items: OcrItem[], find: Finder): OcrItem[] {
  const all = items.flatMap(({ words }) => words);
  const shares = findAcross(
    all.map(({ text }) => text),
    find,
    ' ',
  );
  const hidden = new Set(all.filter((_word, index) => shares[index]?.length));
  return items.map((item) => {
    if (!item.words.some((word) => hidden.has(word))) return item;
    const words = item.words
      .filter((word, index) => !hidden.has(word) || !hidden.has(item.words[index - 1] as typeof word))
      .map((word) => (hidden.has(word) ? { ...word, text: MARK } : word));
    return { ...item, words, text: words.map(({ text }) => text).join(' ') };
  });
}
