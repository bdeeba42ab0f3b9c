/** The original's routes have no steps, so the trace shows a whole request between two pictures. */
import type { OperationName } from '../protocol/index.js';
import type { Context } from './handler.js';

/** Not those that only hold or move something, nor those that may go to a window in the background. */
const PICTURED = new Set<OperationName>([
  ...(['click', 'drag', 'scroll', 'buttonDown', 'press', 'hotkey', 'type', 'launch', 'switchDesktop'] as const),
  ...(['focusWindow', 'moveWindow', 'maximizeWindow', 'minimizeWindow', 'restoreWindow'] as const),
  ...(['closeWindow', 'killProcess'] as const),
]);

export async function withPictures<T>(name: OperationName, context: Context, run: () => T): Promise<Awaited<T>> {
  const { recorder, supervisor } = context;
  // A game cannot spare the time.
  if (!recorder || !PICTURED.has(name) || supervisor.game.isOn) return await run();
  recorder.begin({ do: name });
  await recorder.beforeInput({});
  context.signal.throwIfAborted();
  const result = await run();
  recorder.end({ do: name, outcome: 'sent' }, {});
  return result;
}
