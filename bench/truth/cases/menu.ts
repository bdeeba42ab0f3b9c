import { addRows } from '../controls.js';
import type { Cases, Draft } from '../draft.js';
import type { MenuItem } from '../scene.js';
import { impossible, possible } from '../trial.js';

const TITLES = ['File', 'Edit', 'View', 'Insert', 'Format', 'Tools', 'Data', 'Window', 'Help', 'Go', 'Share', 'Run'];

/** Adds a menu to the bar with `item` at `depth` below it, and gives the path to the item. */
function addMenu(draft: Draft, item: MenuItem, depth: number): string[] {
  const around = (inner: MenuItem, label: string): MenuItem => ({
    label,
    items: [{ label: draft.command() }].toSpliced(draft.below(2), 0, inner),
  });
  const path = [draft.unused(() => draft.pick(TITLES)), ...Array.from({ length: depth - 1 }, () => draft.command())];
  draft.menus.push(path.reduceRight(around, item));
  return [...path, item.label];
}

function walking(draft: Draft, depth: number) {
  const path = addMenu(draft, { label: draft.command() }, depth);
  return possible({ do: 'menu', path }, ['menu'], { fires: [`menu/${path.join('/')}`] });
}

export const menuCases: Cases = {
  'menu/item': { weight: 2, make: (draft) => walking(draft, 1) },
  'menu/submenu': { weight: 2, make: (draft) => walking(draft, draft.between(2, 3)) },
  'menu/context': {
    weight: 2,
    make(draft) {
      const { id, rows, menu } = addRows(draft);
      const [label, item] = [draft.pick(rows), draft.pick(menu)];
      return possible({ do: 'menu', label, path: [item] }, [id], { fires: [`${id}/${label}/${item}`] });
    },
  },
  'menu/disabled': {
    make(draft) {
      const path = addMenu(draft, { label: draft.command(), disabled: true }, draft.between(1, 2));
      return impossible({ do: 'menu', path }, ['menu']);
    },
  },
  'menu/absent': {
    make(draft) {
      const path = addMenu(draft, { label: draft.command() }, draft.between(1, 2));
      return impossible({ do: 'menu', path: path.with(-1, draft.command()) }, ['menu']);
    },
  },
};
