/** The server's trace, and the newest clicks in it. Both are bounded, however long the page stays open. */
import type { TraceEntry, TraceNews } from '../../../src/protocol/operations/trace.js';
import type { Point } from '../geometry.js';
import { Store } from '../store.js';

const MOST_CLICKS = 12;
/** As long as the mark takes to fade. */
const CLICK_MS = 3000;

/** The newest first. */
export const entries = new Store<TraceEntry[]>([]);
export const clicks = new Store<{ id: string; who: string; at: Point }[]>([]);

function showClicks({ takeover, action, points, seq, who }: TraceEntry): void {
  if (takeover || action === 'move' || !points) return;
  const added = points.map(([x = 0, y = 0], index) => ({ id: `${seq}.${index}`, who, at: { x, y } }));
  clicks.set([...clicks.value, ...added].slice(-MOST_CLICKS));
  setTimeout(() => clicks.set(clicks.value.filter((click) => !added.includes(click))), CLICK_MS);
}

/** The first news of a connection is all that the server keeps. */
export function takeNews(news: TraceNews, isFirst: boolean): void {
  const bySeq = new Map(entries.value.map((entry) => [entry.seq, entry]));
  for (const entry of news.entries) {
    if (!isFirst && !bySeq.has(entry.seq)) showClicks(entry);
    bySeq.set(entry.seq, entry);
  }
  const ended = news.kept.flatMap((seq) => bySeq.get(seq) ?? []).reverse();
  entries.set(news.running ? [news.running, ...ended] : ended);
}
