/** Gives a request's entry in the trace what the audit log leaves out. */
import type { Backend } from '../../platform/types.js';
import type { AuditEntry } from '../../protocol/operations/access.js';
import type { SeenWindow } from '../../protocol/operations/agent.js';
import type { TraceEntry } from '../../protocol/operations/trace.js';
import { ignore, withDeadline } from '../../util/async.js';
import { routineOf } from '../audit/detail.js';
import type { RequestEnd } from '../audit/request-end.js';
import type { TraceLog } from './log.js';
import { describeRecording, stepsSoFar } from './steps.js';
import { inWords, isLiveInput, shortMessage, shortName, whileRunning } from './words.js';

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
  return title ? { window: shortName(title) } : {};
}

/** What is known at once. */
function endingOf(end: RequestEnd): Partial<TraceEntry> {
  // What the person is told may name a window that is hidden from agents.
  const error = end.takeover ? undefined : (end.error ?? end.trace.failure);
  const steps = stepsSoFar(end);
  const isPartDone = error && end.recorder?.steps.some(({ hasActed }) => hasActed);
  return {
    ...(steps && end.recorder && { steps }),
    ...(error && error.code !== 'CANCELLED' && { reason: shortMessage(error.message) }),
    ...(end.recorder?.batch !== undefined && { batch: end.recorder.batch }),
    ...(isPartDone && { what: 'ran some of its steps' }),
  };
}

export function annotate(log: TraceLog, entry: AuditEntry, end: RequestEnd, backend: Backend): void {
  if (isLiveInput(entry)) return;
  const recording = end.recorder?.finish();
  log.annotate(entry.seq, Promise.resolve(endingOf(end)));
  log.annotate(entry.seq, windowOf(end, entry, backend));
  if (recording)
    log.annotate(
      entry.seq,
      recording.then((whole) => describeRecording(end, whole)),
    );
}

export function runningEntry(request: RequestEnd): TraceEntry {
  const { caller, operation } = request;
  const time = new Date().toISOString();
  const entry = { seq: 0, time, caller: caller.name, action: operation?.name ?? '', ...routineOf(request) };
  const steps = stepsSoFar(request, { outcome: 'running', result: 'Running…' });
  return { ...inWords({ ...entry, outcome: 'ok' }), what: whileRunning(entry.action), steps };
}
