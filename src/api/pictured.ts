/** The original's routes have no steps, so the trace shows a whole request between two pictures. */
import type { OperationName } from '../protocol/index.js';
import type { Context } from './handler.js';

/** Not those that only hold or move something, nor those that may go to a window in the background. */
const PICTURED = new Set<OperationName>([
  ...(['click', 'drag', 'scroll', 'buttonDown', 'press', 'hotkey', 'type', 'launch', 'switchDesktop'] as const),
  ...(['focusWindow', 'moveWindow', 'maximizeWindow', 'minimizeWindow', 'restoreWindow'] as const),
  ...(['closeWindow', 'killProcess'] as const),
]);

/** Runs an input request in its turn. Its last picture is asked for in that turn too, so before any later input. */
export async function withPictures<T>(name: OperationName, context: Context, run: () => T): Promise<Awaited<T>> {
  const { recorder, supervisor, signal } = context;
  // A game cannot spare the time.
  const whole = PICTURED.has(name) && !supervisor.game.isOn ? recorder : undefined;
  let result: Awaited<T> | undefined;
  try {
    whole?.begin({ do: name });
    // A step takes a tenth of a second or more, but these may come by the hundred.
    await whole?.beforeInput({}, { mayBeSkipped: true });
    signal.throwIfAborted();
    result = await run();
    return result;
  } finally {
    whole?.end({ do: name, outcome: result === undefined ? 'failed' : 'sent' }, {});
    // A launch goes on waiting for its window.
    if (typeof result !== 'function') void recorder?.finish();
  }
}
