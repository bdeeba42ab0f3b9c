import { performOnNode } from '../../desktop/beside-person.js';
import { focusedId, windowNow } from '../../desktop/find-window.js';
import { focusWindow } from '../../desktop/window-control.js';
import { catchUp, type Job } from '../../input/job.js';
import { move } from '../../input/mouse.js';
import type { NodeAction } from '../../platform/accessibility.js';
import type { BackgroundKind, WindowInfo } from '../../platform/types.js';
import { ScreenControlError } from '../../protocol/errors.js';
import type { FocusLoss } from '../../protocol/operations/agent.js';
import type { Point } from '../../util/geometry.js';
import { BackgroundInput } from '../background/input.js';
import { notInBackground } from '../background/refusals.js';
import type { AgentContext } from '../context.js';
import type { Element } from '../see/element.js';
import { deepen, readView } from '../see/view.js';
import type { Depth, View } from '../see/view-types.js';
import type { Scene } from '../trace/recorder.js';
import { FilledFields } from './filled-fields.js';
import type { StepOutcome } from './outcome.js';
import { withoutKeys } from './panel-job.js';
import { awaitChange, awaitQuiet, differs, digestOf, type Snapshot, snapshot } from './snapshots.js';
import { FieldRun } from './typing/field-run.js';

/** A video or a spinner never settles, so the wait for that is short. */
const SETTLE = { quietMs: 100, timeoutMs: 1000 };
/** How long a program that has handled its input may take to draw the effect. */
const EFFECT_MS = 500;
/** For input that nearly always shows, where a wrong `no_change` would have it sent twice. */
export const SURE_EFFECT_MS = 2500;
/** A tree can change with no change of pixels, or after it. The gap between reads doubles within these. */
const REREAD_MS = { least: 60, most: 1000 };
/** The parts of one decision each ask for the view, and need not each compare the screen with it. */
const FRESH_MS = 25;

interface Reading {
  at: Snapshot;
  /** When the screen was last seen to look the same. */
  checkedAt?: number;
  views: Partial<Record<Depth, View>> & { tree: View };
}

/** What the steps of one `act` share: the window that they work in, and the last reading of it. */
export class Batch {
  /** Whether the caller chose the window, and did not just take the focused one. */
  isPinned = false;
  /** How the screen looked before the last input. */
  beforeInput: Snapshot | undefined;
  /** Grows with everything that may have changed the screen. */
  acts = 0;
  /** Set by a step whose command is likely to open a dialog, or to close the one that it is in. */
  dialogHint: 'opens' | 'closes' | undefined;
  /** Whether the running step should stop waiting, as it belongs in a dialog that has just come or gone. */
  isOutdated: (() => Promise<boolean>) | undefined;
  /** Whether input went out with no window to guard. */
  wasUnguarded = false;
  /** The windows that it has worked in, in order. */
  readonly visited: WindowInfo[] = [];
  /** In the background: the control that would have the focus by now, had the steps been done in front. */
  meantFocus: Element | undefined;
  readonly filled = new FilledFields();
  readonly fieldRun = new FieldRun();
  /** What each ref or label of the running step first led to, and in which reading. */
  readonly found = new Map<string, { element: Element; view: View }>();
  private readonly background: BackgroundInput | undefined;
  private treeBeforeInput: string | undefined;
  private current: WindowInfo | undefined;
  private mayTakeFocus = false;
  private isSettled = true;
  private reading: Reading | undefined;
  private givenView: View | undefined;

  constructor(
    readonly context: AgentContext,
    /** The windows that were open at the start. */
    readonly windowsBefore: readonly WindowInfo[],
  ) {
    this.background = context.isBackground ? new BackgroundInput(context, windowsBefore) : undefined;
  }

  /** Undefined when there is no window to name, so that the steps work on the bare screen. */
  get window(): WindowInfo | undefined {
    return this.current;
  }

  /** What the trace needs to know of this moment. */
  get scene(): Scene {
    return { window: this.current, isBackground: this.context.isBackground, views: this.views };
  }

  private get views(): Reading['views'] | undefined {
    return this.givenView ? { tree: this.givenView } : this.reading?.views;
  }

