import { focusedId } from '../../desktop/find-window.js';
import { isOfProgram } from '../../desktop/surfaces.js';
import type { WindowInfo } from '../../platform/types.js';
import { isSameWindow } from '../../platform/window.js';
import type { SeenWindow } from '../../protocol/operations/agent.js';
import type { Batch } from '../act/batch.js';
import { seenWindow } from '../see/refs.js';

/** The windows that the batch's programs have opened and not closed, as an error box is, but for those it launched. */
export async function leftOpen(batch: Batch, open: WindowInfo[], launched: WindowInfo[]): Promise<SeenWindow[]> {
  const expected = [...batch.windowsBefore, ...launched];
  const left = open.filter(
    (window) =>
      !expected.some((known) => isSameWindow(known, window)) && batch.visited.some((own) => isOfProgram(window, own)),
  );
  const focused = left.length > 0 ? await focusedId(batch.context) : null;
  return left.map((window) => seenWindow(window, focused));
}
