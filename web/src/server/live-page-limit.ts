/**
 * A browser opens six connections to a host at most, and a live page keeps two, or three while it holds a key.
 * With a third live page, Stop would wait for a connection for ever.
 */
const LOCKS = ['live-1', 'live-2'];

/** Waits for a free lock, and keeps it until `signal` aborts. Browsers have locks only on localhost and HTTPS. */
export async function acquireLiveLock(signal: AbortSignal): Promise<void> {
  if (!navigator.locks) return;
  const aborted = new Promise((resolve) => signal.addEventListener('abort', resolve));
  let hasLock = false;
  await new Promise<void>((resolve) => {
    const hold = async (): Promise<void> => {
      if (hasLock) return;
      hasLock = true;
      resolve();
      await aborted;
    };
    for (const name of LOCKS) navigator.locks.request(name, { signal }, hold).catch(() => resolve());
  });
}
