import type { Key } from '../platform/keys.js';
import type { KeyPosition } from '../platform/types.js';
import { invalidArgument } from '../protocol/errors.js';
import { quote } from '../protocol/operation.js';
import { ignore, poll, sleep } from '../util/async.js';
import type { HeldKey } from './held.js';
import { type Job, throwIfInterrupted, throwIfPersonTookFocus } from './job.js';
import { displayName, modifierOf } from './key-names.js';
import { selectionsPastedBy } from './secret-paste.js';

async function locate({ keyboard }: Job, key: Key): Promise<KeyPosition> {
  const position = await keyboard.locate(key);
  if (position) return position;
  const problem = `${quote(displayName(key))} is not on this keyboard in its present layout`;
  throw invalidArgument('key', problem, 'To enter a character, use the type action.').with({
    forPerson: 'Type it as text.',
  });
}

/** The physical keys to press, in order, with the modifiers that characters need. Refuses a blocked combination. */
export async function planChord(job: Job, keys: readonly Key[]): Promise<HeldKey[]> {
  const { held, owner, policy, keyboard } = job;
  const together = [...held.keys.map(({ key }) => key), ...keys];
  policy.checkNames(together);
  await job.checkPaste?.(selectionsPastedBy(together));
  const plan = new Map<number, HeldKey>();
  for (const key of keys) {
    const { code, modifiers } = await locate(job, key);
    for (const modifier of modifiers) {
      const position = await locate(job, modifier);
      if (!plan.has(position.code))
        plan.set(position.code, { key: modifier, code: position.code, owner, pressedFor: code });
    }
    plan.set(code, { key, code, owner });
  }
  // Modifiers go down first. Otherwise an allowed chord such as Ctrl+Esc+Shift could pass through a blocked one.
  const ordered = [...plan.values()].sort((a, b) => Number(!modifierOf(a.key)) - Number(!modifierOf(b.key)));
  // That does not help if Esc is down already.
  const steps = held.keys.every(({ key }) => modifierOf(key)) ? [] : ordered.map((_, index) => ordered.slice(0, index));
  for (const step of [...steps, ordered]) await policy.check([...held.keys, ...step], keyboard);
  return ordered;
}

/** Presses what is not down yet, and gives those codes. If it fails, none of them stays down. */
async function pressPlan(job: Job, plan: readonly HeldKey[]): Promise<number[]> {
  const pressed: number[] = [];
  try {
    await throwIfInterrupted(job);
    for (const each of plan) {
      if (job.held.hasKey(each.code)) continue;
      pressed.push(each.code);
      await job.held.pressKey(each, job.signal);
    }
    return pressed;
  } catch (error) {
    await job.held.releaseKeys(pressed).catch(ignore);
    throw error;
  }
}

/** Waits with something down, and stops early if the job is cancelled or loses its window. */
export async function holdFor(job: Job, ms: number): Promise<void> {
  if (ms <= 0) return;
  await poll(() => throwIfInterrupted(job), { timeoutMs: ms, signal: job.signal });
}

async function whileDown<T>(job: Job, plan: readonly HeldKey[], work: () => Promise<T>): Promise<T> {
  const pressed = await pressPlan(job, plan);
  try {
    return await work();
  } finally {
    await job.held.releaseKeys(pressed);
  }
}

/** Runs `work` with `keys` down, such as a click with Ctrl. */
export async function withKeys<T>(job: Job, keys: readonly Key[], work: () => Promise<T>): Promise<T> {
  return whileDown(job, await planChord(job, keys), work);
}

/** Those that a caller holds, and not those that are down only to make a character. */
function heldModifiers({ held }: Job): HeldKey[] {
  return held.keys.filter(({ key, pressedFor }) => modifierOf(key) !== undefined && pressedFor === undefined);
}

/** Lifts every key, and gives the modifiers that are to be pressed again afterwards. */
export function liftKeys(job: Job): Promise<ReadonlySet<HeldKey>> {
  const modifiers = heldModifiers(job);
  return job.held.liftKeeping(job.policy.allows(modifiers) ? modifiers : []);
}

/** Runs `work` with the held modifiers lifted. They stay up if it fails, as they do after typing. */
export async function withoutModifiers<T>(job: Job, work: () => Promise<T>): Promise<T> {
  if (heldModifiers(job).length === 0) return work();
  const kept = await liftKeys(job);
  const result = await work();
  for (const modifier of kept) await job.held.pressKey(modifier, job.signal);
  return result;
}

export async function tapPlan(job: Job, plan: readonly HeldKey[], holdMs = 0): Promise<void> {
  // A key that is already down could not be seen to go down. Held modifiers stay held.
  await job.held.releaseKeys(plan.filter(({ key }) => !modifierOf(key)).map(({ code }) => code));
  // The key itself may move the focus, so a plain tap is not checked again while it is down.
  await whileDown(job, plan, async () => (holdMs > 0 ? holdFor(job, Math.max(holdMs, job.tapMs)) : tapPause(job)));
  await tapPause(job);
}

export async function tapPause({ tapMs, signal }: Job): Promise<void> {
  if (tapMs > 0) await sleep(tapMs, signal);
}

export async function tapKeys(job: Job, keys: readonly Key[], holdMs = 0): Promise<void> {
  await tapPlan(job, await planChord(job, keys), holdMs);
}

export async function keysDown(job: Job, keys: readonly Key[]): Promise<void> {
  const pressed = await pressPlan(job, await planChord(job, keys));
  await throwIfPersonTookFocus(job).catch(async (error) => {
    await job.held.releaseKeys(pressed).catch(ignore);
    throw error;
  });
}

/**
 * Releases the code that was pressed, even if the layout has changed since. What would be left as a blocked chord goes
 * up too: without its Shift, a held Ctrl+Shift+Esc repeats as Ctrl+Esc.
 */
export async function keyUp(
  { held, policy, keyboard }: Pick<Job, 'held' | 'policy' | 'keyboard'>,
  key: Key,
): Promise<void> {
  const code = held.keys.find((each) => each.key === key)?.code ?? (await keyboard.locate(key))?.code;
  if (code === undefined) return;
  const lift = (keys: HeldKey[]): Promise<void> => held.releaseKeys(keys.map((each) => each.code));
  const staying = held.keys.filter((each) => each.code !== code && each.pressedFor !== code);
  if (!policy.allows(staying)) await lift(staying.filter((each) => !modifierOf(each.key)));
  await held.releaseKey(code);
  await lift(held.keys.filter(({ pressedFor }) => pressedFor === code));
  if (!policy.allows(held.keys)) await lift(held.keys);
}
