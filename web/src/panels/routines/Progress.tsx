import type { TraceEntry } from '../../../../src/protocol/operations/trace.js';
import { StopButton } from '../../ui/PauseButtons.js';
import type { OwnRun } from './runs.js';
import { StepWords } from './Steps.js';

function Heading({ verb, name }: { verb: string; name: string | undefined }) {
  return (
    <div class="line">
      <strong class="grow">
        {verb} “<bdi>{name}</bdi>”
      </strong>
      <StopButton size="small" />
    </div>
  );
}

function StepNow({ entry: { steps = [] }, own }: { entry: TraceEntry; own?: OwnRun }) {
  const index = Math.max(
    0,
    steps.findLastIndex(({ outcome }) => outcome !== 'skipped'),
  );
  const [step, written] = [steps[index], own?.routine?.steps[index]];
  const done = step?.outcome === 'running' ? index : index + 1;
  return (
    <>
      <progress aria-label="Steps done" max={steps.length} value={done} />
      <p class="clamped">
        Step {index + 1} of {steps.length}: {written ? <StepWords step={written} /> : `${step?.do} ${step?.target}`}
      </p>
    </>
  );
}

export function OwnProgress({ own, entry }: { own: OwnRun; entry: TraceEntry | undefined }) {
  const isReady = own.phase === 'focus';
  const waiting = isReady ? 'Click in the window that it should work in, and it starts.' : 'Waiting for its turn…';
  return (
    <>
      <Heading verb={isReady ? 'Ready to run' : 'Running'} name={own.name} />
      {entry && !isReady ? <StepNow entry={entry} own={own} /> : <p>{waiting}</p>}
    </>
  );
}

export function OthersProgress({ entry, isOver }: { entry: TraceEntry; isOver: boolean }) {
  return (
    <>
      <Heading verb={isOver ? 'Just ran' : 'Running'} name={entry.routine} />
      <StepNow entry={entry} />
      <p class="hint">
        Started by <bdi>{entry.who}</bdi>. Stop also keeps it from starting another.
      </p>
    </>
  );
}
