/** Who drives: the agent, the person, or nobody. */
import { notice, report } from '../notices.js';
import { call } from '../server/api.js';
import { connection, held, refreshWindows } from '../server/state.js';
import { ignore, pause } from '../timing.js';
import { dropInput, inControl, releaseHeld } from './queue.js';

const PAUSE_REPORT_MS = 5000;

function endControl(): void {
  inControl.set(false);
  dropInput();
}

export async function stop(): Promise<void> {
  endControl();
  await call('pause', {}).catch(report);
}

/** The only way that the page resumes the agent, and only a button calls it. */
export async function resume(): Promise<void> {
  endControl();
  notice.set(undefined);
  await call('resume', {}).catch(report);
}

/** Control ends when the event stream tells of a resume, and it tells of none after a pause too short for it to show. */
async function pauseReported(): Promise<void> {
  if (held.value?.paused) return;
  const heard = new AbortController();
  const unsubscribe = held.subscribe((state) => state?.paused && heard.abort());
  await pause(PAUSE_REPORT_MS, heard.signal);
  unsubscribe();
}

export async function takeControl(): Promise<void> {
  try {
    await call('pause', {});
    // Whether the page is on the desktop that it shows decides how input is sent.
    await refreshWindows().catch(ignore);
    await pauseReported();
    const { paused } = await call('held', {});
    inControl.set(paused && held.value?.paused === true);
  } catch (error) {
    report(error);
  }
}

export function releaseOnInterruption(): void {
  held.subscribe((state) => inControl.value && !state?.paused && endControl());
  connection.subscribe((state) => (state === 'lost' || state === 'locked') && endControl());
  // A page without the focus would never hear the key come up.
  addEventListener('blur', releaseHeld);
  addEventListener('pagehide', endControl);
  document.addEventListener('visibilitychange', releaseHeld);
}