  get hasActed(): boolean {
    return this.acts > 0;
  }

  /** Later steps work in this window, which must keep the focus that it has. */
  follow(window: WindowInfo | undefined): void {
    if (window) this.visited.push(window);
    if (window?.id !== this.current?.id) this.meantFocus = undefined;
    this.current = window;
    this.reading = undefined;
    this.beforeInput = undefined;
    this.mayTakeFocus = false;
    this.isPinned = false;
  }

  /** Later steps work in this window, and the first to send input brings it to the front. */
  enter(window: WindowInfo): void {
    this.follow(window);
    this.mayTakeFocus = true;
    this.isPinned = true;
  }

  /** The devices, guarded so that input stops if the window loses the focus. */
  async job(): Promise<Job> {
    const { context } = this;
    if (this.background) throw notInBackground('the step needs the real keyboard or pointer');
    await context.giveWay?.beforeInput();
    const window = await this.refresh();
    if (window?.isPanel && (await focusedId(context)) !== window.id) {
      return withoutKeys(await context.jobs.foreground(context), window.id);
    }
    if (window && this.mayTakeFocus && (window.minimized || (await focusedId(context)) !== window.id)) {
      await context.recorder?.beforeLeavingWindow();
      await focusWindow(context, window.id);
      this.isSettled = false;
    }
    this.mayTakeFocus = false;
    return context.jobs.foreground(context, window?.id);
  }

  /** Brings the window to the front, unless the batch is in the background. */
  async prepare(): Promise<void> {
    if (!this.background) await this.job();
  }

  /** Lends `work` the devices. In the background they are had only for a `kind` of input that the window takes there. */
  async withJob<T>(kind: BackgroundKind | undefined, work: (job: Job) => Promise<T>): Promise<T> {
    if (!this.background) return work(await this.job());
    return this.background.withJob(await this.refresh(), kind, (job) => {
      // A tree shows the focus only while its window has a keyboard.
      this.reading = undefined;
      return work(job);
    });
  }

  /** Sends input, and waits until the program has handled it. */
  send<T>(input: (job: Job) => Promise<T>, kind?: BackgroundKind): Promise<T> {
    return this.withJob(kind, async (job) => {
      await this.context.recorder?.beforeInput(this.scene);
      return this.sendWith(job, input).finally(() => this.context.recorder?.afterInput());
    });
  }

  /** Only moves the pointer, as before a click. */
  async hover(point: Point): Promise<void> {
    await this.withJob(undefined, (job) => this.sendWith(job, () => move(job, point)));
  }

  /** Asks the element's program for an action. False if it offers none. True proves nothing: read the effect back. */
  async perform({ node }: Pick<Element, 'node'>, action: NodeAction): Promise<boolean> {
    const window = await this.refresh();
    if (!window || node === undefined) return false;
    await this.context.recorder?.beforeInput(this.scene);
    // Keys follow a move of the focus, and it is their effect that counts.
    if (this.background || action.do !== 'focus') await this.noteBefore();
    this.context.signal.throwIfAborted();
    await (this.background ? this.background.beforeAction(window) : this.context.giveWay?.beforeInput());
    const isDone = await performOnNode(this.context, window, node, action);
    if (isDone) this.markActed();
    return isDone;
  }

  /** For input that cannot be read back: whether it had any effect to be seen. */
  async effect(timeoutMs = EFFECT_MS): Promise<StepOutcome> {
    const { context, current, beforeInput } = this;
    const changed = !beforeInput || (await awaitChange(context, current, beforeInput, timeoutMs));
    return { outcome: changed || (await this.hasTreeChanged()) ? 'sent' : 'no_change' };
  }

  /** Call it before a request that is not input. The person may be in that window, or its program may take the focus. */
  async beforeRequest(window: WindowInfo): Promise<void> {
    await this.background?.beforeRequest(window);
  }

  /** Gives the times that the person lost the focus to a background batch's program. */
  async end(): Promise<FocusLoss[]> {
    return (await this.background?.end()) ?? [];
  }

  noteFound(name: string, element: Element): void {
    const views = Object.values(this.views ?? {});
    const view = views.find(({ elements }) => elements.includes(element));
    if (view && !this.found.has(name)) this.found.set(name, { element, view });
  }

