/** The routine that `run` was given, read once, so that every row meets the same steps. */
import { basename } from 'node:path';
import { blanksOf, outputsOf, readRoutineFile } from '../../agent/routines/format.js';
import { RoutineStore } from '../../agent/routines/store.js';
import type { Endpoint, Fields } from '../../client/request.js';
import { hasCode, invalidArgument } from '../../protocol/errors.js';
import type { Routine } from '../../protocol/routine.js';
import { dataFolder } from '../../util/data-folder.js';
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

/** A routine that was saved at the desk also runs in a sandbox that has none of that name. */
async function routineNamed(name: string, flags: RunFlags, server: Endpoint): Promise<Routine> {
  try {
    return await fetchRoutine(server, name);
  } catch (error) {
    const desk = new RoutineStore(dataFolder(flags.dataDir), async () => undefined);
    if (flags.on !== undefined && hasCode(error, 'NOT_FOUND') && desk.has(name)) return desk.read(name);
    throw error;
  }
}

export async function loadJob(nameOrFile: string, flags: RunFlags, server: () => Promise<Endpoint>): Promise<Job> {
  const isFile = /[/\\]|\.json$/i.test(nameOrFile);
  const routine = isFile ? readRoutineFile(nameOrFile) : await routineNamed(nameOrFile, flags, await server());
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
