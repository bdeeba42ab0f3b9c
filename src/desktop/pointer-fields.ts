/** Turns the loose mouse fields of a request into exact points, buttons and notches. */
import type { Button } from '../platform/types.js';
import { invalidArgument } from '../protocol/errors.js';
import type { InputOf } from '../protocol/index.js';
import { LIMITS } from '../protocol/limits.js';
import type { Point } from '../util/geometry.js';

const WHEEL_UNITS = 120;
/** No client means this many notches by `clicks`: it is an old one that sends Windows' wheel units. */
const UNITS_FROM = 100;
const DEFAULT_NOTCHES = 3;

export function toButton(name: InputOf<'click'>['button']): Button {
  if (name === 'primary') return 'left';
  return name === 'secondary' ? 'right' : name;
}

/** Undefined when neither is given. */
export function pointOf(x: number | undefined, y: number | undefined, names = ['x', 'y']): Point | undefined {
  if (x !== undefined && y !== undefined) return { x, y };
  if (x === undefined && y === undefined) return undefined;
  const [missing, given] = x === undefined ? names : names.toReversed();
  throw invalidArgument(String(missing), `is required with ${given}`);
}

/** With `x2` and `y2` as the end, `x` and `y` may be the start. The original starts at 0,0 by default. */
export function dragEnds({ x1, y1, x, y, x2, y2 }: Omit<InputOf<'drag'>, 'button'>): { from: Point; to: Point } {
  const plain = pointOf(x, y);
  const second = pointOf(x2, y2, ['x2', 'y2']);
  const to = second ?? plain;
  if (!to) throw invalidArgument('x, y', 'are required: the end of the drag');
  const from = pointOf(x1, y1, ['x1', 'y1']) ?? (second && plain) ?? { x: 0, y: 0 };
  return { from, to };
}

/** Positive is to the right and upwards. */
export function notchesOf({
  clicks,
  notches,
  direction,
}: Pick<InputOf<'scroll'>, 'clicks' | 'notches' | 'direction'>): Point {
  const isUnits = clicks !== undefined && Math.abs(clicks) >= UNITS_FROM;
  const fromClicks = isUnits
    ? Math.sign(clicks) * Math.min(LIMITS.notches, Math.round(Math.abs(clicks) / WHEEL_UNITS))
    : clicks;
  if (!direction) return { x: 0, y: notches ?? fromClicks ?? 0 };
  const amount = Math.abs(notches ?? fromClicks ?? DEFAULT_NOTCHES);
  const signed = direction === 'up' || direction === 'right' ? amount : 0 - amount;
  return direction === 'up' || direction === 'down' ? { x: 0, y: signed } : { x: signed, y: 0 };
}
