/** Notes what the steps of one request met and did. It reads no window itself: it keeps what the batch has read. */
import type { Trace } from '../../input/trace.js';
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
  private readonly steps: RecordedStep[] = [];
  /** The steps that have ended since the last input began. The next picture shows what they left. */
  private readonly ended: RecordedStep[] = [];
  private hasInput = false;
  private isAimed = false;
  /** How many points the trace had at the last picture, while no other input has followed. */
  private pointsFrom: number | undefined;
  private recording: Promise<Recording> | undefined;

  constructor(
    private readonly pictures: TracePictures,
    private readonly trace: Trace,
  ) {}

  begin(step: AnyStep, elementId?: string): void {
    this.steps.push({ step, elementId, points: [] });
    this.hasInput = false;
    this.isAimed = false;
  }

  /** The pointer is about to be put in its place, so a click is likely to follow. */
  noteHover(): void {
    this.takePoints();
    this.isAimed = true;
  }

  noteActed({ window, views }: Scene): void {
    const current = this.steps.at(-1);
    if (current && !current.hasActed) Object.assign(current, { hasActed: true, window, views });
  }

  /** A step is shown before its last click, or else before its first input. */
  async beforeInput(scene: Scene, { mayBeSkipped = false } = {}): Promise<void> {
    const { hasInput, isAimed } = this;
    this.takePoints();
    this.hasInput = true;
    this.isAimed = false;
    const current = this.steps.at(-1);
    if (!current || (hasInput && !isAimed)) return;
    const picture = await this.pictures.now(scene, { mayBeSkipped });
    for (const step of this.ended.splice(0)) step.after = picture;
    Object.assign(current, { before: picture, points: [] });
    this.pointsFrom = this.trace.points.length;
  }

  end(result: StepResult, { window, views }: Scene): void {
    const current = this.steps.at(-1) as RecordedStep;
    this.takePoints();
    current.result = result;
    current.window ??= window;
    current.viewsAtEnd = views;
    if (!current.hasActed) current.views = views;
    this.ended.push(current);
  }

  /** Only the first call counts. Nothing has to wait for the result, which comes with the last picture. */
  finish(
    scene: Scene = {},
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
    const picture = await this.pictures.later(scene, isSettled ? 0 : UNSETTLED_MS);
    for (const step of this.ended.splice(0)) step.after = picture;
  }

  private takePoints(): void {
    const { points, pointer } = this.trace;
    const pressed = this.pointsFrom === undefined ? [] : points.slice(this.pointsFrom);
    this.pointsFrom = undefined;
    const last = pressed.at(-1);
    // A drag ends away from its press.
    if (last) this.steps.at(-1)?.points.push(...pressed, ...(pointer && pointer !== last ? [pointer] : []));
  }
}
