import { cancelledError } from '../protocol/errors.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];
/** What a shell gives for a command that Ctrl+C ended. */
const INTERRUPTED_STATUS = 130;

/** The first Ctrl+C aborts `signal`, so that `work` can still say how far it got. A second ends the process. */
export async function interruptible<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const stopListening = (): void => {
    for (const name of SIGNALS) process.off(name, interrupt);
  };
  const interrupt = (): void => {
    stopListening();
    controller.abort(cancelledError('the command was interrupted'));
  };
  for (const name of SIGNALS) process.on(name, interrupt);
  try {
    return await work(controller.signal);
  } finally {
    stopListening();
    if (controller.signal.aborted && process.exitCode) process.exitCode = INTERRUPTED_STATUS;
  }
}
