/** Elements made from what OCR reads. */
import { type Box, isWhollyUnreadable, type OcrItem, UNREADABLE } from '../../ocr/types.js';
import type { WindowInfo } from '../../platform/types.js';
import { centerOf, type Point, type Rect, union } from '../../util/geometry.js';
import type { Element, Word } from './element.js';
import { fold, outline } from './fold.js';

/** A gap this many line heights wide parts two labels, as in a menu bar, and not two words. */
const LABEL_GAP = 0.9;
const TITLE_BAR_HEIGHT = 28;
const LEAST_CONFIDENCE = 0.5;
const GRID = 8;
const LEAST_PATTERN = 20;

function toRect([x, y, width, height]: Box, origin: Point): Rect {
  return { x: x + origin.x, y: y + origin.y, width, height };
}

interface Phrase extends Pick<Element, 'unreadable'> {
  name: string;
  rect: Rect;
  words: Word[];
}

/** Gaps are measured between neighbours on the screen, which in a right-to-left line are not those in the text. */
function groupsOf(words: Word[], gap: number): Word[][] {
  const shown = words.toSorted((a, b) => a.rect.x - b.rect.x);
  const groups = new Map<Word, Word[]>();
  for (const [index, word] of shown.entries()) {
    const last = shown[index - 1];
    const isNear = last && word.rect.x - last.rect.x - last.rect.width < gap;
    groups.set(word, isNear ? (groups.get(last) as Word[]) : []);
  }
  for (const word of words) groups.get(word)?.push(word);
  return [...new Set(words.map((word) => groups.get(word) as Word[]))];
}

function phrasesOf({ text, box, words: found, unreadable }: OcrItem, origin: Point): Phrase[] {
  const rect = toRect(box, origin);
  const words = found.map((word) => ({ text: word.text, rect: toRect(word.box, origin) }));
  const groups = groupsOf(words, rect.height * LABEL_GAP);
  const named = (name: string) => ({ name, ...(name.includes(UNREADABLE) && { unreadable }) });
  if (groups.length <= 1) return [{ ...named(text.trim()), rect, words }];
  return groups.map((group) => ({
    ...named(group.map((word) => word.text).join(' ')),
    rect: union(group.map((word) => word.rect)),
    words: group,
  }));
}

function isInTitleBar({ rect }: Phrase, window: WindowInfo | undefined): boolean {
  if (!window?.rect || !window.client) return false;
  const { y } = centerOf(rect);
  return y >= window.rect.y && y < Math.min(window.client.y, window.rect.y + TITLE_BAR_HEIGHT);
}

/** What OCR makes of a ruler or a dotted line. */
function isPattern({ name }: Phrase): boolean {
  return name.length >= LEAST_PATTERN && new Set(name).size <= 3 && !/[\da-z]/i.test(name);
}

/** Two readings of the same pixels may differ in case, spaces and look-alikes. */
function keyOf({ name }: Phrase): string {
  return outline(fold(name));
}

/** Text that occurs once keeps its identity wherever it moves. Repeated text is told apart by its place. */
export function elementsOfOcr(items: readonly OcrItem[], origin: Point, window: WindowInfo | undefined): Element[] {
  const phrases = items
    .filter(({ confidence }) => confidence >= LEAST_CONFIDENCE)
    .flatMap((item) => phrasesOf(item, origin))
    .filter((phrase) => phrase.name !== '' && !isPattern(phrase) && !isInTitleBar(phrase, window));
  const counts = new Map<string, number>();
  for (const key of phrases.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  const corner = window?.rect ?? { x: 0, y: 0 };
  const cellOf = ({ x, y }: Point): string => [x - corner.x, y - corner.y].map((at) => Math.round(at / GRID)).join();
  return phrases.map((phrase) => ({
    ...phrase,
    id: `${window?.id}/ocr/${window?.instance}/${counts.get(keyOf(phrase)) === 1 ? '' : cellOf(phrase.rect)}/${keyOf(phrase)}`,
    hwnd: window?.id,
    parent: undefined,
    role: 'text',
    value: undefined,
    states: [],
    quiet: isWhollyUnreadable(phrase.name),
  }));
}
