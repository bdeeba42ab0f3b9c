/** Who drives: the agent, the person, or nobody. */
import { attempt, dismissError, inform, report, withdrawError } from '../notices.js';
import { ApiError, call, toApiError } from '../server/api.js';
import { connection, type HeldState, held, refreshWindows } from '../server/state.js';
import { Store } from '../store.js';
import { ignore, pause } from '../timing.js';
import { dropInput, inControl, releaseHeld } from './queue.js';

const PAUSE_REPORT_MS = 5000;
const STOP_MS = { late: 1000, attempt: 5000, retry: 500 };
const SILENT = new ApiError(
  'CANCELLED',
  'The server fell silent, so some of your input may be missing.',
  'Check the picture before you go on.',
);

/** Set from a press of Stop until the server says that it has paused. */
export const stopping = new Store<'asked' | 'late' | undefined>(undefined);

/** The pause that gave this page control. A later one is somebody else's word. */
let ownPause: number | undefined;
let resuming: Promise<unknown> | undefined;

function endControl(): void {
  inControl.set(false);
  dropInput();
}

/** False if the server could not be asked. */
async function askToPause(): Promise<boolean> {
  try {
    await call('pause', {}, { signal: AbortSignal.timeout(STOP_MS.attempt) });
    return true;
  } catch (error) {
    const { code } = toApiError(error);
    if (code === 'SERVER_UNREACHABLE' || code === 'UNAUTHORIZED') return false;
    report(error);
    return true;
  }
}

async function pauseOnceAnswered(): Promise<void> {
  while (!(await askToPause())) {
    stopping.set('late');
    await pause(STOP_MS.retry, new AbortController().signal);
  }
}

export async function stop(): Promise<void> {
  endControl();
  if (stopping.value) return;
  stopping.set('asked');
  const timer = setTimeout(() => stopping.set('late'), STOP_MS.late);
  // A resume that is still under way could be the later to arrive.
  await Promise.all([pauseOnceAnswered(), resuming?.then(pauseOnceAnswered)]);
  clearTimeout(timer);
  stopping.set(undefined);
}

/** The only way that the page resumes the agent, and only a button calls it. */
export async function resume(): Promise<void> {
  endControl();
  dismissError();
  resuming = attempt(call('resume', {}, { signal: AbortSignal.timeout(STOP_MS.attempt) }));
  await resuming;
  resuming = undefined;
}

function isOwnPause(state: HeldState | undefined): boolean {
  return state?.paused === true && state.pause_count === ownPause;
}

async function pauseReported(count: number): Promise<void> {
  const hasCome = (): boolean => (held.value?.pause_count ?? 0) >= count;
  if (hasCome()) return;
  const heard = new AbortController();
  const unsubscribe = held.subscribe(() => hasCome() && heard.abort());
  await pause(PAUSE_REPORT_MS, heard.signal);
  unsubscribe();
}

export async function takeControl(): Promise<void> {
  dismissError();
  const paused = await attempt(call('pause', {}));
  if (!paused) return;
  // Whether the page is on the desktop that it shows decides how input is sent.
  await refreshWindows().catch(ignore);
  await pauseReported(paused.pause_count);
  ownPause = paused.pause_count;
  inControl.set(isOwnPause(held.value) && !stopping.value);
}

function onState(state: HeldState | undefined): void {
  if (!state?.failsafe_tripped) withdrawError('FAILSAFE');
  if (!inControl.value || isOwnPause(state)) return;
  endControl();
  inform(`You no longer have control: someone ${state?.paused ? 'stopped input or took over' : 'resumed the agent'}.`);
}

export function releaseOnInterruption(): void {
  held.subscribe(onState);
  connection.subscribe((state) => {
    if (state === 'lost' || state === 'locked') endControl();
    if (state === 'silent' && inControl.value) {
      dropInput();
      report(SILENT);
    }
  });
  // A page without the focus would never hear the key come up.
  addEventListener('blur', releaseHeld);
  addEventListener('pagehide', endControl);
  document.addEventListener('visibilitychange', releaseHeld);
}
