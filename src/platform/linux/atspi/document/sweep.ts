/** Scrolls through a list on a page to read the rows that it makes or loads on the way, and then scrolls back. */
import { ignore, poll } from '../../../../util/async.js';
import type { Rect } from '../../../../util/geometry.js';
import type { Passage } from '../../../document.js';
import type { Element } from '../element.js';
import type { LongList } from './long-list.js';
import { newRows } from './merge-rows.js';
import { lengthOf, type Reading } from './reading.js';

/**
 * How long a page gets to scroll, to draw other rows, and to fetch more at the end of those that it has. Every long list
 * costs the wait for `fetch`, so the longer one is only for a list that has shown that it fetches.
 */
const REACT_MS = { scroll: 2000, draw: 200, fetch: 600, slowFetch: 4000 };
/** The row that showed may have changed its text meanwhile, and a feed has no end. */
const RETURN_MS = 10_000;
const TOP_EDGE = 2;
const SCREEN = 0;
const FAR = 10_000_000;

export type ReadRow = (row: Element) => Promise<Passage[]>;

interface Row {
  element: Element;
  passages: Passage[];
  text: string;
}

const textOf = (passages: Passage[]): string => passages.map(({ text }) => text).join('');

function showAtTop(element: Element | undefined): Promise<unknown> | undefined {
  return element?.ask('Component', 'ScrollTo', [TOP_EDGE], 'u');
}

function moveTo(element: Element | undefined, { x, y }: Pick<Rect, 'x' | 'y'>): Promise<unknown> | undefined {
  return element?.ask('Component', 'ScrollToPoint', [SCREEN, x, y], 'uii');
}

class Sweep {
  /** The page did not scroll when it was asked to. */
  isStuck = false;
  private before = '';
  private hasGrown = false;

  constructor(
    private readonly reading: Reading,
    private readonly list: Element,
    private readonly pane: Element,
    private readonly read: ReadRow,
    /** The rows that the page has now. */
    public rows: Row[],
  ) {}

  /** False if the page has the same rows after the scrolling. */
  async scroll(move: () => Promise<unknown> | undefined, timeoutMs: number): Promise<boolean> {
    this.before = await this.ends();
    this.reading.signal.throwIfAborted();
    await move();
    return this.awaitOtherRows(timeoutMs);
  }

  private async awaitOtherRows(timeoutMs: number): Promise<boolean> {
    const hasChanged = async (): Promise<boolean> => (await this.ends()) !== this.before;
    if (!(await poll(hasChanged, { timeoutMs, signal: this.reading.signal }))) return false;
    // A page may still be at it, and what was read then is a mix of two states.
    for (let state = ''; state !== (await this.ends()) && !this.reading.stopAfter(0); ) {
      state = await this.ends();
      this.rows = await this.readRows();
    }
    return true;
  }

  /** A busy page may not even have scrolled in the time that it gets to react. */
  async down(): Promise<boolean> {
    const last = this.rows.at(-1)?.element;
    const hasArrived = async (): Promise<boolean> => {
      const [row, view] = await Promise.all([last?.extents('screen'), this.pane.extents('screen')]);
      return !row || !view || row.y < view.y + view.height || (await this.ends()) !== this.before;
    };
    const move = async (): Promise<void> => {
      await showAtTop(last);
      const isThere = await poll(hasArrived, { timeoutMs: REACT_MS.scroll, signal: this.reading.signal });
      if (!isThere) this.isStuck = true;
    };
    const [earlier, footer] = [this.rows, await this.footer()];
    const mayBeFetching = async (): Promise<boolean> => this.hasGrown || (await this.footer()) !== footer;
    const hasOthers =
      (await this.scroll(move, REACT_MS.fetch)) ||
      ((await mayBeFetching()) && (await this.awaitOtherRows(REACT_MS.slowFetch)));
    this.hasGrown ||= this.rows.length > earlier.length && this.rows[0]?.text === earlier[0]?.text;
    return hasOthers;
  }

