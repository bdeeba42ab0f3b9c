/** Knowing that a program has handled its events. The server only knows that it has sent them. */

import { ScreenControlError } from '../../../protocol/errors.js';
import { poll, sleep } from '../../../util/async.js';
import { type Activity, activityOf } from '../../linux/activity.js';
import type { XConnection } from '../wire/connection.js';
import { unlessGone } from '../wire/errors.js';
import { getFlags, tellProgram } from '../wire/properties.js';
import { clicksDelivered } from './manager.js';
import { pidOf } from './pid.js';
import { watchRoot } from './watch.js';

const RESPONSE_MS = 5000;
const PING = '_NET_WM_PING';
/** How often a ping is repeated, which also notices a window that closed instead of answering. */
const PING_AGAIN_MS = 100;
/** The wait for a program of which nothing can be known. */
const BLIND_WAIT_MS = 40;
/** A program that went back to sleep this often has been round its event loop, though it is never idle. */
const BUSY_SLEEPS = 20;
const BUSY_MS = 400;

let lastPing = 0;

async function answersPing(x: XConnection, window: number, timeoutMs: number, signal?: AbortSignal): Promise<boolean> {
  const [ping] = await Promise.all([x.atom(PING), watchRoot(x)]);
  const stamp = ++lastPing;
  const answered = () =>
    x.expect('ClientMessage', ({ data }) => data[0] === ping && data[1] === stamp, {
      cause: () => tellProgram(x, window, PING, stamp),
      timeoutMs: PING_AGAIN_MS,
      signal,
    });
  return (await poll(answered, { timeoutMs, intervalMs: 0, signal })) !== undefined;
}

/**
 * For programs that take no pings, such as xterm. Events wake a process at once, so one that sleeps through a round
 * trip of ours has none left, and is not waiting for the server either.
 */
async function fallsIdle(x: XConnection, window: number, timeoutMs: number, signal?: AbortSignal): Promise<boolean> {
  const pid = await pidOf(x, window);
  const first = await activityOf(pid);
  // The events may go to a thread that we do not watch.
  if (!first || first.threads > 1) await sleep(BLIND_WAIT_MS, signal);
  if (!first) return true;

  const busyFrom = performance.now() + BUSY_MS;
  const afterRoundTrip = (): Promise<Activity | undefined> => x.sync().then(() => activityOf(pid));
  const idle = async (): Promise<boolean> => {
    const before = await afterRoundTrip();
    const now = await afterRoundTrip();
    if (!before || !now) return true;
    const slept = before.asleep && now.asleep && before.sleepCount === now.sleepCount;
    return slept || (now.sleepCount - first.sleepCount > BUSY_SLEEPS && performance.now() > busyFrom);
  };
  // Typing waits here before every word.
  return (await poll(idle, { timeoutMs, intervalMs: 1, signal })) ?? false;
}

/** False if the program behind a top-level window is still behind after `timeoutMs`. True if the window is gone. */
export async function catchUp(
  x: XConnection,
  window: number,
  timeoutMs: number,
  signal?: AbortSignal,
): Promise<boolean> {
  const wait = async (): Promise<boolean> => {
    await clicksDelivered(x);
    const pings = (await getFlags(x, window, 'WM_PROTOCOLS', [PING])).has(PING);
    return (pings ? answersPing : fallsIdle)(x, window, timeoutMs, signal);
  };
  return (await wait().catch(unlessGone)) ?? true;
}

/** Waits until a window has handled its keys, since sending more would risk the wrong text. */
export async function keepUp(x: XConnection, window: number | null, signal?: AbortSignal): Promise<void> {
  if (window === null || (await catchUp(x, window, RESPONSE_MS, signal))) return;
  throw new ScreenControlError('INPUT_FAILED', `Window ${window} is not responding, so no more keys were sent.`, {
    remediation: 'Keys that were sent arrive when it recovers. Look at the window before typing the rest.',
  });
}
