import { namedWindow } from '../../desktop/find-window.js';
import { invalidArgument } from '../../protocol/errors.js';
import type { InputOf, ReplyOf } from '../../protocol/index.js';
import { ROUTINE_VERSION, type Routine } from '../../protocol/routine.js';
import { ignore } from '../../util/async.js';
import { quoted } from '../../util/quoted.js';
import { recordOf } from '../act/all-steps.js';
import { readFormIn } from '../act/await-cleared.js';
import { mistakeInStep } from '../act/validate.js';
import { endingOf, endsUnchecked, lastFilled, withWaits } from './ending.js';
import { blanksOf, checkRoutine, outputsOf, parseSample } from './format.js';
import { draftOfSteps, titleOf } from './given-steps.js';
import type { DoneBatch } from './history.js';
import { type Draft, joinBatches, NOT_SAVED } from './join.js';
import { HOW_TO_RUN, routineLine } from './listing.js';
import { withParams, withRowsNamedBy } from './params.js';
import { withoutPasswords } from './passwords.js';
import type { RoutineContext } from './run.js';

type Request = InputOf<'saveRoutine'>;

/** A batch may end in a dialog, or before a slow form has cleared, so the form is read again if none has run since. */
async function draftOfBatches(batches: DoneBatch[], context: RoutineContext): Promise<Draft> {
  const hwnd = lastFilled(batches).at(-1)?.hwnd;
  const isAsLeft = hwnd !== undefined && context.history.isLatest(batches.at(-1) as DoneBatch);
  const now = isAsLeft ? await readFormIn(context, hwnd).catch(ignore) : undefined;
  return joinBatches(batches, endingOf(batches, now));
}

async function draftOf({ last, steps, batches, hwnd, title }: Request, context: RoutineContext): Promise<Draft> {
  if ([last, steps?.length, batches?.length].filter(Boolean).length > 1) {
    throw invalidArgument('last, steps, batches', 'give only one');
  }
  if (steps?.length === 0 && !last && !batches?.length) throw invalidArgument('steps', 'is empty');
  const start = hwnd === undefined ? undefined : await namedWindow(context, { hwnd, title });
  const { history, owner } = context;
  const draft = steps?.length
    ? await draftOfSteps(steps, context, start)
    : await draftOfBatches(batches?.length ? history.numbered(batches) : history.last(owner, last ?? 1), context);
  return { ...draft, title: title ?? (start && titleOf(start)) ?? draft.title };
}

/** What could never run is refused now. A file to launch, or a secret, may be yet to come. */
async function requireRunnable({ steps }: Routine, context: RoutineContext): Promise<void> {
  for (const [index, step] of steps.map(parseSample).entries()) {
    try {
      if (step.do !== 'launch' && step.secret === undefined) await recordOf(step).validate?.(step, context);
    } catch (cause) {
      throw mistakeInStep(index, cause, NOT_SAVED);
    }
  }
}

/** The steps are shown, so that the caller can see what each ref and value has become. */
function stepLines({ steps }: Routine): string[] {
  return steps.map(({ do: kind, ...fields }, index) => {
    const shown = (value: unknown): string => (typeof value === 'string' ? quoted(value, 100) : JSON.stringify(value));
    return [index + 1, kind, ...Object.entries(fields).map(([name, value]) => `${name}=${shown(value)}`)].join(' ');
  });
}

export async function saveRoutine(request: Request, context: RoutineContext): Promise<ReplyOf<'saveRoutine'>> {
  const { name, description, params = {}, preview } = request;
  const { title, steps, passwords, rows, waits } = await draftOf(request, context);
  const head = { version: ROUTINE_VERSION, description, title };
  const named = withParams({ ...head, steps: withRowsNamedBy(steps, rows, params) }, params);
  const hidden = withoutPasswords(named, passwords);
  const routine = checkRoutine({ ...hidden, steps: withWaits(hidden.steps, waits) }, NOT_SAVED);
  await requireRunnable(routine, context);
  const replaced = context.routines.has(name);
  if (!preview) await context.routines.write(name, routine);

  const [blanks, outputs] = [blanksOf(routine), outputsOf(routine)];
  const summary = routineLine({ ...routine, name, blanks, outputs, steps: routine.steps.length });
  const verb = preview ? 'would save' : replaced ? 'replaced' : 'saved';
  const notes = [
    blanks.length > blanksOf(named).length && 'a password became a blank: better, have the person store it as a secret',
    endsUnchecked(routine.steps) &&
      'no step checks that the program took it: better, act a wait for that, and save again with that batch too',
  ].filter(Boolean);
  const text = [`${verb} ${summary}`, ...stepLines(routine), ...notes, HOW_TO_RUN].join('\n');
  return { name, routine, blanks, outputs, replaced, text };
}
