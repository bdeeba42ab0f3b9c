/** Selects text as a person does, where its program cannot be asked to. */

import { drag } from '../../input/mouse.js';
import type { TextRange } from '../../platform/document.js';
import { abortable } from '../../util/async.js';
import { isRightToLeft } from '../../util/direction.js';
import { centerOf, contains, type Point, type Rect } from '../../util/geometry.js';
import { aimAtElement } from '../act/aim.js';
import type { Batch } from '../act/batch.js';
import { clickAt } from '../act/mouse.js';
import { press } from '../act/press.js';
import { focusedNow } from '../act/typing/focus-field.js';
import { takesText } from '../act/typing/key-receiver.js';
import { type Element, is, type Word } from '../see/element.js';
import { elementsOfOcr } from '../see/ocr-text.js';
import { grabWindow } from '../see/pixels.js';

const GRAPHEMES = new Intl.Segmenter();

/** What an arrow key passes over at each press. */
export function graphemesOf(text: string): string[] {
  return [...GRAPHEMES.segment(text)].map(({ segment }) => segment);
}

const keyPresses = (text: string): number => graphemesOf(text).length;

export async function clickInto(batch: Batch, field: Element, timeoutMs: number): Promise<void> {
  const { ref } = batch.context.refs.show(field);
  await clickAt(batch, (await aimAtElement(batch, { ref }, timeoutMs)).point);
}

/** In the field that has the focus, from whichever end of its text is nearer. */
export async function selectByKeys(batch: Batch, field: Element, text: string, { start, end }: TextRange) {
  const [before, after] = [keyPresses(text.slice(0, start)), keyPresses(text.slice(end))];
  const isMac = batch.context.host.os === 'macos';
  const modifier = is(field, 'multiline') ? 'ctrl+' : '';
  const route =
    before <= after
      ? { edge: isMac ? 'cmd+up' : `${modifier}home`, arrow: 'right', count: before }
      : { edge: isMac ? 'cmd+down' : `${modifier}end`, arrow: 'left', count: after };
  await press(batch, route.edge);
  if (route.count > 0) await press(batch, route.arrow, { repeat: route.count });
  if (end > start) await press(batch, `shift+${route.arrow}`, { repeat: keyPresses(text.slice(start, end)) });
}

/** What OCR reads of a window, with the place of each word. */
export interface DrawnText {
  text: string;
  words: (Word & TextRange)[];
}

export async function readDrawn({ context, window }: Batch, area: Rect | null | undefined): Promise<DrawnText> {
  const shot = await grabWindow(context, window);
  const items = await abortable(context.ocr.read(shot, context.signal), context.signal);
  const isShown = ({ rect }: Word): boolean =>
    shot.own.some((own) => contains(own, centerOf(rect))) && (!area || contains(area, centerOf(rect)));
  const found = elementsOfOcr(items, shot.rect, window).flatMap(({ words = [] }) => words.filter(isShown));
  let text = '';
  const words = found.map((word) => {
    const start = text.length;
    text += `${word.text} `;
    return { ...word, start, end: start + word.text.length };
  });
  return { text, words };
}

/** The place before the character at `offset`, as if all of a word's were as wide. */
function pointAt({ words }: DrawnText, offset: number): Point {
  const index = words.findLastIndex((word) => word.start <= offset);
  const { text, rect, start, end } = words[index] as Word & TextRange;
  // OCR's box for a word takes in half of the space on either side.
  const isLevel = (other: Word | undefined): boolean => !!other && Math.abs(other.rect.y - rect.y) < rect.height / 2;
  const [lead = 0, trail = 0] = [words[index - 1], words[index + 1]].map((other) => (isLevel(other) ? 0.5 : 0));
  const share = (offset - start + lead) / (end - start + lead + trail);
  return { x: rect.x + Math.round(rect.width * (isRightToLeft(text) ? 1 - share : share)), y: centerOf(rect).y };
}

export async function selectByPointer(batch: Batch, drawn: DrawnText, { start, end }: TextRange): Promise<void> {
  const path = [pointAt(drawn, start), pointAt(drawn, end)];
  if (start === end) return clickAt(batch, path[0] as Point);
  // A drag that starts on selected text would move that text.
  const editor = await focusedNow(batch);
  const isInEditor = !!editor?.rect && path.every((point) => contains(editor.rect as Rect, point));
  if (isInEditor && takesText(editor) && editor.role !== 'terminal') await clickAt(batch, path[1] as Point);
  await batch.send((job) => drag(job, { path, button: 'left' }));
}
