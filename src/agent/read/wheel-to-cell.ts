/** Brings a cell into view in a table that does not scroll when it is asked to. */
import { scroll } from '../../input/mouse.js';
import type { CellPlace } from '../../platform/document.js';
import { LIMITS } from '../../protocol/limits.js';
import { centerOf, clamp } from '../../util/geometry.js';
import { type Batch, SURE_EFFECT_MS } from '../act/batch.js';
import { type Element, is, isInside } from '../see/element.js';
import type { WholeText } from './whole-text.js';

const MOST_TURNS = 12;
/** What a notch usually moves, until a turn has measured it. */
const FIRST_GUESS = { row: 3, column: 1 };

type Axis = keyof typeof FIRST_GUESS;

/** The cells that can be told from all others by their address, or else by their text. */
function landmarksOf({ passages }: WholeText, table: string): Map<string, CellPlace | undefined> {
  const marks = new Map<string, CellPlace | undefined>();
  for (const { text, cell } of passages) {
    const key = cell?.address ?? text.trim();
    if (cell?.table === table) marks.set(key, marks.has(key) ? undefined : cell);
  }
  return marks;
}

/** How many rows or columns lie between the middle of the view and the cell. 0 if it is among those that show. */
function distance(shown: readonly CellPlace[], wanted: CellPlace, axis: Axis): number {
  const places = shown.map((cell) => cell[axis]).sort((a, b) => a - b);
  return places.includes(wanted[axis]) ? 0 : wanted[axis] - (places[places.length >> 1] ?? wanted[axis]);
}

/** False if the way is lost, as among rows that all read alike. */
export async function wheelToCell(
  batch: Batch,
  whole: WholeText,
  wanted: CellPlace,
  shows: (cells: Element[]) => boolean,
): Promise<boolean> {
  const marks = landmarksOf(whole, wanted.table);
  let last: { axis: Axis; away: number; notches: number } | undefined;
  for (let turn = 0; turn < MOST_TURNS; turn++) {
    const { elements } = await batch.view('tree');
    const table = elements.find(({ node }) => node === wanted.table);
    if (!table?.rect || is(table, 'offscreen')) return false;
    const cells = elements.filter((each) => !is(each, 'offscreen') && isInside(each, table));
    if (shows(cells)) return true;
    const shown = cells.flatMap(({ name }) => marks.get(name) ?? []);
    const axis = distance(shown, wanted, 'row') === 0 ? 'column' : 'row';
    const away = distance(shown, wanted, axis);
    if (away === 0) return false;
    const perNotch = (last?.axis === axis && Math.abs((last.away - away) / last.notches)) || FIRST_GUESS[axis];
    const notches = Math.sign(away) * clamp(Math.round(Math.abs(away) / perNotch), 1, LIMITS.notches);
    const [amount, at] = [axis === 'row' ? { x: 0, y: -notches } : { x: notches, y: 0 }, centerOf(table.rect)];
    await batch.send((job) => scroll(job, amount, at));
    if ((await batch.effect(SURE_EFFECT_MS)).outcome === 'no_change') return false;
    last = { axis, away, notches };
  }
  return false;
}