  /** A page that fetches mostly says so in what follows the list. */
  private async footer(): Promise<string> {
    const [siblings = [], is] = await Promise.all([
      this.list.parent().then((each) => each?.children()),
      this.list.states(),
    ]);
    const next = siblings[siblings.findIndex(({ id }) => id === this.list.id) + 1];
    return JSON.stringify([is('busy'), siblings.length, await next?.text(0, -1).catch(ignore)]);
  }

  toStart(): Promise<boolean> {
    return this.scroll(() => moveTo(this.rows.at(-1)?.element, { x: 0, y: FAR }), REACT_MS.draw);
  }

  /** Tells one set of rows from another, at the cost of a few. */
  private async ends(): Promise<string> {
    const children = await this.list.children();
    const sample = [...children.slice(0, 2), ...children.slice(-2)];
    const texts = await Promise.all(sample.map((each) => this.read(each).then(textOf, () => '')));
    return JSON.stringify([children.length, texts]);
  }

  /** In the order in which they are drawn, which a page that reuses its rows does not keep. */
  private async readRows(): Promise<Row[]> {
    const read = async (element: Element) => {
      const [passages, rect] = await Promise.all([this.read(element).catch(() => []), element.extents('screen')]);
      return { element, passages, text: textOf(passages), y: rect?.y ?? 0 };
    };
    const rows = await Promise.all((await this.list.children()).map(read));
    return rows.filter(({ text }) => text.trim()).sort((a, b) => a.y - b.y);
  }
}

async function collect(reading: Reading, sweep: Sweep): Promise<Passage[][]> {
  const all = [...sweep.rows];
  for (;;) {
    const stop = reading.stopAfter(lengthOf(all.flatMap(({ passages }) => passages)));
    if (stop) return [...all.map(({ passages }) => passages), [stop]];
    if (!(await reading.limits.mayScroll?.())) {
      reading.gaps.add('unloaded');
      break;
    }
    if (!(await sweep.down())) break;
    const added = newRows(
      all.map(({ text }) => text),
      sweep.rows.map(({ text }) => text),
    );
    if (!added) {
      reading.gaps.add('unloaded');
      break;
    }
    all.splice(added.at, 0, ...sweep.rows.slice(added.start, added.end));
  }
  if (sweep.isStuck) reading.gaps.add('unloaded');
  return all.map(({ passages }) => passages);
}

/** The first row that shows, by halving, as a long list has thousands. */
async function firstInView(rows: Row[], pane: Rect): Promise<number> {
  let [low, high] = [0, rows.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    const rect = await rows[middle]?.element.extents('screen');
    if (rect && rect.y + rect.height / 2 < pane.y) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A row that the page has dropped is found again by its text. */
async function returnTo(sweep: Sweep, { text }: Row): Promise<void> {
  const find = (): Row | undefined => sweep.rows.find((row) => row.text === text);
  if (!find()) await sweep.toStart();
  const deadline = performance.now() + RETURN_MS;
  while (!find() && performance.now() < deadline && (await sweep.down()));
  await sweep.scroll(() => showAtTop(find()?.element), 0);
}

/** `parts` are the passages of the `children` that the list has now. Gives those of all its rows. */
export async function sweepList(
  reading: Reading,
  { list, pane }: LongList,
  { children, parts, read }: { children: Element[]; parts: Passage[][]; read: ReadRow },
): Promise<Passage[][] | undefined> {
  const rows = children
    .map((element, index) => ({ element, passages: parts[index] ?? [], text: textOf(parts[index] ?? []) }))
    .filter(({ text }) => text.trim());
  const isPage = (await pane.role()) === 'document-web';
  // Showing a row scrolls the page too, so something that stays marks the page's place.
  const marker = isPage ? (await pane.children())[0] : pane;
  const [view, place] = await Promise.all([pane.extents('screen'), marker?.extents('screen')]);
  if (!view || !place || rows.length === 0) return undefined;
  const first = await firstInView(rows, view);
  const sweep = new Sweep(reading, list, pane, read, rows);
  try {
    if (!(await sweep.down()) && !(await sweep.toStart())) return sweep.isStuck ? undefined : parts;
    await sweep.toStart();
    return await collect(reading, sweep);
  } finally {
    if (!isPage) await returnTo(sweep, rows[first] as Row);
    if (!reading.signal.aborted) await moveTo(marker, place);
  }
}
