import type { Button } from '../platform/types.js';
import { ScreenControlError } from '../protocol/errors.js';
import { ignore, sleep } from '../util/async.js';
import type { Point } from '../util/geometry.js';
import { holdFor, tapPause } from './chords.js';
import { catchUp, type Job, throwIfInterrupted } from './job.js';

const GLIDE_STEP_MS = 8;
/** Toolkits start a drag only after several motions, and find the drop target from later ones. */
const LEAST_DRAG_STEPS = 8;
const NOTCHES_PER_BATCH = 5;
const ARRIVAL_GAPS_MS = [2, 4, 8, ...Array<number>(15).fill(20)];
/** A scaled display rounds the pointer's place. */
const ARRIVAL_PIXELS = 2;

function between(from: Point, to: Point, part: number): Point {
  return { x: Math.round(from.x + (to.x - from.x) * part), y: Math.round(from.y + (to.y - from.y) * part) };
}

async function glide(job: Job, from: Point, to: Point, durationMs: number, leastSteps: number): Promise<void> {
  const start = performance.now();
  for (let step = 1, part = 0; part < 1; step++) {
    await sleep(GLIDE_STEP_MS, job.signal);
    part = Math.min(1, step / leastSteps, durationMs > 0 ? (performance.now() - start) / durationMs : 1);
    await throwIfInterrupted(job);
    await job.pointer.moveTo(between(from, to, part));
  }
}

/** A program that has grabbed the pointer keeps it in its own window, where the click would then land. */
async function requireArrival(job: Job, to: Point): Promise<void> {
  const { pointer, signal } = job;
  const isThere = async (): Promise<boolean> => {
    const at = await pointer.position();
    return !at || Math.max(Math.abs(at.x - to.x), Math.abs(at.y - to.y)) <= ARRIVAL_PIXELS;
  };
  for (const gapMs of ARRIVAL_GAPS_MS) {
    if (await isThere()) return;
    await sleep(gapMs, signal);
    if (await isThere()) return;
    // A hand on the mouse may have taken it away again.
    await throwIfInterrupted(job);
    await pointer.moveTo(to);
  }
  throw new ScreenControlError('INPUT_FAILED', `The pointer was sent to ${to.x},${to.y}, but is not there.`, {
    remediation: 'A program or a hand on the mouse is holding it. Focus another window, or use game mode for a game.',
  });
}

export async function move(job: Job, to: Point, durationMs = 0): Promise<void> {
  await job.checkPoint?.(to);
  const from = durationMs > 0 ? await job.pointer.position() : null;
  if (from) {
    await glide(job, from, to, durationMs, 1);
  } else {
    await throwIfInterrupted(job);
    await job.pointer.moveTo(to);
  }
  // During a drag, some programs take the motion and put the pointer back.
  if (job.watchesPointer && job.held.buttons.length === 0) await requireArrival(job, to);
}

/** A game turns its camera by any motion, and a window in the background has a pointer that no hand can move. */
const aimAt = (job: Job, point?: Point): Point | undefined => (job.watchesPointer ? point : undefined);

/** `at` is where the pointer has just been moved to. */
export async function buttonDown(job: Job, button: Button, at?: Point, count = 1): Promise<void> {
  if (job.held.buttons.includes(button)) return;
  if (button === 'middle') await job.checkPaste?.(['primary']);
  await job.notePress?.();
  try {
    await job.held.pressButton(button, count, job.owner, job.signal, aimAt(job, at));
  } catch (error) {
    await buttonUp(job, button, count).catch(ignore);
    throw error;
  }
}

async function buttonUp(job: Job, button: Button, count = 1, at?: Point): Promise<void> {
  if (job.held.buttons.includes(button)) await job.held.releaseButton(button, count, aimAt(job, at));
}

/** A press and its release, with the place of each where the request gave one. */
interface Stroke {
  button: Button;
  count: number;
  from: Point | undefined;
  to: Point | undefined;
}

async function withButton(job: Job, stroke: Stroke, work: () => Promise<void>): Promise<void> {
  const { button, count, from } = stroke;
  // A button that is already down could not be seen to go down.
  await buttonUp(job, button);
  await throwIfInterrupted(job);
  await buttonDown(job, button, from, count);
  try {
    await work();
    await buttonUp(job, button, count, stroke.to);
  } finally {
    // After a failure it is let go wherever the pointer is.
    await buttonUp(job, button, count);
  }
}

export interface Click {
  /** In place when absent. */
  at?: Point | undefined;
  button: Button;
  clicks: number;
  holdMs?: number;
}

export async function click(job: Job, { at, button, clicks, holdMs = 0 }: Click): Promise<void> {
  if (at) await move(job, at);
  for (let count = 1; count <= clicks; count++) {
    await withButton(job, { button, count, from: at, to: at }, () =>
      holdMs > 0 ? holdFor(job, Math.max(holdMs, job.tapMs)) : tapPause(job),
    );
    await tapPause(job);
  }
}

/** `notches` is positive to the right and upwards. */
export async function scroll(job: Job, notches: Point, at?: Point): Promise<void> {
  if (at) await move(job, at);
  let { x, y } = notches;
  const batchOf = (left: number): number => Math.sign(left) * Math.min(Math.abs(left), NOTCHES_PER_BATCH);
  while (x !== 0 || y !== 0) {
    await throwIfInterrupted(job);
    await job.pointer.scroll(batchOf(x), batchOf(y), aimAt(job, at));
    x -= batchOf(x);
    y -= batchOf(y);
    if (x !== 0 || y !== 0) await catchUp(job);
  }
}

export interface Drag {
  /** The start, the end, and any points between. */
  path: readonly Point[];
  button: Button;
  durationMs?: number;
}

/** A window may have come under the end since it was checked. Letting go where it was picked up drops nothing there. */
async function checkDrop(job: Job, start: Point, end: Point): Promise<void> {
  try {
    await job.checkPoint?.(end);
  } catch (error) {
    await job.pointer
      .moveTo(start)
      .then(() => catchUp(job))
      .catch(ignore);
    throw error;
  }
}

export async function drag(job: Job, { path, button, durationMs = 0 }: Drag): Promise<void> {
  const [start, ...rest] = path;
  if (!start) return;
  const end = rest.at(-1) ?? start;
  await job.checkPoint?.(end);
  await move(job, start);
  await withButton(job, { button, count: 1, from: start, to: end }, async () => {
    await catchUp(job);
    let from = start;
    for (const to of rest) {
      await glide(job, from, to, durationMs / rest.length, Math.ceil(LEAST_DRAG_STEPS / rest.length));
      from = to;
    }
    await catchUp(job);
    await checkDrop(job, start, end);
  });
}

/** Moves the pointer while it carries something. */
export type Carry = (to: Point, durationMs?: number) => Promise<void>;

/** A drag whose way is found as it goes. The button is let go where `steer` has last carried it. */
export async function steeredDrag(
  job: Job,
  start: Point,
  button: Button,
  steer: (carry: Carry) => Promise<void>,
): Promise<void> {
  await move(job, start);
  const stroke: Stroke = { button, count: 1, from: start, to: start };
  await withButton(job, stroke, async () => {
    await catchUp(job);
    await steer(async (to, durationMs = 0) => {
      await glide(job, stroke.to ?? start, to, durationMs, LEAST_DRAG_STEPS);
      stroke.to = to;
      await catchUp(job);
    });
    await checkDrop(job, start, stroke.to ?? start);
  });
}
