import type { ErrorCode } from '../../../../src/protocol/errors.js';
import type { ApiError, ReplyOf } from '../../server/api.js';
import { CopyBlock } from '../../ui/CopyBlock.js';
import { count } from '../../ui/format.js';
import { type OwnRun, ownRun } from './runs.js';
import { StepWords } from './Steps.js';

/** For the codes whose own message speaks of refs, handles or "the person". */
const PLAIN: Partial<Record<ErrorCode, string>> = {
  AMBIGUOUS_TARGET: 'Several windows or controls fit the name that it has for one.',
  CANCELLED: 'It was stopped.',
  FOCUS_MISMATCH: 'Another window took the focus.',
  PAUSED: 'Agents were paused.',
  PERSON_ACTIVE: 'It gave way to you, as you used the mouse or keyboard.',
  PRIVATE_WINDOW: 'A private window, such as this page, was in its way.',
  STALE_TARGET: 'What it aimed at had moved or gone.',
  TARGET_NOT_FOUND: 'What it looked for was not in the window, or could not be used.',
};

function Reason({ error: { code, message, body } }: { error: ApiError }) {
  if (!body) return <p>{message} See in the Activity panel how far it got, before you run it again.</p>;
  const plain = PLAIN[code];
  // The page's usual words for a window that is not there are about one that the person chose.
  const own = code === 'WINDOW_NOT_FOUND' ? body.error : message.replace(/^with\./, '');
  return (
    <>
      <p>{plain ?? own}</p>
      {(plain || body.remediation) && (
        <details class="hint">
          <summary>What an agent would be told</summary>
          {body.error} {body.remediation}
        </details>
      )}
    </>
  );
}

function headlineOf({ reply, error }: OwnRun, stoppedAt: number, total: number): string {
  if (reply) return 'ran to its end';
  if (stoppedAt >= 0) return `stopped at step ${stoppedAt + 1} of ${total}`;
  // Only a batch that has hung, or lost its server, ends without saying how far it got.
  const mayHaveBegun = !error?.body || ['CANCELLED', 'OPERATION_TIMEOUT', 'INTERNAL'].includes(error.code);
  return mayHaveBegun ? 'was cut off' : 'did not start';
}

function dismiss(): void {
  ownRun.set(undefined);
  document.getElementById('tab-Routines')?.focus();
}

export function Result({ own }: { own: OwnRun }) {
  const { name, routine, reply, error } = own;
  const { steps = [], outputs = {} } = (reply ?? error?.body ?? {}) as Partial<ReplyOf<'act'>>;
  const stoppedAt = steps.findIndex(({ outcome }) => outcome === 'failed');
  const step = routine?.steps[stoppedAt];
  return (
    <>
      <strong>
        “<bdi>{name}</bdi>” {headlineOf(own, stoppedAt, steps.length)}
      </strong>
      {step && (
        <p>
          <StepWords step={step} />
        </p>
      )}
      {error && <Reason error={error} />}
      {step && (
        <p class="hint">
          {stoppedAt > 0 && `The ${count(stoppedAt, 'step')} before it ${stoppedAt === 1 ? 'was' : 'were'} done. `}
          Look at the window first, as another run begins at step 1.
        </p>
      )}
      {reply?.form === 'kept' && <p class="hint">The form still holds the values. See that the program took them.</p>}
      {Object.entries(outputs).map(([label, text]) => (
        <CopyBlock key={label} label={label} text={text} wraps />
      ))}
      {/* Not where Stop was, as the press that is meant for that can itself end the run. */}
      <button type="button" class="small end" onClick={dismiss}>
        Dismiss
      </button>
    </>
  );
}
