import type { Pointer, WindowId, Windows } from '../platform/types.js';
import type { ScreenControlError } from '../protocol/errors.js';
import { ignore } from '../util/async.js';
import { contains, type Point } from '../util/geometry.js';
import type { Job } from './job.js';

/** Where a request's input really went, for the audit log. */
export interface Trace {
  /** The window that got the last of it. */
  window?: WindowId | undefined;
  /** Where buttons went down and where the wheel turned, in desktop pixels. */
  points: Point[];
  /** Where the pointer was last put. */
  pointer?: Point | undefined;
  /** A failure that the reply tells in a format of its own, and not as an error. */
  failure?: ScreenControlError | undefined;
}

/** The presses from the one at index `from`, and then where the pointer ended, as a move and a drag end away from any. */
export function pathOf({ points, pointer }: Trace, from = 0): Point[] {
  return [...points.slice(from), ...(pointer && pointer !== points.at(-1) ? [pointer] : [])];
}

export async function surfaceIdAt(windows: Windows, point: Point): Promise<WindowId | undefined> {
  if (windows.surfaceAt) return windows.surfaceAt(point);
  return (await windows.surfaces?.())?.find(({ rect }) => contains(rect, point))?.id;
}

/** With `windows`, it also notes the window under each press. */
export function traced(pointer: Pointer, trace: Trace, windows?: Windows): Pick<Job, 'pointer' | 'notePress'> {
  const note = async (): Promise<void> => {
    trace.pointer ??= (await pointer.position().catch(ignore)) ?? undefined;
    const point = trace.pointer;
    if (!point || point === trace.points.at(-1)) return;
    trace.points.push(point);
    if (windows?.surfaces) trace.window = await surfaceIdAt(windows, point).catch(ignore);
  };
  const noting: Pointer = {
    position: () => pointer.position(),
    moveBy: (dx, dy) => pointer.moveBy(dx, dy),
    async moveTo(point) {
      await pointer.moveTo(point);
      trace.pointer = point;
    },
    button: (...event) => pointer.button(...event),
    async scroll(...turn) {
      await note();
      return pointer.scroll(...turn);
    },
  };
  return { pointer: noting, notePress: note };
}
