import { addButton, addChoice, addRows, addToggle } from '../controls.js';
import type { Cases, Draft } from '../draft.js';
import type { Button, Rows, Toggle } from '../scene.js';
import { impossible, possible, SHORT_TIMEOUT } from '../trial.js';

const pressing = ({ id, label }: Button) => possible({ do: 'click', label }, [id], { fires: [id] });

const toggling = ({ id, label, on }: Toggle) => possible({ do: 'click', label }, [id], { values: { [id]: `${!on}` } });

function checking(draft: Draft, { id, label }: Toggle) {
  const checked = draft.oneIn(2);
  return possible({ do: 'check', label, checked }, [id], { values: { [id]: `${checked}` } });
}

/** A click on the ref of a row's button, after the rows have become what `refresh` makes of them. */
function byRef(draft: Draft, refresh: (rows: string[], row: number) => string[]) {
  const { id, rows, action } = addRows(draft);
  const row = draft.below(rows.length);
  return {
    ...possible({ do: 'click' }, [id], { fires: [`${id}/${rows[row]}`] }),
    ref: { name: action, row, rows: rows.length },
    cue: { do: 'refresh', id, rows: refresh(rows, row) } as const,
  };
}

function nearRow({ id, action }: Rows, near: string) {
  return possible({ do: 'click', label: action, near }, [id], { fires: [`${id}/${near}`] });
}

const refused = ({ id, label }: Button | Toggle) => impossible({ do: 'click', label }, [id]);

export const clickCases: Cases = {
  'click/button': { weight: 3, make: (draft) => pressing(addButton(draft)) },
  'click/link': { make: (draft) => pressing(addButton(draft, { style: 'link' })) },
  'click/bare-button': { make: (draft) => pressing(addButton(draft, { style: 'bare' })) },
  'click/under-tint': { make: (draft) => pressing(addButton(draft, { cover: 'clear' })) },
  'click/under-header': {
    toolkits: ['chromium'],
    make(draft) {
      const button = addButton(draft);
      return { ...pressing(button), cue: { do: 'tuck', id: button.id } };
    },
  },
  'click/box': { weight: 2, make: (draft) => toggling(addToggle(draft, draft.variant(['box'], ['aria'] as const))) },
  'click/drawn-box': { make: (draft) => toggling(addToggle(draft, draft.variant(['bare'], ['drawn'] as const))) },
  'click/option': {
    weight: 2,
    make(draft) {
      const { id, options } = addChoice(draft, draft.pick(['radios', 'tabs', 'list'] as const), 3);
      const label = draft.pick(options);
      return possible({ do: 'click', label }, [id], { choices: { [id]: label } });
    },
  },
  'click/near': {
    weight: 3,
    make(draft) {
      const control = addRows(draft);
      return nearRow(control, draft.pick(control.rows));
    },
  },
  'click/ref': { make: (draft) => byRef(draft, (rows) => rows) },
  'click/ref-row-moved': {
    make(draft) {
      const trial = byRef(draft, (rows) => [...rows.slice(1), ...rows.slice(0, 1)]);
      return { ...trial, steps: [{ do: 'click', timeout: SHORT_TIMEOUT }], expect: 'either' };
    },
  },
  'click/ref-row-gone': {
    make: (draft) => ({
      ...byRef(draft, (rows, row) => [...rows.toSpliced(row, 1), draft.item()]),
      ...impossible({ do: 'click' }),
    }),
  },
  'click/ambiguous': { make: (draft) => impossible({ do: 'click', label: addRows(draft).action }) },
  'click/near-absent': {
    make: (draft) => impossible({ do: 'click', label: addRows(draft).action, near: draft.item() }),
  },
  'click/absent': { make: (draft) => impossible({ do: 'click', label: draft.command() }) },
  'click/only-its-opposite': {
    make(draft) {
      const label = draft.command();
      addButton(draft, { label: `Don't ${label.toLowerCase()}` });
      return impossible({ do: 'click', label });
    },
  },
  'click/disabled': {
    make: (draft) =>
      refused(draft.oneIn(2) ? addButton(draft, { disabled: true }) : addToggle(draft, 'box', { disabled: true })),
  },
  'click/covered': { make: (draft) => refused(addButton(draft, { cover: 'opaque' })) },

  'check/box': {
    weight: 3,
    make: (draft) => checking(draft, addToggle(draft, draft.variant(['box'], ['aria', 'drawn'] as const))),
  },
  'check/switch': { weight: 2, make: (draft) => checking(draft, addToggle(draft, 'switch')) },
  'check/tree': { weight: 2, make: (draft) => checking(draft, addToggle(draft, 'tree')) },
  'check/disabled': {
    make(draft) {
      const { id, label, on } = addToggle(draft, draft.pick(['box', 'switch'] as const), { disabled: true });
      return impossible({ do: 'check', label, checked: !on }, [id]);
    },
  },
  'check/button': { make: (draft) => impossible({ do: 'check', label: addButton(draft).label, checked: true }) },
};
