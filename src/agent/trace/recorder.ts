/** Notes what the steps of one request met and did. It reads no window itself: it keeps what the batch has read. */
import { pathOf, type Trace } from '../../input/trace.js';
import type { WindowInfo } from '../../platform/types.js';
import type { AnyStep, Change, StepResult } from '../../protocol/operations/agent.js';
import type { Point } from '../../util/geometry.js';
import type { Depth, View } from '../see/view-types.js';
import type { Picture, Subject, TracePictures } from './pictures.js';

/** How long a program gets to draw the effect of input that nobody waited for. */
const UNSETTLED_MS = 300;

export type Views = Partial<Record<Depth, View>>;

export interface Scene extends Subject {
  /** The window's elements, if they have been read since the last input. */
  views?: Views | undefined;
}

export interface RecordedStep {
  step: AnyStep;
  /** The id of the element that its ref stands for. */
  elementId?: string | undefined;
  result?: StepResult;
  window?: WindowInfo | undefined;
  hasActed?: true;
  /** Set just before its first input, whether or not that then went out. */
  hasInput?: true;
  /** The elements before its first input. */
  views?: Views | undefined;
  /** The elements at its end, if it read them then. Its effect may not be whole yet. */
  viewsAtEnd?: Views | undefined;
  before?: Picture | undefined;
  after?: Picture | undefined;
  /** What the input that followed `before` pointed at. */
  points: Point[];
}

export interface Recording {
  steps: RecordedStep[];
  /** The elements after the last step. */
  views?: Views | undefined;
  /** What the reply told of the whole request. */
  changes?: Change[] | undefined;
}

export class Recorder {
  readonly steps: RecordedStep[] = [];
  /** The number under which its steps are remembered, to be saved as a routine. */
  batch: number | undefined;
  /** The steps that have ended since the last input began. The next picture shows what they left. */
  private readonly ended: RecordedStep[] = [];
  private hasInput = false;
  private lastScene: Scene = {};
  /** How many points the trace had at the last picture, while no other input has followed. */
  private pointsFrom: number | undefined;
  private recording: Promise<Recording> | undefined;

  constructor(
    private readonly pictures: TracePictures,
    private readonly trace: Trace,
    /** Called when a step begins, and when it has its first picture. */
    private readonly onProgress: () => void,
  ) {}

  begin(step: AnyStep, elementId?: string): void {
    this.steps.push({ step, elementId, points: [] });
    this.hasInput = false;
    this.onProgress();
  }

  noteActed({ window, views }: Scene): void {
    const current = this.steps.at(-1);
    if (current && !current.hasActed) Object.assign(current, { hasActed: true, window, views });
  }

  /** A step is shown before its last click, or else before its first input. */
  async beforeInput(scene: Scene, { mayBeSkipped = false } = {}): Promise<void> {
    if (!this.hasInput) await this.pictureBefore(scene, mayBeSkipped);
  }

  beforeClick(scene: Scene): Promise<void> {
    return this.pictureBefore(scene, false);
  }

  /** Marks what the input pointed at, if it was the first since the picture. Later input meets another screen. */
  afterInput(): void {
    const { trace, pointsFrom = trace.points.length } = this;
    this.pointsFrom = undefined;
    if (trace.points.length > pointsFrom) this.steps.at(-1)?.points.push(...pathOf(trace, pointsFrom));
  }

  /** The next step's picture would not show what the steps before it left. */
  async beforeLeavingWindow(): Promise<void> {
    if (this.ended.length > 0) this.giveAfter(await this.pictures.now(this.lastScene, { mayBeSkipped: false }));
  }

  end(result: StepResult, scene: Scene): void {
    const { window, views } = scene;
    this.lastScene = scene;
    const current = this.steps.at(-1) as RecordedStep;
    this.afterInput();
    current.result = result;
    current.window ??= window;
    current.viewsAtEnd = views;
    if (!current.hasActed) current.views = views;
    this.ended.push(current);
  }

  /** Only the first call counts. Nothing has to wait for the result, which comes with the last picture. */
  finish(
    scene: Scene = this.lastScene,
    { isSettled = false, changes }: { isSettled?: boolean; changes?: Change[] } = {},
  ): Promise<Recording> {
    this.recording ??= this.awaitLastPicture(scene, isSettled).then(() => ({
      steps: this.steps,
      views: scene.views,
      changes,
    }));
    return this.recording;
  }

  private async awaitLastPicture(scene: Scene, isSettled: boolean): Promise<void> {
    if (this.ended.length === 0) return;
    this.giveAfter(await this.pictures.later(scene, isSettled ? 0 : UNSETTLED_MS));
  }

  private async pictureBefore(scene: Scene, mayBeSkipped: boolean): Promise<void> {
    this.hasInput = true;
    // In the background a picture is of one window alone.
    if (scene.isBackground && scene.window?.id !== this.lastScene.window?.id) await this.beforeLeavingWindow();
    const picture = await this.pictures.now(scene, { mayBeSkipped });
    this.giveAfter(picture);
    Object.assign(this.steps.at(-1) ?? {}, { before: picture, points: [], hasInput: true });
    this.pointsFrom = this.trace.points.length;
    this.onProgress();
  }

  private giveAfter(picture: Picture | undefined): void {
    for (const step of this.ended.splice(0)) step.after = picture;
  }
}
