/** What the readers of one document share, and the parts that they make. */

import { AsyncLocalStorage } from 'node:async_hooks';
import { Mutex } from '../../../../util/async.js';
import type { Role } from '../../../accessibility.js';
import type { CellPlace, DocumentText, Gap, Passage, RowStart, TextLimits } from '../../../document.js';
import type { Element } from '../element.js';

/** Siblings asked about at once: enough to hide the round trips, too few to stall their program. */
const BATCH = 40;
const MOST_SCROLLED_LISTS = 5;
const TITLED: Role[] = ['document', 'window', 'dialog', 'alert', 'tab'];

/** Ends the line, unless it is empty. */
export const BREAK: Passage = { text: '\n' };
/** Parts two words, unless something already does. */
export const SPACE: Passage = { text: ' ' };
export const NEW_LINE: Passage = { text: '\n' };
const TAB: Passage = { text: '\t' };
/** Where a reader gave up. What its siblings read beyond that is dropped, so that the text has no hole. */
const STOP: Passage = { text: '' };

export function said(text: string | undefined): Passage[] {
  return text ? [{ text }] : [];
}

export function ownText({ id }: Element, text: string | undefined, start = 0): Passage[] {
  return text ? [{ text, source: { node: id, start } }] : [];
}

export function inCell(passages: Passage[], cell: CellPlace): Passage[] {
  return passages.map((passage) => (passage.text.trim() ? { ...passage, cell } : passage));
}

export function block(passages: Passage[]): Passage[] {
  return [BREAK, ...passages, BREAK];
}

export function apart(passages: Passage[]): Passage[] {
  return [SPACE, ...passages, SPACE];
}

/** A cell keeps to its line, unless it only lays out a table of its own. */
function inline(cell: Passage[]): Passage[] {
  if (cell.includes(TAB)) return cell;
  const isText = (each: Passage): boolean => each === STOP || each.text.trim() !== '';
  return cell
    .slice(cell.findIndex(isText), cell.findLastIndex(isText) + 1)
    .map((each) => (each === BREAK ? SPACE : each))
    .map((each) => (/[\t\n\r]/.test(each.text) ? { ...each, text: each.text.replace(/[\t\n\r]/g, ' ') } : each));
}

export function row(cells: Passage[][]): Passage[] {
  return [BREAK, ...cells.flatMap((cell, index) => (index === 0 ? inline(cell) : [TAB, ...inline(cell)])), NEW_LINE];
}

function joined(parts: Passage[]): Passage[] {
  const passages: Passage[] = [];
  for (const part of parts) {
    if (part === STOP) break;
    if (passages.at(-1) === SPACE && /^\s/.test(part.text)) passages.pop();
    const last = passages.at(-1)?.text.at(-1) ?? '\n';
    if (!((part === BREAK && last === '\n') || (part === SPACE && /\s/.test(last)))) passages.push(part);
  }
  while ([BREAK, SPACE, NEW_LINE].includes(passages.at(-1) as Passage)) passages.pop();
  return passages;
}

export class Reading {
  readonly gaps = new Set<Gap>();
  readonly titles: string[] = [];
  private readonly turns = new Mutex();
  private readonly inTurn = new AsyncLocalStorage<true>();
  private scrolledLists = 0;
  private readonly deadline: number;

  constructor(
    readonly toolkit: string,
    readonly limits: TextLimits,
    readonly signal: AbortSignal,
  ) {
    this.deadline = performance.now() + limits.timeoutMs;
  }

  /** Call it for each element, as the owner's rules may hide one of these by its title. */
  async noteTitle(element: Element, role: Role): Promise<void> {
    if (TITLED.includes(role)) this.titles.push(await element.name());
  }

  /** Where to begin in this table, if not at its top. */
  startIn({ id }: Element): RowStart | undefined {
    return this.limits.from?.table === id ? this.limits.from : undefined;
  }

  /** What to end with, if a reader that has this many characters must go no further. */
  stopAfter(characters: number): Passage | undefined {
    this.signal.throwIfAborted();
    if (characters > this.limits.characters) this.gaps.add('length');
    else if (performance.now() > this.deadline) this.gaps.add('cut');
    else return undefined;
    return STOP;
  }

  /** The passages of each item in turn. One that vanishes meanwhile is left out. */
  async each<T>(items: readonly T[], read: (item: T, index: number) => Promise<Passage[]>): Promise<Passage[][]> {
    const lost = (): Passage[] => {
      this.gaps.add('cut');
      return [];
    };
    const all: Passage[][] = [];
    for (let start = 0, characters = 0; start < items.length; start += BATCH) {
      const stop = this.stopAfter(characters);
      if (stop) return [...all, [stop]];
      const batch = items.slice(start, start + BATCH);
      const parts = await Promise.all(batch.map((item, index) => read(item, start + index).catch(lost)));
      all.push(...parts);
      characters += lengthOf(parts.flat());
    }
    return all;
  }

  /** Lists are scrolled one at a time, as each moves the page, and never one within another. Undefined if it may not be. */
  async scrolling<T>(work: () => Promise<T>): Promise<T | undefined> {
    if (this.inTurn.getStore() || this.scrolledLists++ >= MOST_SCROLLED_LISTS) return undefined;
    return this.turns.run(async () => ((await this.limits.mayScroll?.()) ? this.inTurn.run(true, work) : undefined));
  }

  finish(parts: Passage[]): DocumentText {
    return { passages: joined(parts), gaps: [...this.gaps], titles: this.titles };
  }
}

/** In characters, and without the white space that may yet be dropped. */
export function lengthOf(passages: Passage[]): number {
  return passages.reduce((sum, { text }) => sum + [...text.trim()].length, 0);
}

export function numbers(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}
