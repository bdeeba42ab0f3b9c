/** `screen-control run`. */

import { fillRoutine } from '../../agent/routines/fill.js';
import type { Endpoint } from '../../client/request.js';
import { invalidArgument } from '../../protocol/errors.js';
import { truePath } from '../../util/files.js';
import { sendAndShow } from '../act.js';
import { connect } from '../connect.js';
import { print } from '../output.js';
import { printJson, showingFailure } from '../show-reply.js';
import { runEach } from './each.js';
import { type Job, loadJob, type RunFlags } from './job.js';
import { Results, refuseToOverwrite } from './results.js';
import { UNHEARD, verdictOn } from './verdict.js';

const ONLY_WITH_EACH = ['done', 'again', 'afresh', 'encoding', 'separator'] as const;

/** The values of `--with` are left out, as one may be a password. */
async function singleResult(out: string, { outputs }: Job): Promise<Results> {
  const table = { separator: ',', header: [], rows: [{ number: 2, cells: [], values: {} }] };
  const results = new Results(truePath(out), table, outputs);
  await refuseToOverwrite(results.path, undefined, await results.hasSameColumns());
  return results;
}

/** It keeps no journal: to run it again is to ask for it again. */
async function runOnce(job: Job, flags: RunFlags, server: () => Promise<Endpoint>): Promise<void> {
  const { name, routine, given, window } = job;
  fillRoutine(routine, given);
  const results = flags.out === undefined ? undefined : await singleResult(flags.out, job);
  if (flags.check) return flags.json ? printJson({ ok: true }) : print('It can be run. Nothing was typed.');
  const endpoint = await server();
  await results?.write([{ state: 'doubt', why: UNHEARD }]);
  const ending = await sendAndShow(endpoint, { routine: { ...routine, name }, with: given, ...window }, flags);
  await results?.write([verdictOn(ending, { steps: routine.steps, unsent: { state: 'pending' } }).fate]);
}

export function run(nameOrFile: string, flags: RunFlags): Promise<void> {
  return showingFailure(flags, async () => {
    const stray = flags.each === undefined && ONLY_WITH_EACH.find((flag) => flags[flag] !== undefined);
    if (stray) throw invalidArgument(`--${stray}`, 'needs --each');
    // A mistake in a file is named without a server, which may take a while to start.
    let endpoint: Promise<Endpoint> | undefined;
    const server = (): Promise<Endpoint> => (endpoint ??= connect(flags));
    const job = await loadJob(nameOrFile, flags, server);
    await (flags.each === undefined ? runOnce(job, flags, server) : runEach(job, flags.each, flags, server));
  });
}
