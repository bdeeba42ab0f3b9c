/** The page's own run of a routine, and that of any other caller. */
import type { TraceEntry } from '../../../../src/protocol/operations/trace.js';
import type { Routine } from '../../../../src/protocol/routine.js';
import { dismissError } from '../../notices.js';
import { entries } from '../../server/activity.js';
import { type ApiError, call, type ReplyOf, toApiError } from '../../server/api.js';
import { held, type WindowRef } from '../../server/state.js';
import { Store } from '../../store.js';

/** Longer than the gap between two rows of a table, so that Stop stays under the pointer. */
const LINGER_MS = 3000;

export interface OwnRun {
  name: string;
  /** `focus` is the wait for the person to go to the window that is meant. */
  phase: 'focus' | 'sent' | 'ended';
  routine?: Routine;
  reply?: ReplyOf<'act'>;
  error?: ApiError;
}

export const ownRun = new Store<OwnRun | undefined>(undefined);
/** The trace's entry for the routine that is running, or has just run. */
export const seenRun = new Store<{ entry: TraceEntry; isOwn: boolean; isOver: boolean } | undefined>(undefined);

let lingering: number | undefined;

/** News of the page's own run can come just after its reply. */
function isOwn({ routine, caller }: TraceEntry): boolean {
  const [own, seen] = [ownRun.value, seenRun.value];
  return (
    caller === 'session' &&
    own !== undefined &&
    own.name === routine &&
    (own.phase === 'sent' || (!!seen?.isOwn && !seen.isOver))
  );
}

entries.subscribe(([newest]) => {
  const seen = seenRun.value;
  if (newest?.seq === 0 && newest.routine !== undefined) {
    clearTimeout(lingering);
    seenRun.set({ entry: newest, isOwn: isOwn(newest), isOver: false });
  } else if (seen && !seen.isOver) {
    seenRun.set({ ...seen, isOver: true });
    lingering = setTimeout(() => seenRun.set(undefined), LINGER_MS);
  }
});

/** False if input was paused first, as by Stop. */
function untilPersonLeaves(): Promise<boolean> {
  return new Promise((resolve) => {
    const end = (hasLeft: boolean): void => {
      unsubscribe();
      removeEventListener('blur', onBlur);
      resolve(hasLeft);
    };
    const onBlur = (): void => end(true);
    const unsubscribe = held.subscribe((state) => state?.paused && end(false));
    addEventListener('blur', onBlur);
  });
}

/** `start` is a window in place of the routine's own, or `focus` for the next one that the person goes to. */
export async function run(name: string, values: Record<string, string>, start?: WindowRef | 'focus'): Promise<boolean> {
  dismissError();
  if (start === 'focus') {
    ownRun.set({ name, phase: 'focus' });
    if (await untilPersonLeaves()) return run(name, values);
    ownRun.set(undefined);
    return false;
  }
  seenRun.set(undefined);
  ownRun.set({ name, phase: 'sent' });
  let routine: Routine | undefined;
  try {
    // It is sent whole, so that a step's number means the same here, whatever becomes of the file.
    routine = { ...(await call('routine', { name })).routine, name };
    ownRun.set({ name, phase: 'sent', routine });
    const reply = await call('act', { routine, with: values, hwnd: start?.hwnd }, { asAgent: true, window: start });
    ownRun.set({ name, phase: 'ended', routine, reply });
    return true;
  } catch (cause) {
    ownRun.set({ name, phase: 'ended', routine, error: toApiError(cause) });
    return false;
  }
}
