import type { Cases, Draft } from '../draft.js';
import type { Cards } from '../scene.js';
import { impossible, possible } from '../trial.js';

/** How many rows fit in the pane, in every toolkit. */
const IN_VIEW = 4;

function addCards(draft: Draft, count: number): Cards {
  const make = draft.pick(['native', 'bare'] as const);
  return draft.add({ type: 'cards', id: draft.id(), label: draft.caption(), make, rows: draft.items(count) });
}

function dragging({ id, rows }: Cards, from: number, to: number) {
  const step = { do: 'drag', label: rows[from], to_label: rows[to] };
  return possible(step, [id], { fires: [`${id}/${rows[from]}>${rows[to]}`] });
}

export const dragCases: Cases = {
  'drag/row': {
    weight: 2,
    make(draft) {
      const from = draft.below(IN_VIEW);
      return dragging(addCards(draft, IN_VIEW), from, (from + draft.between(1, IN_VIEW - 1)) % IN_VIEW);
    },
  },
  'drag/out-of-view': {
    make(draft) {
      const [near, far] = [draft.below(IN_VIEW), draft.between(15, 29)];
      const cards = addCards(draft, 30);
      return draft.oneIn(3) ? dragging(cards, far, near) : dragging(cards, near, far);
    },
  },
  'drag/absent-end': {
    make(draft) {
      const { id, rows } = addCards(draft, IN_VIEW);
      return impossible({ do: 'drag', label: draft.pick(rows), to_label: draft.item() }, [id]);
    },
  },
};
