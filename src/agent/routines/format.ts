/** Reads and checks a routine. People write these files too, so each mistake is named with its place. */
import { statSync } from 'node:fs';
import { invalidArgument, messageOf, ScreenControlError } from '../../protocol/errors.js';
import { LIMITS } from '../../protocol/limits.js';
import { parseInput } from '../../protocol/operation.js';
import { type AnyStep, ROUTINE_VERSION, Routine } from '../../protocol/routine.js';
import { linesOf, readBytesIfExists } from '../../util/text-file.js';
import { mistakeInStep, parseStep } from '../act/validate.js';
import { BLANKABLE, blanksIn, mapTexts } from './blanks.js';
import { parseTypedJson } from './typed-json.js';

const PIXELS = 'is in pixels, which another window size would move';
/** The fields that mean something only for the moment. */
const FLEETING: Record<string, string> = {
  ...Object.fromEntries(['x', 'y', 'to_x', 'to_y', 'dx', 'dy'].map((name) => [name, PIXELS])),
  ref: 'ends with its element',
  to_ref: 'ends with its element',
  hwnd: 'ends with its window',
};

export function blanksOf({ title, steps }: Routine): string[] {
  return [...new Set([title, ...steps.flatMap((step) => BLANKABLE.map((field) => step[field]))].flatMap(blanksIn))];
}

export function outputsOf({ steps }: Routine): string[] {
  return steps.flatMap((step) => (step.do === 'read' && step.as ? String(step.as) : []));
}

/** The step as `act` would take it, with a stand-in for each text that has a blank. */
export function parseSample(step: AnyStep): AnyStep {
  const misplaced = Object.keys(step).find((field) => !BLANKABLE.includes(field) && blanksIn(step[field]).length > 0);
  if (misplaced) throw invalidArgument(misplaced, 'cannot hold a blank', `These can: ${BLANKABLE.join(', ')}.`);
  return parseStep(mapTexts(step, (text) => (blanksIn(text).length > 0 ? 'true' : text)));
}

export function requireLasting(step: AnyStep): void {
  const field = Object.keys(FLEETING).find((name) => step[name] !== undefined);
  if (!field) return;
  throw invalidArgument(field, FLEETING[field] as string, 'Name the target by its label, and a window by its title.');
}

/** `lead` begins the message of a mistake in a step. */
export function checkRoutine(given: unknown, lead?: string): Routine {
  if (typeof given !== 'object' || given === null || Array.isArray(given)) {
    throw invalidArgument('routine', 'must be an object such as {"version":1,"steps":[…]}');
  }
  if ('version' in given && Number(given.version) > ROUTINE_VERSION) {
    throw invalidArgument('version', `is ${Number(given.version)}, from a later release`, 'Update Screen Control.');
  }
  const routine = parseInput(Routine, { ...given });
  if (routine.steps.length === 0) throw invalidArgument('steps', 'is empty');
  const outputs = new Set<unknown>();
  const steps = routine.steps.map((step, index) => {
    try {
      const sample = parseSample(step);
      requireLasting(sample);
      if (outputs.has(sample.as)) throw invalidArgument('as', 'is the same as in an earlier step');
      if (sample.as) outputs.add(sample.as);
      // These may be written in any case, and decide how a value is filled in and what is checked.
      return { ...step, do: sample.do, ...(sample.condition !== undefined && { condition: sample.condition }) };
    } catch (cause) {
      throw mistakeInStep(index, cause, lead);
    }
  });
  return { ...routine, steps };
}

/** Undefined if there is no such file. */
export function readRoutineIfExists(path: string): Routine | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats && !stats.isFile()) throw new Error('it is not a file');
    if (stats && stats.size > LIMITS.bodyBytes) throw new Error('it is larger than 1 MiB');
    const bytes = readBytesIfExists(path);
    return bytes && checkRoutine(parseTypedJson(linesOf(bytes).join('\n')), '');
  } catch (cause) {
    const remediation = cause instanceof ScreenControlError ? cause.remediation : undefined;
    throw new ScreenControlError('INVALID_ARGUMENT', `${path} cannot be used: ${messageOf(cause).trim()}`, {
      remediation,
    });
  }
}

export function readRoutineFile(path: string): Routine {
  const routine = readRoutineIfExists(path);
  if (routine) return routine;
  throw new ScreenControlError('NOT_FOUND', `${path} does not exist.`);
}