  /** Notes that something was done which may change the screen. */
  markActed(window = this.current): void {
    this.context.recorder?.noteActed({ ...this.scene, window });
    this.acts += 1;
    this.isSettled = false;
    this.reading = undefined;
  }

  async settle(): Promise<void> {
    if (!this.isSettled) await this.awaitQuiet(SETTLE);
  }

  /** Waits though the window has settled before. */
  async awaitQuiet({ quietMs, timeoutMs }: typeof SETTLE): Promise<void> {
    await awaitQuiet(this.context, this.current, quietMs, timeoutMs);
    this.isSettled = true;
  }

  snapshot(): Promise<Snapshot> {
    return snapshot(this.context, this.current);
  }

  /** The window once it has settled. It is read again only if it looks different. */
  async view(depth: Depth): Promise<View> {
    if (this.givenView) return this.givenView;
    await this.settle();
    const { views } = await this.read();
    const view = views[depth] ?? (await deepen(this.context, views.normal ?? views.tree, depth));
    views[depth] = view;
    return view;
  }

  /** During `work`, `view` stands for the window, which is neither waited for nor read. */
  async withView<T>(view: View, work: () => Promise<T>): Promise<T> {
    this.givenView = view;
    return work().finally(() => {
      this.givenView = undefined;
    });
  }

  /** The first result of `probe`, which runs again whenever the screen changes, and at least twice. */
  async until<T>(timeoutMs: number, probe: (attempt: number) => Promise<T | undefined>): Promise<T | undefined> {
    const deadline = performance.now() + timeoutMs;
    for (let attempt = 0; ; attempt++) {
      const isLast = attempt > 0 && performance.now() >= deadline;
      const result = await probe(attempt);
      if (result !== undefined || isLast) return result;
      if (await this.isOutdated?.()) throw new ScreenControlError('FOCUS_MISMATCH', 'A dialog has opened or closed.');
      const gap = Math.min(REREAD_MS.least * 2 ** attempt, REREAD_MS.most, deadline - performance.now());
      const since = this.reading?.at ?? (await this.snapshot());
      if (await awaitChange(this.context, this.current, since, gap)) this.isSettled = false;
      this.reading = undefined;
    }
  }

  async isOpen(window = this.current): Promise<boolean> {
    return window === undefined || (await windowNow(this.context.backend, window)) !== undefined;
  }

  private async sendWith<T>(job: Job, input: (job: Job) => Promise<T>): Promise<T> {
    await this.noteBefore();
    this.wasUnguarded ||= !job.guarded && !this.background && !this.current?.isPanel;
    this.markActed();
    const result = await input(job);
    await catchUp(job);
    return result;
  }

  private async read(): Promise<Reading> {
    if (this.reading && performance.now() - (this.reading.checkedAt ?? -Infinity) < FRESH_MS) return this.reading;
    const window = await this.refresh();
    const at = await this.snapshot();
    this.reading =
      this.reading && !differs(this.reading.at, at)
        ? { ...this.reading, checkedAt: performance.now() }
        : { at, views: { tree: await readView(this.context, window, 'tree') } };
    return this.reading;
  }

  private async noteBefore(): Promise<void> {
    if (this.background) this.treeBeforeInput = digestOf(await this.view('tree'));
    this.beforeInput = await this.snapshot();
  }

  /** In the background a control can be worked while it is out of view, where it draws nothing. */
  private async hasTreeChanged(): Promise<boolean> {
    if (this.treeBeforeInput === undefined) return false;
    this.reading = undefined;
    return digestOf(await this.view('tree')) !== this.treeBeforeInput;
  }

  private async refresh(): Promise<WindowInfo | undefined> {
    if (!this.current) return undefined;
    const window = await windowNow(this.context.backend, this.current);
    if (!window) {
      throw new ScreenControlError('WINDOW_NOT_FOUND', `Window ${this.current.id} has closed.`, {
        remediation: 'To go on in the window that has the focus now, wait for window_gone first.',
      });
    }
    this.current = window;
    return window;
  }
}
