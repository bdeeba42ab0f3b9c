import type { Supervisor } from '../../input/supervisor.js';
import { ignore, sleep, withDeadline } from '../../util/async.js';
import type { AuditLog } from './log.js';

/** Shows a reader that the connection is alive. */
const QUIET_MS = 15_000;
/** Longer than a tap, so that typing does not cost two events a key. */
const GATHER_MS = 50;
const PAGE = 100;

/**
 * Server-sent events. Nothing is queued for a slow reader: it is given the entries after the last that it got, and
 * the state as it is by then.
 */
export async function* eventStream(
  { audit, supervisor }: { audit: AuditLog; supervisor: Supervisor },
  after: number,
  signal: AbortSignal,
): AsyncGenerator<string> {
  let seq = after;
  let shown = '';
  let wake: () => void = ignore;
  const onNews = (): void => wake();
  audit.on('entry', onNews);
  supervisor.on('change', onNews);
  signal.addEventListener('abort', onNews);
  try {
    while (!signal.aborted) {
      const news = new Promise<void>((resolve) => {
        wake = resolve;
      });
      const state = supervisor.state();
      const comparable = JSON.stringify({ ...state, idle_seconds: 0 });
      if (comparable !== shown) yield `event: state\ndata: ${JSON.stringify(state)}\n\n`;
      shown = comparable;
      for (const entry of await audit.read(seq, PAGE)) {
        yield `event: audit\nid: ${entry.seq}\ndata: ${JSON.stringify(entry)}\n\n`;
        seq = entry.seq;
      }
      if (seq < audit.lastSeq) continue;
      const isQuiet = await withDeadline(news, QUIET_MS, () => new Error('quiet')).catch(() => true);
      if (isQuiet) yield ': still here\n\n';
      else await sleep(GATHER_MS);
    }
  } finally {
    audit.off('entry', onNews);
    supervisor.off('change', onNews);
  }
}
