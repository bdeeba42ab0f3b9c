/** The newest audit entries, and the clicks among them. Both are bounded, however long the page stays open. */
import type { AuditEntry } from '../../../src/protocol/operations/access.js';
import type { Point } from '../geometry.js';
import { Store } from '../store.js';

export type { AuditEntry };

export const MOST_ENTRIES = 200;
const MOST_CLICKS = 12;
/** As long as the mark takes to fade. */
const CLICK_MS = 3000;

/** The person's live input, a line for each key of which would push the agent's out of the feed. */
const LIVE_INPUT = /^(type|hotkey|key(Down|Up)|button(Down|Up)|click|drag|scroll)$/;
/** The command line has the same token as a local agent, but these are not an agent's tools. */
const OWNERS_ACTIONS = /^(pause|resume|shutdown|createKey|revokeKey|mcpConfig)$/;

/** The newest first. */
export const entries = new Store<AuditEntry[]>([]);
export const clicks = new Store<{ id: string; caller: string; at: Point }[]>([]);

export function callerOf({ caller, takeover, action }: AuditEntry): string {
  if (takeover) return 'You';
  if (caller === 'session') return OWNERS_ACTIONS.test(action) ? 'Local client' : 'Local agent';
  if (caller === 'unknown') return 'Unknown caller';
  return caller === 'server' ? 'Server' : caller;
}

export function isLiveInput({ takeover, outcome, action }: AuditEntry): boolean {
  return takeover === true && outcome === 'ok' && LIVE_INPUT.test(action);
}

function withEntry(list: AuditEntry[], entry: AuditEntry): AuditEntry[] {
  if (entry.action === 'mcpConfig' && entry.takeover) return list;
  const continues = isLiveInput(entry) && list[0] !== undefined && isLiveInput(list[0]);
  return [entry, ...list.slice(continues ? 1 : 0, MOST_ENTRIES - 1)];
}

function showClicks(entry: AuditEntry): void {
  if (entry.takeover || entry.action === 'move' || !entry.points) return;
  const caller = callerOf(entry);
  const added = entry.points.map(([x = 0, y = 0], index) => ({ id: `${entry.seq}.${index}`, caller, at: { x, y } }));
  clicks.set([...clicks.value, ...added].slice(-MOST_CLICKS));
  setTimeout(() => clicks.set(clicks.value.filter((click) => !added.includes(click))), CLICK_MS);
}

/** `past` has the oldest first. */
export function startActivity(past: AuditEntry[]): void {
  entries.set(past.reduce(withEntry, []));
}

export function addActivity(entry: AuditEntry): void {
  entries.set(withEntry(entries.value, entry));
  showClicks(entry);
}
