import { listWindows } from '../../desktop/find-window.js';
import { hasCode } from '../../protocol/errors.js';
import type { Batch } from './batch.js';
import { type Fate, type FormReading, fateOf, formReading } from './filled-fields.js';
import type { StepOutcome } from './outcome.js';
import { awaitQuiet } from './snapshots.js';

/** A page has no fields while the next one loads, and that may be the same form with a complaint. */
const LOADING = { quietMs: 300, timeoutMs: 2000 };

export async function readForm(batch: Batch): Promise<FormReading> {
  const view = await batch.view('tree').catch((error: unknown) => {
    if (!hasCode(error, 'WINDOW_NOT_FOUND')) throw error;
  });
  const open = await listWindows(batch.context);
  return formReading(view ?? { window: undefined, elements: [], depth: 'tree', truncated: false }, open);
}

export async function awaitCleared(batch: Batch, timeoutMs: number): Promise<StepOutcome | undefined> {
  const { latest } = batch.filled;
  if (latest.length === 0) return { outcome: 'sent', detail: 'this batch has filled no field that can be read' };
  const fates = async (): Promise<Fate[]> => {
    const now = await readForm(batch);
    return latest.map((each) => fateOf(each, now));
  };
  return batch.until(timeoutMs, async (): Promise<StepOutcome | undefined> => {
    let now = await fates();
    if (now.includes('gone') && !now.includes('emptied') && latest.some(({ hwnd }) => hwnd === batch.window?.id)) {
      if (await batch.isOpen()) await awaitQuiet(batch.context, batch.window, LOADING.quietMs, LOADING.timeoutMs);
      now = await fates();
    }
    return now.some((fate) => fate !== 'kept') ? { outcome: 'confirmed' } : undefined;
  });
}
