import type { Routine } from '../../../../src/protocol/routine.js';
import { changeSaving } from './saving.js';
import type { BlankNames, Value } from './values.js';

export function Blanks({ routine, values, names }: { routine: Routine; values: Value[]; names: BlankNames }) {
  if (values.length === 0) return null;
  const setName = ({ id }: Value, name: string | undefined): void =>
    changeSaving({ blankNames: { ...names, [id]: name } });
  const shownOf = ({ stepIndex, text }: Value): string => {
    if (routine.steps[stepIndex]?.do !== 'check') return text;
    return text === 'false' ? 'Not ticked' : 'Ticked';
  };
  return (
    <fieldset class="stack tight">
      <legend>Blanks</legend>
      <p class="hint">Tick each value that differs from run to run. The rest are saved as they are.</p>
      {values.map((value) => (
        <div key={value.id} class="value">
          <label class="tick">
            <input
              type="checkbox"
              checked={names[value.id] !== undefined}
              onChange={(event) => setName(value, event.currentTarget.checked ? value.suggestion : undefined)}
            />
            <span>
              <bdi class="clamped">{shownOf(value)}</bdi>
              <bdi class="hint">{value.suggestion}</bdi>
            </span>
          </label>
          {names[value.id] !== undefined && (
            <input
              aria-label={`Name of the blank for ${value.suggestion}`}
              maxLength={100}
              required
              value={names[value.id]}
              onInput={(event) => setName(value, event.currentTarget.value)}
            />
          )}
        </div>
      ))}
    </fieldset>
  );
}
