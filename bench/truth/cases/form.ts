/** Several fields in one batch, which goes from one to the next without waiting for the window to rest. */
import { addButton, addField } from '../controls.js';
import type { Cases, Draft } from '../draft.js';
import type { Field } from '../scene.js';
import { SHORT_TIMEOUT } from '../trial.js';

function filling(draft: Draft, fields: Field[]) {
  const entries = fields.map((field) => ({ ...field, text: draft.prose(2), replace: draft.oneIn(2) }));
  return {
    steps: entries.map(({ label, text, replace }) => ({ do: 'type', label, text, replace })),
    values: Object.fromEntries(entries.map(({ id, value, text, replace }) => [id, replace ? text : value + text])),
    touches: fields.map(({ id }) => id),
  };
}

function someFields(draft: Draft, count: number): Field[] {
  return Array.from({ length: count }, () => addField(draft, { style: draft.oneIn(6) ? 'multiline' : 'plain' }));
}

export const formCases: Cases = {
  'form/fill-and-send': {
    weight: 3,
    make(draft) {
      const { steps, values, touches } = filling(draft, someFields(draft, draft.between(2, 4)));
      const { id, label } = addButton(draft);
      const sending = [...steps, { do: 'click', label }];
      return { steps: sending, expect: 'possible', effect: { values, fires: [id] }, touches: [...touches, id] };
    },
  },
  'form/last-refuses': {
    weight: 2,
    make(draft) {
      const { steps, values, touches } = filling(draft, someFields(draft, draft.between(1, 2)));
      const flaw = draft.pick<Partial<Field>>([{ cover: 'opaque' }, { disabled: true }, { readOnly: true }]);
      const { id, label } = addField(draft, flaw);
      const last = { do: 'type', label, text: draft.prose(2), timeout: SHORT_TIMEOUT };
      return { steps: [...steps, last], expect: 'impossible', effect: { values }, touches: [...touches, id] };
    },
  },
};
