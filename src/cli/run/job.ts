/** The routine that `run` was given, read once, so that every row meets the same steps. */
import { basename } from 'node:path';
import { blanksOf, outputsOf, readRoutineFile } from '../../agent/routines/format.js';
import type { Endpoint, Fields } from '../../client/request.js';
import { invalidArgument } from '../../protocol/errors.js';
import type { Routine } from '../../protocol/routine.js';
import { type WindowFlags, windowFields } from '../act.js';
import { fetchRoutine } from '../routines.js';

export type Ranges = [from: number, to: number][];

export interface RunFlags extends WindowFlags {
  with?: Record<string, string>;
  each?: string;
  out?: string;
  check?: boolean;
  done?: Ranges;
  again?: Ranges;
  afresh?: boolean;
  encoding?: string;
  separator?: string;
}

export interface Job {
  /** A file's is its name without `.json`, so it stays the same routine wherever it lies. */
  name: string;
  routine: Routine;
  /** The values of `--with`. */
  given: Record<string, string>;
  /** The blanks that those leave. */
  blanks: string[];
  outputs: string[];
  /** The fields of a request that choose the window. */
  window: Fields;
}

export async function loadJob(nameOrFile: string, flags: RunFlags, server: () => Promise<Endpoint>): Promise<Job> {
  const isFile = /[/\\]|\.json$/i.test(nameOrFile);
  const routine = isFile ? readRoutineFile(nameOrFile) : await fetchRoutine(await server(), nameOrFile);
  const given = flags.with ?? {};
  const blanks = blanksOf(routine);
  const unknown = Object.keys(given).find((name) => !blanks.includes(name));
  if (unknown !== undefined) {
    const known = blanks.length > 0 ? `Its blanks are: ${blanks.join(', ')}.` : 'It has none.';
    throw invalidArgument('--with', `the routine has no blank named ${unknown}.`, known);
  }
  return {
    name: basename(nameOrFile).replace(/\.json$/i, ''),
    routine,
    given,
    blanks: blanks.filter((name) => !Object.hasOwn(given, name)),
    outputs: outputsOf(routine),
    window: windowFields(flags),
  };
}
