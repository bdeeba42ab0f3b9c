import type { EventEmitter } from 'node:events';
import type { Supervisor } from '../../input/supervisor.js';
import { ignore, sleep, withDeadline } from '../../util/async.js';
import type { TraceLog } from '../trace/log.js';
import type { AuditLog } from './log.js';

/** Short, as the web page takes silence for a server that hangs. */
const BEAT_MS = 1000;
/** Longer than a tap, so that typing does not cost two events a key. */
const GATHER_MS = 50;
const PAGE = 100;

/** A log as one reader follows it. Nothing is queued for a slow reader: it is given what it has not yet got. */
interface Feed {
  emitter: EventEmitter;
  event: string;
  isBehind(): boolean;
  read(): Promise<string[]>;
}

export function auditFeed(audit: AuditLog, after: number): Feed {
  let seq = after;
  return {
    emitter: audit,
    event: 'entry',
    isBehind: () => seq < audit.lastSeq,
    async read() {
      const entries = await audit.read(seq, PAGE);
      seq = entries.at(-1)?.seq ?? seq;
      return entries.map((entry) => `event: audit\nid: ${entry.seq}\ndata: ${JSON.stringify(entry)}\n\n`);
    },
  };
}

export function traceFeed(log: TraceLog): Feed {
  let revision = -1;
  return {
    emitter: log,
    event: 'change',
    isBehind: () => revision < log.revision,
    async read() {
      const news = log.since(revision);
      revision = log.revision;
      return [`event: trace\ndata: ${JSON.stringify(news)}\n\n`];
    },
  };
}

/** Server-sent events: those of the feed, and the state as it is by then. */
export async function* eventStream(feed: Feed, supervisor: Supervisor, signal: AbortSignal): AsyncGenerator<string> {
  let shown = '';
  let beatAt = performance.now();
  let wake: () => void = ignore;
  const onNews = (): void => wake();
  feed.emitter.on(feed.event, onNews);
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
      if (feed.isBehind()) yield* await feed.read();
      if (feed.isBehind()) continue;
      // By the clock, as news may come all the time and give nothing to write.
      if (performance.now() - beatAt >= BEAT_MS) {
        yield ': still here\n\n';
        beatAt = performance.now();
      }
      await withDeadline(news, BEAT_MS, () => new Error('quiet')).catch(ignore);
      await sleep(GATHER_MS);
    }
  } finally {
    feed.emitter.off(feed.event, onNews);
    supervisor.off('change', onNews);
  }
}
