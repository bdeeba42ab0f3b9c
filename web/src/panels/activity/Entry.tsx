import type { TraceEntry, TraceStep } from '../../../../src/protocol/operations/trace.js';
import { clockTime } from '../../ui/format.js';
import { Icon } from '../../ui/Icon.js';
import { beginSaving } from '../routines/saving.js';
import { Pictures } from './Pictures.js';

const STEP_TONES: Record<TraceStep['outcome'], string> = {
  confirmed: 'good',
  sent: 'idle',
  no_change: 'warning',
  failed: 'danger',
  skipped: 'idle',
  running: 'accent',
};

function toneOf({ outcome, caller, takeover }: TraceEntry): string {
  if (outcome === 'refused') return 'danger';
  if (outcome === 'failed' || caller === 'server') return 'warning';
  return takeover ? 'accent' : 'good';
}

function Window({ title }: { title: string | undefined }) {
  if (!title) return null;
  return (
    <p class="hint window">
      <Icon name="windows" />
      <bdi>{title}</bdi>
    </p>
  );
}

function Changes({ lines = [] }: { lines: string[] | undefined }) {
  return lines.map((line) => <p class="hint">{line}</p>);
}

function Step({ step, time }: { step: TraceStep; time: string }) {
  return (
    <li data-tone={STEP_TONES[step.outcome]}>
      <p>
        <strong>{step.do}</strong> {step.target}
      </p>
      <Window title={step.window} />
      <p class="result">{step.result}</p>
      <Changes lines={step.changes} />
      <Pictures effect={step} title={`${clockTime(time)} · ${step.do} ${step.target}`} />
    </li>
  );
}

export function Entry({ entry }: { entry: TraceEntry }) {
  const { time, who, what, outcome, code, reason, particulars, routine, batch, steps = [], changes = [] } = entry;
  return (
    <li data-tone={toneOf(entry)}>
      <span>
        <strong>
          <bdi>{who}</bdi>
        </strong>{' '}
        {what}
      </span>
      <time dateTime={time} title={new Date(time).toString()}>
        {clockTime(time)}
      </time>
      <div class="details">
        {reason && (
          <p class="result" title={code}>
            {outcome === 'refused' ? 'Refused' : 'Failed'}: {reason}
          </p>
        )}
        {steps.length === 0 && particulars && <p class="hint">{particulars}</p>}
        {steps.length === 0 && <Window title={entry.window} />}
        {steps.length > 0 && routine && (
          <p class="hint">
            routine “<bdi>{routine}</bdi>”
          </p>
        )}
        {steps.length > 0 && (
          <ol class="steps" aria-label="Steps">
            {steps.map((step) => (
              <Step step={step} time={time} />
            ))}
          </ol>
        )}
        {changes.length > 0 && (
          <details>
            <summary class="hint">What changed altogether</summary>
            <Changes lines={changes} />
          </details>
        )}
        <Pictures effect={entry} title={`${clockTime(time)} · ${who} ${what}`} />
        {batch !== undefined && (
          <button type="button" class="small save" onClick={() => beginSaving(entry)}>
            <Icon name="routines" />
            Save as routine
          </button>
        )}
      </div>
    </li>
  );
}
