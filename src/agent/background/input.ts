/** The checks that come before each action of a background batch, and the devices that it uses. */
import { focusedId } from '../../desktop/find-window.js';
import { keysWouldDisturbPerson, takesUnnoticed } from '../../desktop/window-input.js';
import type { GiveWay } from '../../input/give-way.js';
import type { Job } from '../../input/job.js';
import type { BackgroundKind, WindowInfo } from '../../platform/types.js';
import type { FocusLoss } from '../../protocol/operations/agent.js';
import type { AgentContext } from '../context.js';
import { FocusKeeper } from './focus-keeper.js';
import { blockedError, notInBackground, notTaken, requireWindowToWorkIn } from './refusals.js';

export class BackgroundInput {
  readonly keeper: FocusKeeper;
  private job: Job | undefined;
  private giveWay: GiveWay | undefined;

  constructor(
    private readonly context: AgentContext,
    windows: readonly WindowInfo[],
  ) {
    this.keeper = new FocusKeeper(context, windows);
  }

  async beforeAction(given: WindowInfo | undefined): Promise<WindowInfo> {
    const { context } = this;
    const window = requireWindowToWorkIn(given);
    // In the window that the person has, the agent is in their way like any other.
    this.giveWay = (await focusedId(context)) === window.id ? context.giveWay : undefined;
    await this.giveWay?.awaitStill();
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
    if (kind !== 'click' && kind !== 'scroll') await this.refuseSharedKeyboard(window);
    const { giveWay } = this;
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
