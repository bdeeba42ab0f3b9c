import { addButton, addField, addTable } from '../controls.js';
import type { Cases, Draft } from '../draft.js';
import type { Field } from '../scene.js';
import { impossible, possible } from '../trial.js';
import { FOREIGN, PUNCTUATED } from '../words.js';

function replacing({ id, label }: Field, text: string, shown = text) {
  return possible({ do: 'type', label, text, replace: true }, [id], { values: { [id]: shown } });
}

function appending({ id, label, value }: Field, text: string) {
  return possible({ do: 'type', label, text }, [id], { values: { [id]: value + text } });
}

const eitherWay = (draft: Draft, field: Field, text: string) => (draft.oneIn(2) ? replacing : appending)(field, text);

const refused = (draft: Draft, { id, label }: { id?: string; label: string }) =>
  impossible({ do: 'type', label, text: draft.prose(2), replace: draft.oneIn(2) }, id ? [id] : []);

const lines = (draft: Draft, count: number): string => Array.from({ length: count }, () => draft.prose(3)).join('\n');

export const typeCases: Cases = {
  'type/replace': { weight: 3, make: (draft) => replacing(addField(draft), draft.prose(3)) },
  'type/append': { weight: 3, make: (draft) => appending(addField(draft), ` ${draft.prose(2)}`) },
  'type/unicode': { weight: 2, make: (draft) => eitherWay(draft, addField(draft), draft.pick(FOREIGN)) },
  'type/punctuation': { make: (draft) => eitherWay(draft, addField(draft), draft.pick(PUNCTUATED)) },
  'type/password': { make: (draft) => eitherWay(draft, addField(draft, { style: 'password' }), draft.digits(8)) },
  'type/editable': {
    toolkits: ['chromium'],
    make: (draft) => eitherWay(draft, addField(draft, { style: 'editable' }), draft.prose(3)),
  },
  'type/multiline': {
    weight: 2,
    make: (draft) => eitherWay(draft, addField(draft, { style: 'multiline', value: lines(draft, 2) }), lines(draft, 3)),
  },
  'type/indenting': {
    make: (draft) =>
      replacing(addField(draft, { style: 'indenting' }), `oven:\n  heat: ${draft.digits(3)}\n  fan: true\ntimer: 35`),
  },
  'type/mask': {
    make(draft) {
      const parts = [draft.digits(3), draft.digits(3), draft.digits(2)];
      const field = addField(draft, { style: 'mask', value: draft.pick(['', '111-222-33']) });
      return replacing(field, parts.join(draft.pick(['', '-'])), parts.join('-'));
    },
  },
  'type/padded': {
    make(draft) {
      const text = String(draft.between(1, 19));
      return replacing(addField(draft, { style: 'padded', value: '30' }), text, text.padStart(2, '0'));
    },
  },
  'type/spinner': {
    make: (draft) => replacing(addField(draft, { style: 'spinner', value: '5' }), String(draft.between(6, 999))),
  },
  'type/under-tint': { make: (draft) => replacing(addField(draft, { cover: 'clear' }), draft.prose(2)) },
  'type/named-like-header': {
    make(draft) {
      const field = addField(draft, { loose: false });
      addTable(draft, 3, field.label);
      return replacing(field, draft.prose(2));
    },
  },
  'type/absent': { make: (draft) => refused(draft, { label: draft.caption() }) },
  'type/disabled': { make: (draft) => refused(draft, addField(draft, { disabled: true })) },
  'type/read-only': { make: (draft) => refused(draft, addField(draft, { readOnly: true })) },
  'type/covered': { make: (draft) => refused(draft, addField(draft, { cover: 'opaque' })) },
  'type/button': { make: (draft) => refused(draft, addButton(draft)) },
  'type/header': {
    make(draft) {
      const { id, head } = addTable(draft, 3);
      return refused(draft, { id, label: draft.pick(head) });
    },
  },
  'type/too-long': {
    make(draft) {
      const { id, label } = addField(draft, { value: '', maxLength: 6 });
      const text = draft.digits(draft.between(7, 12));
      return { ...impossible({ do: 'type', label, text, replace: true }, [id]), spoils: id };
    },
  },
  'type/letters-in-spinner': {
    make(draft) {
      const { id, label } = addField(draft, { style: 'spinner', value: '5' });
      return { ...impossible({ do: 'type', label, text: 'tall', replace: true }, [id]), spoils: id };
    },
  },
};
