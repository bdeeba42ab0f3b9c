import type { Point, Rect } from '../../../util/geometry.js';
import type { Coordinates, Element } from './element.js';

/** How far to move on where there is no cell, as over a header. Less than any row's height. */
const GAP = 8;
const INSET = 2;
const HEADER_WIDTH = 80;
const SIZE = { x: 'width', y: 'height' } as const;

/**
 * The cells in view of a table too big to list: a spreadsheet has billions, and makes each one that is asked for.
 * Finds the rows and the columns by asking what lies at a point, which every toolkit answers.
 */
export async function visibleCells(
  table: Element,
  view: Rect,
  coordinates: Coordinates,
  { limit, signal }: { limit: number; signal: AbortSignal },
): Promise<Element[]> {
  const cellAt = async (point: Point): Promise<Element | undefined> => {
    signal.throwIfAborted();
    const cell = await table.childAt(point, coordinates);
    return cell?.id === table.id ? undefined : cell;
  };

  const sweep = async (axis: 'x' | 'y', from: Point): Promise<number[]> => {
    const stops: number[] = [];
    for (let at = view[axis] + INSET; at < view[axis] + view[SIZE[axis]]; ) {
      const rect = await (await cellAt({ ...from, [axis]: at }))?.extents(coordinates);
      if (rect) stops.push(at);
      at = Math.max(at + GAP, rect ? rect[axis] + rect[SIZE[axis]] + INSET : 0);
    }
    return stops;
  };

  let rows = await sweep('y', { x: view.x + INSET, y: 0 });
  // Qt finds nothing at the rows' headers.
  for (let x = view.x + HEADER_WIDTH; rows.length === 0 && x < view.x + view.width; x += HEADER_WIDTH) {
    rows = await sweep('y', { x, y: 0 });
  }
  const columns = await sweep('x', { x: 0, y: rows.at(-1) ?? view.y });
  const points = rows.flatMap((y) => columns.map((x) => ({ x, y }))).slice(0, limit);
  return (await Promise.all(points.map(cellAt))).filter((cell) => cell !== undefined);
}
