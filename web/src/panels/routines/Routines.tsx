import { useRef, useState } from 'preact/hooks';
import type { RoutineSummary } from '../../../../src/protocol/operations/routines.js';
import { attempt } from '../../notices.js';
import { call } from '../../server/api.js';
import { useStore } from '../../store.js';
import { Confirm } from '../../ui/Confirm.js';
import { Empty } from '../../ui/Empty.js';
import { count } from '../../ui/format.js';
import { Failure } from '../../ui/Note.js';
import { useReply } from '../../ui/use-reply.js';
import { openPanel } from '../open-panel.js';
import { RunForm } from './RunForm.js';
import { RunStatus } from './RunStatus.js';
import { SaveForm } from './SaveForm.js';
import { Blank, StartWindow } from './Steps.js';
import { saving } from './saving.js';

function RoutineRow({ summary, onRemove }: { summary: RoutineSummary; onRemove(): void }) {
  const { name, description, title, blanks, steps, error } = summary;
  const [isAsking, setAsking] = useState(false);
  const [isOpen, setOpen] = useState(false);
  const opener = useRef<HTMLButtonElement>(null);
  const close = (): void => {
    setOpen(false);
    opener.current?.focus();
  };
  return (
    <li>
      <div class="line">
        <bdi class="name" title={name}>
          {name}
        </bdi>
        <span class="badge" data-tone={error ? 'danger' : 'idle'}>
          {error ? 'Broken' : count(steps, 'step')}
        </span>
      </div>
      {error && <p class="problem">{error}</p>}
      {description && <p dir="auto">{description}</p>}
      <StartWindow title={title} />
      {blanks.length > 0 && (
        <p class="row hint">
          Blanks:
          {blanks.map((blank) => (
            <Blank key={blank} name={blank} />
          ))}
        </p>
      )}
      <div class="row buttons">
        {!error && (
          <button ref={opener} type="button" class="small" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            Run…
          </button>
        )}
        <button type="button" class="small quiet risky end" onClick={() => setAsking(true)}>
          Remove…
        </button>
      </div>
      {isAsking && (
        <Confirm title={`Remove ${name}?`} verb="Remove" onConfirm={onRemove} onClose={() => setAsking(false)}>
          Its file is deleted, and cannot be brought back.
        </Confirm>
      )}
      {isOpen && !error && <RunForm summary={summary} onClose={close} onDone={() => setOpen(false)} />}
    </li>
  );
}

function RoutineList() {
  const { reply, error, refresh } = useReply('routines');
  const remove = async (name: string): Promise<void> => {
    await attempt(call('removeRoutine', { name }));
    await refresh();
  };
  if (!reply) return <Failure error={error} />;
  if (reply.routines.length === 0) {
    return (
      <Empty icon="routines" title="No routine has been saved">
        A routine repeats an agent's steps with other values, and needs no model. Have an agent do the chore once, then
        press Save as routine in the Activity panel.
        <button type="button" class="next" onClick={() => openPanel.set('Activity')}>
          Open Activity
        </button>
      </Empty>
    );
  }
  return (
    <>
      <h2>Saved routines</h2>
      <ul class="list routines" aria-label="Routines">
        {reply.routines.map((summary) => (
          <RoutineRow key={summary.name} summary={summary} onRemove={() => remove(summary.name)} />
        ))}
      </ul>
    </>
  );
}

export function Routines() {
  const state = useStore(saving);
  return (
    <>
      <RunStatus />
      {state ? <SaveForm state={state} /> : <RoutineList />}
    </>
  );
}
