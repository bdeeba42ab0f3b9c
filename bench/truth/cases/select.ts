import { addChoice, addField } from '../controls.js';
import type { Cases, Draft } from '../draft.js';
import type { Choice, Make, Slider } from '../scene.js';
import { impossible, possible } from '../trial.js';

function choosing(draft: Draft, { id, label, style, options, chosen }: Choice) {
  const option = draft.pick(options);
  const after = options.filter((each) => each === option || (style === 'multiple' && chosen.includes(each)));
  return possible({ do: 'select', label, option }, [id], { choices: { [id]: after.join('|') } });
}

const few = (draft: Draft): number => draft.between(3, 6);
const many = (draft: Draft): number => draft.between(30, 80);
const describedMake = (draft: Draft): Make => draft.variant<Make>(['native'], ['aria']);
const anyMake = (draft: Draft): Make => draft.variant<Make>(['native', 'bare'], ['aria']);

function addSlider(draft: Draft): Slider {
  const max = draft.pick([10, 100, 500]);
  return draft.add({ type: 'slider', id: draft.id(), label: draft.caption(), value: draft.below(max), max });
}

export const selectCases: Cases = {
  'select/dropdown': {
    weight: 3,
    make: (draft) => choosing(draft, addChoice(draft, 'dropdown', few(draft), { loose: draft.oneIn(5) })),
  },
  'select/long-dropdown': {
    make: (draft) => choosing(draft, addChoice(draft, 'dropdown', many(draft), { make: describedMake(draft) })),
  },
  'select/aria-dropdown': {
    weight: 2,
    toolkits: ['chromium'],
    make: (draft) => choosing(draft, addChoice(draft, 'dropdown', few(draft), { make: 'aria' })),
  },
  'select/bare-dropdown': {
    weight: 2,
    make: (draft) => choosing(draft, addChoice(draft, 'dropdown', few(draft), { make: 'bare', loose: true })),
  },
  'select/list': { make: (draft) => choosing(draft, addChoice(draft, 'list', 4, { make: describedMake(draft) })) },
  'select/long-list': {
    make: (draft) => choosing(draft, addChoice(draft, 'list', many(draft), { make: describedMake(draft) })),
  },
  'select/multiple': {
    weight: 2,
    make: (draft) =>
      choosing(draft, addChoice(draft, 'multiple', draft.between(4, 12), { make: describedMake(draft) })),
  },
  'select/tabs': { make: (draft) => choosing(draft, addChoice(draft, 'tabs', draft.between(2, 4))) },
  'select/slider': {
    make(draft) {
      const { id, label, max } = addSlider(draft);
      const option = String(draft.between(0, max));
      return possible({ do: 'select', label, option }, [id], { values: { [id]: option } });
    },
  },
  'select/spinner': {
    make(draft) {
      const { id, label } = addField(draft, { style: 'spinner', value: '5' });
      const option = String(draft.between(0, 999));
      return possible({ do: 'select', label, option }, [id], { values: { [id]: option } });
    },
  },
  'select/missing-option': {
    weight: 2,
    make(draft) {
      const style = draft.pick(['dropdown', 'dropdown', 'list'] as const);
      const make = style === 'list' ? describedMake(draft) : anyMake(draft);
      const { id, label, options } = addChoice(draft, style, few(draft), { make, loose: make === 'bare' });
      // Another list's option, or one that differs from a real one by its last digit.
      const option = draft.oneIn(2) ? addChoice(draft, 'list', 3).options[0] : `${draft.pick(options)}0`;
      return impossible({ do: 'select', label, option }, [id]);
    },
  },
  'select/disabled': {
    make(draft) {
      const { id, label, options, chosen } = addChoice(draft, 'dropdown', few(draft), { disabled: true });
      return impossible({ do: 'select', label, option: options.find((each) => !chosen.includes(each)) }, [id]);
    },
  },
  'select/past-the-end': {
    make(draft) {
      const { id, label, max } = addSlider(draft);
      return { ...impossible({ do: 'select', label, option: String(max * 2) }, [id]), spoils: id };
    },
  },
};
