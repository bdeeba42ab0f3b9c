import { focusedWindow, listWindows, namedWindow } from '../../desktop/find-window.js';
import { invalidArgument, toScreenControlError } from '../../protocol/errors.js';
import type { InputOf, ReplyOf } from '../../protocol/index.js';
import type { AnyStep, StepResult } from '../../protocol/operations/agent.js';
import { lossLine } from '../background/focus-keeper.js';
import type { AgentContext } from '../context.js';
import { takePicture } from '../see/picture.js';
import { pictureLine } from '../text.js';
import { Batch } from './batch.js';
import { ChangeLog } from './changes.js';
import type { Dialogs } from './dialogs.js';
import { reportLines } from './report.js';
import { StepRunner } from './run-steps.js';
import { validateSteps } from './validate.js';
import type { BatchWatcher } from './watcher.js';

export type Request = InputOf<'act'> & { steps: AnyStep[] };
type Observation = Omit<ReplyOf<'act'>, 'steps' | 'text'> & { lines: string[]; isSettled?: true };

/** Longer than between steps, so that the dialog which the last step opens is in the reply. */
const SETTLE = { quietMs: 300, timeoutMs: 2000 };

/** What the steps did stands, whatever goes wrong in looking afterwards. */
async function observe(
  batch: Batch,
  dialogs: Dialogs,
  { reply }: Request,
  log: ChangeLog | undefined,
): Promise<Observation> {
  const { context } = batch;
  // In the background a dialog is waited for all the same, as it may take the person's focus.
  if (reply === 'none' && !context.isBackground) return { changes: [], lines: [] };
  try {
    context.signal.throwIfAborted();
    const [hasWaited] = await Promise.all([dialogs.awaitOutcome(), batch.hasActed && batch.awaitQuiet(SETTLE)]);
    // A program that was busy may only now begin to draw.
    if (hasWaited) await batch.awaitQuiet(SETTLE);
    if (reply === 'none') return { changes: [], lines: [] };
    if (log) {
      const { changes, lines } = await log.collect();
      return { changes, lines: lines.length > 0 ? lines : ['no window or element changed'], isSettled: true };
    }
    const picture = await takePicture(context, {
      window: context.isBackground ? batch.window : await focusedWindow(context),
    });
    return { changes: [], lines: [pictureLine(picture)], ...picture, isSettled: true };
  } catch (cause) {
    return { changes: [], lines: [`the screen was not read afterwards: ${toScreenControlError(cause).code}`] };
  }
}

/** The focused window is the person's, so it is never the one that a background batch takes by default. */
function requireChosenWindow({ hwnd, title, steps }: Request): void {
  if (hwnd !== undefined || title !== undefined || steps[0]?.ref !== undefined) return;
  throw invalidArgument('hwnd, title', 'one is required with background, unless the first step has a ref');
}

function outputsOf(steps: readonly AnyStep[], results: readonly StepResult[]): Pick<ReplyOf<'act'>, 'outputs'> {
  const read = results.flatMap(({ outcome, value }, index) => {
    const name = steps[index]?.as;
    return typeof name === 'string' && outcome !== 'failed' && value !== undefined ? [[name, value]] : [];
  });
  return read.length > 0 ? { outputs: Object.fromEntries(read) } : {};
}

export async function act(request: Request, given: AgentContext, watcher: BatchWatcher): Promise<ReplyOf<'act'>> {
  const context = { ...given, isBackground: request.background };
  if (request.background) requireChosenWindow(request);
  await validateSteps(request.steps, context);
  const named = await namedWindow(context, request);
  const [windows, focused] = await Promise.all([listWindows(context), focusedWindow(context)]);
  const batch = new Batch(context, windows);
  if (named) batch.enter(named);
  else if (!request.background) batch.follow(focused);
  const log = request.reply === 'changes' ? new ChangeLog(batch, focused?.id ?? null) : undefined;

  const runner = new StepRunner(batch, request.steps, log, watcher);
  const failure = await runner.run();
  const { results } = runner;
  const { lines, isSettled = false, ...seen } = await observe(batch, runner.dialogs, request, log);
  const { stop = failure, ...verdict } = await watcher.afterBatch(batch, { results, stop: failure, isSettled });
  void context.recorder?.finish(batch.scene, { isSettled: request.reply !== 'none', changes: seen.changes });
  const losses = await batch.end();
  const warning = batch.wasUnguarded ? ['no window could be named as focused, so the focus was not guarded'] : [];
  const text = [...reportLines(request.steps, results, stop), ...warning, ...losses.map(lossLine), ...lines].join('\n');
  const reply = {
    steps: results as ReplyOf<'act'>['steps'],
    ...seen,
    ...outputsOf(request.steps, results),
    ...verdict,
    ...(losses.length > 0 && { focus_lost: losses }),
    text,
  };
  if (stop) throw stop.error.with({ details: reply });
  return reply;
}
