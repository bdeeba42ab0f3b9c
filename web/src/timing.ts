export function ignore(): undefined {
  return undefined;
}

/** Ends early, and without an error, when `signal` aborts. */
export function pause(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      signal.removeEventListener('abort', end);
      resolve();
    };
    const timer = setTimeout(end, signal.aborted ? 0 : ms);
    signal.addEventListener('abort', end);
  });
}

/** Runs `work` now, and again `ms` after each end, until `signal` aborts. */
export async function repeat(work: () => Promise<unknown>, ms: number, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    await work();
    await pause(ms, signal);
  }
}

/** For `useEffect`: starts `work`, and gives the function that aborts it. */
export function untilCleanUp(work: (signal: AbortSignal) => unknown): () => void {
  const aborter = new AbortController();
  work(aborter.signal);
  return () => aborter.abort();
}

const TICK_MS = 500;

/**
 * Calls `onSilence` once `ms` have passed since the last call of the function that it gives. It counts ticks, so that a
 * browser that was itself held up blames nobody else.
 */
export function watchSilence(ms: number, onSilence: () => void, signal: AbortSignal): () => void {
  let ticks = 0;
  const timer = setInterval(() => ++ticks === Math.ceil(ms / TICK_MS) && onSilence(), TICK_MS);
  signal.addEventListener('abort', () => clearInterval(timer));
  return () => {
    ticks = 0;
  };
}
