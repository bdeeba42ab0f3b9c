/** Gives a request's entry in the trace what the audit log leaves out. */
import type { Backend } from '../../platform/types.js';
import type { AuditEntry } from '../../protocol/operations/access.js';
import type { SeenWindow } from '../../protocol/operations/agent.js';
import type { TraceEntry } from '../../protocol/operations/trace.js';
import { ignore, withDeadline } from '../../util/async.js';
import type { RequestEnd } from '../audit/request-end.js';
import type { TraceLog } from './log.js';
import { describeRecording } from './steps.js';
import { isLiveInput, shorten } from './words.js';

const TITLE_MS = 2000;

/** `backend` is the agents' own, so a private window has no title. */
export async function titleOf({ windows }: Backend, hwnd: number): Promise<string | undefined> {
  const asking = windows && withDeadline(windows.get(hwnd), TITLE_MS, () => new Error('no title'));
  return (await asking?.catch(ignore))?.title;
}

async function windowOf(end: RequestEnd, entry: AuditEntry, backend: Backend): Promise<Partial<TraceEntry>> {
  const looked = end.operation?.name === 'look' ? (end.result as { window: SeenWindow | null })?.window : undefined;
  // A batch's steps each name their own window.
  const hwnd = end.operation?.name === 'act' ? undefined : entry.hwnd;
  const title = looked?.title ?? (await (end.titleBefore ?? (hwnd === undefined ? undefined : titleOf(backend, hwnd))));
  return title ? { window: shorten(title) } : {};
}

export function annotate(log: TraceLog, entry: AuditEntry, end: RequestEnd, backend: Backend): void {
  if (isLiveInput(entry)) return;
  const { recorder, takeover } = end;
  // What the person is told may name a window that is hidden from agents.
  const error = takeover ? undefined : (end.error ?? end.trace.failure);
  if (error) log.annotate(entry.seq, Promise.resolve({ reason: shorten(error.message, 400) }));
  log.annotate(entry.seq, windowOf(end, entry, backend));
  if (recorder)
    log.annotate(
      entry.seq,
      recorder.finish().then((recording) => describeRecording(end, recording, entry.outcome === 'refused')),
    );
}
