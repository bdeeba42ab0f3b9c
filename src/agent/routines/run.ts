/** Runs a batch, or the routine that stands for one, and remembers it so that it can be saved. */
import { listWindows } from '../../desktop/find-window.js';
import type { WindowInfo } from '../../platform/types.js';
import { invalidArgument } from '../../protocol/errors.js';
import type { InputOf, ReplyOf } from '../../protocol/index.js';
import type { Routine } from '../../protocol/routine.js';
import { ignore } from '../../util/async.js';
import { readForm } from '../act/await-cleared.js';
import type { Batch } from '../act/batch.js';
import { type FormReading, formReading } from '../act/filled-fields.js';
import { act, type Request } from '../act/index.js';
import { parseSteps } from '../act/validate.js';
import type { BatchEnd, BatchWatcher, Verdict } from '../act/watcher.js';
import type { AgentContext } from '../context.js';
import { templateOf } from './blanks.js';
import { judgeEnd, leftoverCheck, requireStillFilled } from './checks.js';
import { fillRoutine } from './fill.js';
import { checkRoutine } from './format.js';
import type { BatchHistory, DoneStep } from './history.js';
import { leftOpen } from './left-open.js';
import { knownWindow, noteStep } from './notes.js';
import type { RoutineStore } from './store.js';

/** Its steps are checked, and a routine's blanks are filled. */
export type PreparedAct = Request & { routine?: Routine };

export interface RoutineContext extends AgentContext {
  routines: RoutineStore;
  history: BatchHistory;
}

export function prepareAct(input: InputOf<'act'>, store: RoutineStore): PreparedAct {
  const { routine: given, with: values = {}, ...request } = input;
  if (given === undefined) {
    if (Object.keys(values).length > 0) throw invalidArgument('with', 'goes only with routine');
    if (!request.steps) throw invalidArgument('steps', 'is required');
    return { ...request, steps: parseSteps(request.steps) };
  }
  if (request.steps?.length) throw invalidArgument('steps, routine', 'give one, not both');
  const routine = typeof given === 'string' ? { ...store.read(given), name: given } : checkRoutine(given);
  const { title, steps } = fillRoutine(routine, values);
  return { ...request, title: request.hwnd === undefined ? (request.title ?? title) : request.title, steps, routine };
}

class Watcher implements BatchWatcher {
  private readonly done: DoneStep[] = [];
  private readonly launched: WindowInfo[] = [];

  constructor(
    private readonly request: PreparedAct,
    private readonly context: RoutineContext,
  ) {}

  async beforeStep(batch: Batch, index: number): Promise<void> {
    const [step, template] = [this.request.steps[index], this.request.routine?.steps[index]];
    if (!step || !template) return;
    batch.filled.check = leftoverCheck(template, batch);
    await requireStillFilled(batch, step);
  }

  afterStep(batch: Batch, index: number, ranIn: WindowInfo | undefined): void {
    const [step, template] = [this.request.steps[index], this.request.routine?.steps[index]];
    if (step?.do === 'launch' && batch.window) this.launched.push(batch.window);
    if (step) this.done.push(noteStep(batch, step, ranIn, { isFirst: index === 0, template }));
  }

  async afterBatch(batch: Batch, { results, stop, isSettled }: BatchEnd): Promise<Verdict> {
    if (this.done.length === 0) return {};
    const { routine, steps } = this.request;
    const open = await listWindows(batch.context).catch(ignore);
    const view = isSettled ? batch.scene.views?.tree : undefined;
    const isJudged = routine !== undefined && !stop;
    const atHand = view && open && formReading(view, open);
    const isOfForm = atHand && batch.filled.latest.every(({ hwnd }) => hwnd === atHand.hwnd);
    const form = isJudged && !isOfForm ? await readForm(batch).catch(ignore) : atHand;
    const verdict = isJudged && form ? judgeEnd(batch, steps, results, form) : {};
    this.remember(batch, open, form, !!(stop ?? verdict.stop));
    return isJudged && isSettled && open
      ? { ...verdict, left_open: await leftOpen(batch, open, this.launched) }
      : verdict;
  }

  private remember(
    batch: Batch,
    open: WindowInfo[] | undefined,
    form: FormReading | undefined,
    hasStopped: boolean,
  ): void {
    const { history, owner, recorder } = this.context;
    const { routine, title, background } = this.request;
    const number = history.add({
      owner,
      steps: this.done,
      hasStopped,
      isBackground: background,
      title: title === undefined ? undefined : (routine?.title ?? templateOf([title])),
      windowsBefore: batch.windowsBefore.map(knownWindow),
      windowsAfter: open?.map(knownWindow),
      filled: batch.filled.latest,
      form,
    });
    if (recorder) recorder.batch = number;
  }
}

export function runPrepared(request: PreparedAct, context: RoutineContext): Promise<ReplyOf<'act'>> {
  return act(request, context, new Watcher(request, context));
}
