import { expect, test } from 'vitest';
import { generate } from '../../../bench/truth/generate.js';
import { plan } from '../../../bench/truth/plan.js';
import { type Control, TOOLKITS } from '../../../bench/truth/scene.js';

const SCENES = TOOLKITS.flatMap((toolkit) =>
  Array.from({ length: 150 }, (_, scene) => generate({ seed: 1, toolkit, scene })),
);

const withInner = (controls: Control[]): Control[] =>
  controls.flatMap((control) => [control, ...(control.type === 'dialog' ? control.controls : [])]);

test('a scene and its steps depend only on the seed, the toolkit and the number', () => {
  const origin = { seed: 7, toolkit: 'gtk', scene: 3 } as const;
  const first = generate(origin);
  for (const other of [{ seed: 8 }, { toolkit: 'qt' }, { scene: 4 }] as const) {
    expect(generate({ ...origin, ...other })).not.toEqual(first);
  }
  expect(generate(origin)).toEqual(first);
});

test('no two controls of a scene have one id or one label', () => {
  for (const { scene } of SCENES) {
    const controls = withInner(scene.controls);
    for (const key of ['id', 'label'] as const)
      expect(new Set(controls.map((each) => each[key])).size).toBe(controls.length);
  }
});

test('every step that can be done names an effect', () => {
  const possible = SCENES.flatMap(({ trials }) => trials).filter((trial) => trial.expect !== 'impossible');
  expect(possible.filter(({ effect }) => Object.keys(effect).length === 0)).toEqual([]);
});

test('a label that is meant to be absent is nowhere in its scene', () => {
  for (const { scene, trials } of SCENES) {
    const labels = trials
      .filter(({ name }) => name.endsWith('/absent'))
      .flatMap(({ name, steps }) => (name.startsWith('select_text') ? [] : steps.flatMap(({ label }) => label ?? [])));
    for (const label of labels) expect(JSON.stringify(scene)).not.toContain(label);
  }
});

test('a plan has the number of steps that was asked for, of the kinds that were', () => {
  const jobs = plan({ seed: 1, only: ['drag', 'type/mask'] }, 'qt', 30);
  const names = jobs.flatMap(({ origin, trials }) => trials.map((index) => generate(origin).trials[index]?.name));
  expect(names).toHaveLength(30);
  expect(names.filter((name) => name !== 'type/mask' && !name?.startsWith('drag/'))).toEqual([]);
});
