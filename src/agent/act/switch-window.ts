/** Moves a batch on to another window. */

import { focusedWindow, listWindows, nameWindows } from '../../desktop/find-window.js';
import type { WindowInfo } from '../../platform/types.js';
import { poll } from '../../util/async.js';
import type { Batch } from './batch.js';
import type { StepOutcome } from './outcome.js';

const FOCUS_MS = 1000;

/** Later steps work in this window, which has just come. */
export function entered(batch: Batch, window: WindowInfo): StepOutcome {
  batch.enter(window);
  batch.markActed();
  return { outcome: 'confirmed', detail: `window ${nameWindows([window])}` };
}

/** After a window has closed, the focus takes a moment to arrive at the next. */
export async function followFocus(batch: Batch): Promise<void> {
  const { context } = batch;
  const hasWindows = (await listWindows(context)).some(({ minimized }) => !minimized);
  const timeoutMs = hasWindows ? FOCUS_MS : 0;
  batch.follow(await poll(() => focusedWindow(context), { timeoutMs, signal: context.signal }));
  batch.markActed();
}
