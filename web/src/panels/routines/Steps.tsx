import { piecesOf } from '../../../../src/agent/routines/blanks.js';
import type { AnyStep } from '../../../../src/protocol/routine.js';
import { Icon } from '../../ui/Icon.js';
import { stepInWords } from './step-words.js';

export function Blank({ name }: { name: string }) {
  return <bdi class="badge accent blank">{name}</bdi>;
}

function WithBlanks({ text }: { text: string }) {
  return <>{piecesOf(text).map((piece) => (typeof piece === 'string' ? piece : <Blank name={piece.blank} />))}</>;
}

export function StepWords({ step }: { step: AnyStep }) {
  return <WithBlanks text={stepInWords(step)} />;
}

export function Steps({ steps }: { steps: AnyStep[] }) {
  return (
    <ol class="routine-steps" aria-label="Steps">
      {steps.map((step) => (
        <li>
          <StepWords step={step} />
        </li>
      ))}
    </ol>
  );
}

export function StartWindow({ title }: { title: string | undefined }) {
  if (title === undefined) return null;
  return (
    <p class="hint window">
      <Icon name="windows" />
      <bdi>
        <WithBlanks text={title} />
      </bdi>
    </p>
  );
}
