import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { poll } from '../../src/util/async.js';

/** Long enough for a heavily loaded machine. It only ends a hang. */
const WAIT_LIMIT_MS = 45_000;

/** The first truthy result of `probe`. */
export async function until<T>(what: string, probe: () => T | Promise<T>): Promise<Exclude<NonNullable<T>, false>> {
  const result = await poll(probe, { timeoutMs: WAIT_LIMIT_MS });
  if (result === undefined) throw new Error(`Gave up waiting for ${what}.`);
  return result;
}

/**
 * For a test that must do something while an action of `seconds` is under way, and that can prove nothing if it comes
 * too late. `arrange` then gives a falsy result, and is run again with a longer action. Assert on the result, not in it.
 */
export async function lengthenUntilInTime<T>(
  arrange: (seconds: number, msLeft: () => number) => Promise<T | false | undefined>,
): Promise<T> {
  for (const seconds of [1, 4, 16, 45]) {
    const end = performance.now() + seconds * 1000;
    const result = await arrange(seconds, () => end - performance.now());
    if (result) return result;
  }
  throw new Error('The test never did its part before the action ended.');
}

export function hasEnded(child: ChildProcess): boolean {
  return child.exitCode !== null || child.signalCode !== null || child.pid === undefined;
}

/** Signals a child and waits for its end, by force if it ignores the signal. */
export async function endProcess(child: ChildProcess, signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
  if (hasEnded(child)) return;
  const force = setTimeout(() => child.kill('SIGKILL'), WAIT_LIMIT_MS);
  child.kill(signal);
  await once(child, 'exit');
  clearTimeout(force);
}
