import type { Job } from '../input/job.js';
import { throwIfInterrupted } from '../input/job.js';
import { buttonDown, move } from '../input/mouse.js';
import type { Backend, Button } from '../platform/types.js';
import { invalidArgument, ScreenControlError } from '../protocol/errors.js';
import type { Point } from '../util/geometry.js';
import { contains } from '../util/geometry.js';
import { describeScreens } from '../vision/camera.js';
import type { DesktopContext } from './context.js';

export async function requireOnScreen({ screen }: Backend, point: Point, field = 'x, y'): Promise<Point> {
  const screens = (await screen.monitors()).map(({ rect }) => rect);
  if (screens.some((rect) => contains(rect, point))) return point;
  throw invalidArgument(field, `${point.x},${point.y} is on no monitor`, describeScreens(screens));
}

/** The desktop's point for one of the picture `frame`. With no frame, the point is the desktop's already. */
export async function desktopPoint(
  { backend, frames }: DesktopContext,
  point: Point,
  frame: string | undefined,
  field?: string,
): Promise<Point> {
  return requireOnScreen(backend, frame ? await frames.toDesktop(frame, point) : point, field);
}

export async function pointerPosition({ backend }: DesktopContext): Promise<Point> {
  const position = await backend.pointer.position();
  if (position) return position;
  throw new ScreenControlError('BACKEND_UNAVAILABLE', 'This desktop does not tell where the pointer is.', {
    remediation: 'Move it to a known place.',
  });
}

/** Presses a button and leaves it down, in place if no point is given. */
export async function holdButton(job: Job, button: Button, at?: Point): Promise<void> {
  if (at) await move(job, at);
  await throwIfInterrupted(job);
  await buttonDown(job, button, at);
}
