import { clickCases } from './cases/click.js';
import { dialogCases } from './cases/dialog.js';
import { dragCases } from './cases/drag.js';
import { formCases } from './cases/form.js';
import { menuCases } from './cases/menu.js';
import { selectCases } from './cases/select.js';
import { documentCases, textCases } from './cases/text.js';
import { typeCases } from './cases/type.js';
import { Draft } from './draft.js';
import type { Scene, Toolkit } from './scene.js';
import type { Trial } from './trial.js';

const CASES = Object.entries({
  ...typeCases,
  ...selectCases,
  ...clickCases,
  ...textCases,
  ...menuCases,
  ...dragCases,
  ...dialogCases,
  ...formCases,
});
const TRIALS_PER_FORM = 8;
const DOCUMENT_EVERY = 12;

/** All that decides a scene and its steps. */
export interface Origin {
  seed: number;
  toolkit: Toolkit;
  scene: number;
}

export interface Generated {
  scene: Scene;
  trials: Trial[];
}

function drawCases(draft: Draft): typeof CASES {
  const pool = CASES.filter(([, { toolkits }]) => toolkits?.includes(draft.toolkit) ?? true).flatMap((entry) =>
    Array.from({ length: entry[1].weight ?? 1 }, () => entry),
  );
  return Array.from({ length: TRIALS_PER_FORM }, () => draft.pick(pool));
}

export function generate({ seed, toolkit, scene }: Origin): Generated {
  const draft = new Draft(toolkit, `${seed} ${toolkit} ${scene}`);
  const cases = draft.oneIn(DOCUMENT_EVERY) ? Object.entries(documentCases(draft)) : drawCases(draft);
  const trials = cases.map(([name, { make }]) => ({ name, ...make(draft) }));
  return { scene: { menus: draft.menus, controls: draft.controls }, trials };
}
