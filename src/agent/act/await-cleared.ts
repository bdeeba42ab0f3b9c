import { listWindows } from '../../desktop/find-window.js';
import type { WindowId } from '../../platform/types.js';
import { hasCode } from '../../protocol/errors.js';
import type { AgentContext } from '../context.js';
import { fold } from '../see/fold.js';
import { readView } from '../see/view.js';
import type { View } from '../see/view-types.js';
import type { Batch } from './batch.js';
import { type Fate, type FormReading, fateOf, formReading } from './filled-fields.js';
import type { StepOutcome } from './outcome.js';
import { awaitQuiet } from './snapshots.js';

/** A page has no fields while the next one loads, and that may be the same form with a complaint. */
const LOADING = { quietMs: 300, timeoutMs: 2000 };

async function formOf(context: AgentContext, reading: Promise<View | undefined>): Promise<FormReading> {
  const view = await reading.catch((error: unknown) => {
    if (!hasCode(error, 'WINDOW_NOT_FOUND')) throw error;
  });
  const open = await listWindows(context);
  return formReading(view ?? { window: undefined, elements: [], depth: 'tree', truncated: false }, open);
}

export async function readFormIn(context: AgentContext, hwnd: WindowId): Promise<FormReading> {
  const window = (await listWindows(context)).find(({ id }) => id === hwnd);
  return formOf(context, Promise.resolve(window && readView(context, window, 'tree')));
}

/** The window in which the batch has last filled a field, though it may have gone on to a dialog since. */
export function readForm(batch: Batch): Promise<FormReading> {
  const hwnd = batch.filled.latest.at(-1)?.hwnd;
  const isElsewhere = hwnd !== undefined && hwnd !== batch.window?.id;
  return isElsewhere ? readFormIn(batch.context, hwnd) : formOf(batch.context, batch.view('tree'));
}

/** With a `label`, the form must still be there, as it is not on a page that tells of an error. */
export async function awaitCleared(
  batch: Batch,
  label: string | undefined,
  timeoutMs: number,
): Promise<StepOutcome | undefined> {
  const { latest } = batch.filled;
  if (latest.length === 0) return { outcome: 'sent', detail: 'this batch has filled no field that can be read' };
  // That field may have had no value this time.
  const named = latest.filter(({ before }) => label !== undefined && fold(before.name) === fold(label));
  const fates = async (): Promise<Fate[]> => {
    const now = await readForm(batch);
    return (named.length > 0 ? named : latest).map((each) => fateOf(each, now));
  };
  return batch.until(timeoutMs, async (): Promise<StepOutcome | undefined> => {
    const now = await fates();
    if (now.includes('emptied')) return { outcome: 'confirmed' };
    if (label !== undefined || !now.includes('gone')) return undefined;
    if (latest.some(({ hwnd }) => hwnd === batch.window?.id) && (await batch.isOpen())) {
      await awaitQuiet(batch.context, batch.window, LOADING.quietMs, LOADING.timeoutMs);
    }
    return (await fates()).some((fate) => fate !== 'kept') ? { outcome: 'confirmed' } : undefined;
  });
}
