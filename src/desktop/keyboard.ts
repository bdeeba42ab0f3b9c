import { tapKeys } from '../input/chords.js';
import type { Job } from '../input/job.js';
import { catchUp, throwIfPersonTookFocus } from '../input/job.js';
import type { KeyGuard } from '../input/key-guard.js';
import { parseChord } from '../input/key-names.js';
import type { TypeRequest } from '../input/typing.js';
import { checkTypeRequest } from '../input/typing.js';
import type { Key } from '../platform/keys.js';
import { invalidArgument } from '../protocol/errors.js';
import type { InputOf } from '../protocol/index.js';
import { toMs } from '../util/time.js';
import type { DesktopContext } from './context.js';

/** Reads key names and refuses blocked ones, before anything is focused or sent. */
export function checkedChord(
  names: string | string[],
  field: string,
  context: DesktopContext,
  rules: KeyGuard = context.jobs.keyRules(context),
): Key[] {
  const keys = parseChord(names, field);
  if (keys.length === 0) throw invalidArgument(field, 'names no key');
  rules.checkNames([...context.supervisor.held.keys.map(({ key }) => key), ...keys]);
  return keys;
}

export function checkedText({ text, method, interval }: InputOf<'type'>, context: DesktopContext): TypeRequest {
  const request = { text, method, intervalMs: interval === undefined ? undefined : toMs(interval) };
  checkTypeRequest({ policy: context.jobs.keyRules(context) }, request);
  return request;
}

export interface PressOptions {
  repeat?: number | undefined;
  holdMs?: number | undefined;
}

/** Presses a chord and lets it go. */
export async function pressKeys(
  job: Job,
  keys: readonly Key[],
  { repeat = 1, holdMs = 0 }: PressOptions = {},
): Promise<void> {
  for (let count = 0; count < repeat; count++) {
    // An Enter that opens a dialog must not be followed by one that answers it.
    if (count > 0) await catchUp(job);
    await tapKeys(job, keys, holdMs);
  }
  await throwIfPersonTookFocus(job);
}
