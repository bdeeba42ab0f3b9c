/** Why batches cannot be saved, in words for a person. */
import type { TraceEntry } from '../../../../src/protocol/operations/trace.js';
import type { ApiError } from '../../server/api.js';

const AGAIN = 'Leave its batch out, or ask the agent to do it again by the label of its target.';

export function refusalInWords({ message, remediation, body }: ApiError, batches: TraceEntry[]): string {
  const field = String(body?.field);
  if (field === 'last') return 'The last batch stopped before its end. Take in the one that finished the work too.';
  const [, index, name] = /^steps\[(\d+)]\.(.*)/.exec(field) ?? [];
  // The server counts only the steps that were done.
  const done = batches
    .flatMap(({ steps = [] }) => steps)
    .filter(({ outcome }) => !['failed', 'skipped'].includes(outcome));
  const step = done[Number(index)];
  if (!step) return `${message} ${remediation ?? ''}`;
  const isPoint = /^(to_|d)?[xy]$/.test(name ?? '');
  const why = isPoint ? 'it aims at a point, which another window size would move' : message.split(`${name}: `).at(-1);
  return `Step ${Number(index) + 1} (${step.do} ${step.target}) cannot be saved: ${why}. ${AGAIN}`;
}
