import type { TargetedInputEvent } from 'preact';
import { useEffect, useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { blanksIn } from '../../../../src/agent/routines/blanks.js';
import type { RoutineSummary } from '../../../../src/protocol/operations/routines.js';
import type { Routine } from '../../../../src/protocol/routine.js';
import { report } from '../../notices.js';
import { call } from '../../server/api.js';
import {
  connection,
  findWindow,
  held,
  isOwnWindow,
  keyOf,
  sharesDesktop,
  type WindowRef,
  windows,
} from '../../server/state.js';
import { useKept, useStore } from '../../store.js';
import { count } from '../../ui/format.js';
import { Icon } from '../../ui/Icon.js';
import { ResumeButton } from '../../ui/PauseButtons.js';
import { WindowOptions } from '../../ui/WindowOptions.js';
import { ownRun, run, seenRun } from './runs.js';
import { Steps } from './Steps.js';

/** A routine does not say which blank was a password field's, but such a blank is named after its field. */
const SECRET_NAME = /pass(word|code|phrase)|\bpin\b/i;

/** Whether it would begin in whichever window has the focus, which may be this page. */
function takesFocusedWindow({ title, steps }: Routine): boolean {
  const first = steps.find((step) => step.do !== 'copy');
  return title === undefined && !!first && !['launch', 'focus'].includes(first.do) && first.condition !== 'window';
}

function isTick(blank: string, { steps }: Routine): boolean {
  return steps.some((step) => blanksIn(step.checked).includes(blank));
}

interface BlankProps {
  blank: string;
  routine: Routine;
  value: string;
  onChange(value: string): void;
}

function BlankField({ blank, routine, value, onChange }: BlankProps) {
  const id = useId();
  if (isTick(blank, routine)) {
    return (
      <label class="tick">
        <input
          type="checkbox"
          checked={value === 'yes'}
          onChange={(event) => onChange(event.currentTarget.checked ? 'yes' : '')}
        />
        <bdi>{blank}</bdi>
      </label>
    );
  }
  const field = {
    id,
    autocomplete: 'off',
    value,
    onInput: (event: TargetedInputEvent<HTMLInputElement>) => onChange(event.currentTarget.value),
  };
  return (
    <label class="field" for={id}>
      <bdi>{blank}</bdi>
      {SECRET_NAME.test(blank) ? <input type="password" {...field} /> : <input {...field} />}
    </label>
  );
}

interface WindowProps {
  routine: Routine;
  chosen: WindowRef | undefined;
  onChange(window?: WindowRef): void;
}

function WindowField({ routine, chosen, onChange }: WindowProps) {
  const open = useStore(windows);
  const isRequired = takesFocusedWindow(routine);
  if (!open || (!isRequired && routine.title === undefined)) return null;
  return (
    <label class="field">
      Run in
      <select
        required={isRequired}
        value={chosen ? keyOf(chosen) : ''}
        onChange={({ currentTarget: { value } }) => onChange(value ? JSON.parse(value) : undefined)}
      >
        <option value="">{isRequired ? 'Choose a window' : `The window with “${routine.title}” in its title`}</option>
        {chosen && !findWindow(chosen) && <option value={keyOf(chosen)}>Closed window</option>}
        <WindowOptions windows={open.filter((window) => !isOwnWindow(window))} />
      </select>
    </label>
  );
}

/** One at a time: each run holds a connection, of which the browser must keep one free for Stop. */
function useMayRun(): boolean {
  const phase = useStore(ownRun)?.phase ?? 'ended';
  // Another caller that has just run one may be between two rows of a table.
  const isFree = useStore(seenRun)?.isOwn ?? true;
  const isLive = useStore(connection) === 'live';
  return !useStore(held)?.paused && phase === 'ended' && isFree && isLive;
}

interface Props {
  summary: RoutineSummary;
  onClose(): void;
  /** Closes it, and leaves the focus on the result. */
  onDone(): void;
}

function Fields({ summary: { name, blanks }, routine, onClose, onDone }: Props & { routine: Routine }) {
  const [typed, setTyped] = useKept(`values for ${name}`, new Map<string, string>());
  const [chosen, setChosen] = useState<WindowRef>();
  const form = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => form.current?.querySelector<HTMLElement>('input, select, summary')?.focus(), []);
  const values = Object.fromEntries(blanks.map((blank) => [blank, typed.get(blank) ?? '']));
  const submit = async (event: Event): Promise<void> => {
    event.preventDefault();
    const awaitsFocus = takesFocusedWindow(routine) && sharesDesktop();
    if (!(await run(name, values, chosen ?? (awaitsFocus ? 'focus' : undefined)))) return;
    // Nothing is left that a stray press could enter twice.
    setTyped(new Map());
    onDone();
  };
  return (
    <form
      ref={form}
      class="stack tight inset"
      aria-label={`Run ${name}`}
      onSubmit={submit}
      onKeyDown={({ key }) => key === 'Escape' && onClose()}
    >
      {Object.entries(values).map(([blank, value]) => (
        <BlankField
          key={blank}
          blank={blank}
          routine={routine}
          value={value}
          onChange={(now) => setTyped(new Map(typed).set(blank, now))}
        />
      ))}
      <WindowField routine={routine} chosen={chosen} onChange={setChosen} />
      <details>
        <summary class="hint">Its {count(routine.steps.length, 'step')}</summary>
        <Steps steps={routine.steps} />
      </details>
      {useStore(held)?.paused && (
        <div class="note prompt">
          <span>Agents are paused, and so are routines.</span>
          <ResumeButton size="small" />
        </div>
      )}
      <div class="line">
        <button type="button" class="small end" onClick={onClose}>
          Close
        </button>
        <button type="submit" class="small accent" disabled={!useMayRun()}>
          <Icon name="play" />
          Run
        </button>
      </div>
    </form>
  );
}

export function RunForm({ summary, onClose, onDone }: Props) {
  const [routine, setRoutine] = useState<Routine>();
  useEffect(() => {
    call('routine', { name: summary.name }).then(
      (reply) => setRoutine(reply.routine),
      (cause) => {
        report(cause);
        onClose();
      },
    );
  }, [JSON.stringify(summary)]);
  return routine ? <Fields summary={summary} routine={routine} onClose={onClose} onDone={onDone} /> : null;
}
