/** The checks that come before each action of a background batch, and the devices that it uses. */
import {
  awaitStillIfFocused,
  giveWayBehind,
  isKeys,
  keysWouldDisturbPerson,
  takesUnnoticed,
} from '../../desktop/beside-person.js';
import type { Job } from '../../input/job.js';
import type { BackgroundKind, WindowInfo } from '../../platform/types.js';
import type { FocusLoss } from '../../protocol/operations/agent.js';
import type { AgentContext } from '../context.js';
import { FocusKeeper } from './focus-keeper.js';
import { blockedError, notInBackground, notTaken, requireWindowToWorkIn } from './refusals.js';

export class BackgroundInput {
  private readonly keeper: FocusKeeper;
  private job: Job | undefined;

  constructor(
    private readonly context: AgentContext,
    windows: readonly WindowInfo[],
  ) {
    this.keeper = new FocusKeeper(context, windows);
  }

  async beforeRequest(window: WindowInfo): Promise<void> {
    await awaitStillIfFocused(this.context, window);
    await this.keeper.expectAnswer(window);
  }

  async beforeAction(given: WindowInfo | undefined): Promise<WindowInfo> {
    const { context } = this;
    const window = requireWindowToWorkIn(given);
    await awaitStillIfFocused(context, window);
    const blocked = await blockedError(context, window);
    if (blocked) throw blocked;
    await this.keeper.expectAnswer(window);
    return window;
  }

  /** Calls within `work` get the same devices, as a window forgets where its keys go once they have left. */
  async withJob<T>(
    given: WindowInfo | undefined,
    kind: BackgroundKind | undefined,
    work: (job: Job) => Promise<T>,
  ): Promise<T> {
    const { context } = this;
    const window = await this.beforeAction(given);
    if (!kind || !(await takesUnnoticed(context, window, kind))) throw notTaken(window, kind);
    if (isKeys(kind)) await this.refuseSharedKeyboard(window);
    const giveWay = await giveWayBehind(context, window, kind);
    if (this.job) return work({ ...this.job, giveWay });
    return context.jobs.inBackground(context, window.id, async (job) => {
      this.job = job;
      return work({ ...job, giveWay }).finally(() => {
        this.job = undefined;
      });
    });
  }

  private async refuseSharedKeyboard(window: WindowInfo): Promise<void> {
    if (!(await keysWouldDisturbPerson(this.context, window))) return;
    throw notInBackground(
      'the step needs keys, and the person is in another window of the same program, which would lose theirs',
      'Wait until they are in another program, or work in a separate instance of this one.',
    );
  }

  async end(): Promise<FocusLoss[]> {
    await this.keeper.end();
    return this.keeper.losses;
  }
}
