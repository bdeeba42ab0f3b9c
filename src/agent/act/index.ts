import { focusedWindow, listWindows, namedWindow } from '../../desktop/find-window.js';
import { invalidArgument, type ScreenControlError, toScreenControlError } from '../../protocol/errors.js';
import type { InputOf, ReplyOf } from '../../protocol/index.js';
import type { AnyStep, StepResult } from '../../protocol/operations/agent.js';
import { lossLine } from '../background/focus-keeper.js';
import type { AgentContext } from '../context.js';
import { takePicture } from '../see/picture.js';
import { pictureLine } from '../text.js';
import { recordOf } from './all-steps.js';
import { Batch } from './batch.js';
import { ChangeLog } from './changes.js';
import { enterWindowOf } from './find.js';
import { reportLines, type Stop } from './report.js';
import { awaitQuiet } from './snapshots.js';
import { validateSteps } from './validate.js';

type Request = InputOf<'act'>;
type Observation = Omit<ReplyOf<'act'>, 'steps' | 'text'> & { lines: string[] };

/** Longer than between steps, so that the dialog which the last step opens is in the reply. */
const SETTLE = { quietMs: 300, timeoutMs: 2000 };

/** Only a batch has this way out. A vendor's model, or a client with the classic tools, could not follow the advice. */
function withAdvice(error: ScreenControlError, { context }: Batch): ScreenControlError {
  if (error.code !== 'PERSON_ACTIVE' || context.isBackground) return error;
  return error.with({ remediation: `${error.remediation} To work beside them, set background:true.` });
}

async function runSteps(
  batch: Batch,
  steps: readonly AnyStep[],
  log: ChangeLog | undefined,
): Promise<{ results: StepResult[]; stop?: Stop }> {
  const results: StepResult[] = steps.map((step) => ({ do: step.do, outcome: 'skipped' }));
  for (const [index, step] of steps.entries()) {
    try {
      batch.context.signal.throwIfAborted();
      const record = recordOf(step);
      if (!record.onlyWatches && !batch.context.isBackground) await batch.context.giveWay?.awaitStill();
      if (typeof step.ref === 'string') await enterWindowOf(batch, step.ref);
      if (record.worksInWindow(step)) await log?.noteBaseline();
      const run = (batch.context.isBackground && record.runInBackground) || record.run;
      results[index] = { do: step.do, ...(await run(batch, step)) };
    } catch (cause) {
      const error = withAdvice(toScreenControlError(cause), batch);
      const value = error.details.value as string | undefined;
      results[index] = { do: step.do, outcome: 'failed', detail: error.message, value };
      return { results, stop: { index, error } };
    }
  }
  return { results };
}

/** What the steps did stands, whatever goes wrong in looking afterwards. */
async function observe(batch: Batch, { reply }: Request, log: ChangeLog | undefined): Promise<Observation> {
  const { context } = batch;
  // In the background a dialog is waited for all the same, as it may take the person's focus.
  if (reply === 'none' && !context.isBackground) return { changes: [], lines: [] };
  try {
    context.signal.throwIfAborted();
    if (batch.hasActed) await awaitQuiet(context, batch.window, SETTLE.quietMs, SETTLE.timeoutMs);
    if (reply === 'none') return { changes: [], lines: [] };
    if (log) {
      const { changes, lines } = await log.collect();
      return { changes, lines: lines.length > 0 ? lines : ['no window or element changed'] };
    }
    const picture = await takePicture(context, {
      window: context.isBackground ? batch.window : await focusedWindow(context),
    });
    return { changes: [], lines: [pictureLine(picture)], ...picture };
  } catch (cause) {
    return { changes: [], lines: [`the screen was not read afterwards: ${toScreenControlError(cause).code}`] };
  }
}

/** The focused window is the person's, so it is never the one that a background batch takes by default. */
function requireChosenWindow({ hwnd, title, steps }: Request): void {
  if (hwnd !== undefined || title !== undefined || steps[0]?.ref !== undefined) return;
  throw invalidArgument('hwnd, title', 'one is required with background, unless the first step has a ref');
}

export async function act(request: Request, given: AgentContext): Promise<ReplyOf<'act'>> {
  const context = { ...given, isBackground: request.background };
  if (request.background) requireChosenWindow(request);
  await validateSteps(request.steps, context);
  const named = await namedWindow(context, request);
  const [windows, focused] = await Promise.all([listWindows(context), focusedWindow(context)]);
  const batch = new Batch(context, windows);
  if (named) batch.enter(named);
  else if (!request.background) batch.follow(focused);
  const log = request.reply === 'changes' ? new ChangeLog(batch, focused?.id ?? null) : undefined;

  const { results, stop } = await runSteps(batch, request.steps, log);
  const { lines, ...seen } = await observe(batch, request, log);
  const losses = await batch.end();
  const warning = batch.wasUnguarded ? ['no window could be named as focused, so the focus was not guarded'] : [];
  const text = [...reportLines(request.steps, results, stop), ...warning, ...losses.map(lossLine), ...lines].join('\n');
  const reply = {
    steps: results as ReplyOf<'act'>['steps'],
    ...seen,
    ...(losses.length > 0 && { focus_lost: losses }),
    text,
  };
  if (stop) throw stop.error.with({ details: reply });
  return reply;
}
