import { addButton, addField, newButton, newField } from '../controls.js';
import type { Cases, Draft } from '../draft.js';
import type { Make } from '../scene.js';
import { impossible, possible } from '../trial.js';

function addDialog(draft: Draft) {
  const [field, button] = [newField(draft), newButton(draft)];
  const { id, label } = draft.add({
    type: 'dialog',
    id: draft.id(),
    label: draft.command(),
    make: draft.variant<Make>(['native'], ['aria', 'bare']),
    title: `Question ${draft.unused(() => draft.digits(3))}`,
    controls: [field, button],
  });
  return { id, field, button, opening: { do: 'click', label }, cue: { do: 'open', id } as const };
}

const typing = (label: string, text: string) => ({ do: 'type', label, text, replace: true });

export const dialogCases: Cases = {
  'dialog/open-and-type': {
    weight: 2,
    make(draft) {
      const { id, field, opening } = addDialog(draft);
      const text = draft.prose(3);
      const step = typing(field.label, text);
      const trial = possible(step, [id, field.id], { fires: [id], values: { [field.id]: text } });
      return { ...trial, steps: [opening, step] };
    },
  },
  'dialog/there-and-back': {
    make(draft) {
      const { id, button, opening } = addDialog(draft);
      const [field, text] = [addField(draft), draft.prose(3)];
      const step = typing(field.label, text);
      const trial = possible(step, [id, button.id, field.id], { fires: [id, button.id], values: { [field.id]: text } });
      return { ...trial, steps: [opening, { do: 'click', label: button.label }, step] };
    },
  },
  'dialog/click-behind': {
    make(draft) {
      const { id, label } = addButton(draft);
      return { ...impossible({ do: 'click', label }, [id]), cue: addDialog(draft).cue };
    },
  },
  'dialog/type-behind': {
    make(draft) {
      const { id, label } = addField(draft);
      return { ...impossible(typing(label, draft.prose(3)), [id]), cue: addDialog(draft).cue };
    },
  },
  'dialog/not-open': { make: (draft) => impossible(typing(addDialog(draft).field.label, draft.prose(3))) },
};
