import type { WindowId } from '../platform/types.js';
import { ScreenControlError } from '../protocol/errors.js';
import type { Point } from '../util/geometry.js';
import type { DesktopContext } from './context.js';

/** Lifts all held input and keeps the pointer in the focused window. Gives the point where the pointer was put. */
export async function startGame(context: DesktopContext, sensitivity: number, expected?: WindowId): Promise<Point> {
  const { backend, jobs, supervisor } = context;
  const { game_mode, limits } = await backend.capabilities();
  if (!game_mode) {
    const remediation = limits.game_mode ?? limits.platform;
    throw new ScreenControlError('BACKEND_UNAVAILABLE', 'Game mode is not available on this desktop.', { remediation });
  }
  const job = await jobs.foreground(context, expected);
  await supervisor.releaseEverything();
  return supervisor.game.start(job, sensitivity);
}
