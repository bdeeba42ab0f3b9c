import type { TraceEntry } from '../../../../src/protocol/operations/trace.js';
import { clockTime } from '../../ui/format.js';
import { changeSaving } from './saving.js';

/** How many are offered on each side of those that are ticked. */
const NEIGHBOURS = 2;

/** `batches` has the oldest first. */
export function Batches({ batches, seqs }: { batches: TraceEntry[]; seqs: number[] }) {
  const isTicked = ({ seq }: TraceEntry): boolean => seqs.includes(seq);
  const [first, last] = [batches.findIndex(isTicked), batches.findLastIndex(isTicked)];
  const shown = batches.slice(Math.max(0, first - NEIGHBOURS), last + 1 + NEIGHBOURS);
  if (shown.length < 2) return null;
  const toggle = ({ seq }: TraceEntry): void =>
    changeSaving({ seqs: seqs.includes(seq) ? seqs.filter((each) => each !== seq) : [...seqs, seq] });
  return (
    <fieldset class="stack tight">
      <legend>Batches to take in</legend>
      {shown.map((entry) => (
        <label key={entry.seq} class="tick">
          <input
            type="checkbox"
            checked={isTicked(entry)}
            disabled={isTicked(entry) && first === last}
            onChange={() => toggle(entry)}
          />
          <span>
            <span class="clamped">{entry.steps?.map((step) => `${step.do} ${step.target}`).join('; ')}</span>
            <span class="hint">
              {clockTime(entry.time)} · <bdi>{entry.who}</bdi>
              {entry.outcome !== 'ok' && ' · stopped before its end'}
            </span>
          </span>
        </label>
      ))}
    </fieldset>
  );
}
