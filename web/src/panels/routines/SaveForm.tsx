import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { attempt, inform } from '../../notices.js';
import { entries } from '../../server/activity.js';
import { call } from '../../server/api.js';
import { useStore } from '../../store.js';
import { Confirm } from '../../ui/Confirm.js';
import { Batches } from './Batches.js';
import { Blanks } from './Blanks.js';
import { refusalInWords } from './refusal.js';
import { StartWindow, Steps } from './Steps.js';
import { changeSaving, type Saving, saving } from './saving.js';
import { usePreview } from './use-preview.js';
import { namingProblem, valuesOf, withBlanks } from './values.js';

const TYPING_REST_MS = 500;
const FORGOTTEN = 'The server no longer remembers these steps. Have the agent do them again.';

/** What would be saved, or why nothing can be. */
function useDraft({ seqs, blankNames }: Saving) {
  const batches = useStore(entries)
    .filter(({ batch }) => batch !== undefined)
    .toReversed();
  const chosen = batches.filter(({ seq }) => seqs.includes(seq));
  const isKnown = chosen.length === seqs.length;
  const asRun = usePreview(isKnown ? { batches: chosen.map(({ batch }) => batch as number) } : undefined, 0);
  const { routine, blanks = [] } = asRun.reply ?? {};
  const values = routine ? valuesOf(routine, blanks) : [];
  const naming = namingProblem(values, blankNames, blanks);
  const fields = routine && !naming ? withBlanks(routine, values, blankNames) : undefined;
  const hasTicks = values.some(({ id }) => blankNames[id] !== undefined);
  const blanked = usePreview(hasTicks ? fields : undefined, TYPING_REST_MS);
  const refusal = asRun.error && refusalInWords(asRun.error, chosen);
  return {
    batches: isKnown ? batches : [],
    routine,
    values,
    shown: blanked.reply?.routine ?? routine,
    problem: isKnown ? (refusal ?? naming ?? blanked.error?.message) : FORGOTTEN,
    fields: asRun.isCurrent ? fields : undefined,
  };
}

function Naming({ name, description }: Saving) {
  return (
    <>
      <label class="field">
        Name
        <input
          placeholder="Such as enter-order"
          maxLength={60}
          required
          value={name}
          onInput={(event) => changeSaving({ name: event.currentTarget.value })}
        />
      </label>
      <label class="field">
        Description
        <input
          placeholder="What it does, for you and for agents"
          maxLength={500}
          value={description}
          onInput={(event) => changeSaving({ description: event.currentTarget.value })}
        />
      </label>
    </>
  );
}

function close(): void {
  saving.set(undefined);
  document.getElementById('tab-Routines')?.focus();
}

export function SaveForm({ state }: { state: Saving }) {
  const { batches, routine, values, shown, problem, fields } = useDraft(state);
  const [takenName, setTakenName] = useState<string>();
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => {
    // The button that opened the form has gone with its panel.
    if (document.activeElement === document.body) heading.current?.focus();
  }, []);
  const name = state.name.trim();
  const request = { ...fields, name, description: state.description.trim() || undefined };
  const save = async (): Promise<void> => {
    if (!(await attempt(call('saveRoutine', request)))) return;
    inform(`Saved the routine “${name}”.`);
    close();
  };
  const submit = async (event: Event): Promise<void> => {
    event.preventDefault();
    const preview = await attempt(call('saveRoutine', { ...request, preview: true }));
    if (preview?.replaced) setTakenName(name);
    else if (preview) await save();
  };
  return (
    <form class="stack routines" aria-label="Save as routine" onSubmit={submit}>
      <h2 ref={heading} tabIndex={-1}>
        Save as routine
      </h2>
      <Batches batches={batches} seqs={state.seqs} />
      {shown && (
        <div class="inset">
          <StartWindow title={shown.title} />
          <Steps steps={shown.steps} />
        </div>
      )}
      {routine && <Blanks routine={routine} values={values} names={state.blankNames} />}
      {problem && (
        <p class="problem" role="status">
          {problem}
        </p>
      )}
      <Naming {...state} />
      <div class="line">
        <button type="button" class="end" onClick={close}>
          Cancel
        </button>
        <button type="submit" class="accent" disabled={!fields}>
          Save
        </button>
      </div>
      {takenName === name && fields && (
        <Confirm title={`Replace ${name}?`} verb="Replace" onConfirm={save} onClose={() => setTakenName(undefined)}>
          A routine has this name already. Its file is kept as {name}.json.previous.
        </Confirm>
      )}
    </form>
  );
}
