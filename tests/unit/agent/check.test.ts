import { expect, test } from 'vitest';
import type { Role, State } from '../../../src/platform/accessibility.js';
import type { Point } from '../../../src/util/geometry.js';
import { node, scene } from './scene.js';

/** A control that each click takes to the next of these states, until they run out. */
function withControl(role: Role, cycle: State[]) {
  const control = node('control', role, 'Terms', { states: cycle.slice(0, 1) });
  const stage = scene([control]);
  const clicks = () => stage.desktop.events.filter((event) => event === 'up left').length;
  stage.desktop.onEvent = () => Object.assign(control, { states: [cycle[Math.min(clicks(), cycle.length - 1)]] });
  return { ...stage, clicks };
}

test.each<[Role, State[], boolean, string, number]>([
  ['checkbox', ['unchecked', 'checked'], true, 'confirmed', 1],
  ['checkbox', ['checked', 'unchecked'], true, 'confirmed', 0],
  ['checkbox', ['mixed', 'checked', 'unchecked'], false, 'confirmed', 2],
  ['checkbox', ['unchecked'], true, 'failed', 1],
  ['button', ['checked', 'unchecked'], false, 'confirmed', 1],
  ['radio', ['checked'], false, 'failed', 0],
  ['treeitem', ['collapsed', 'expanded'], true, 'confirmed', 1],
  ['treeitem', ['expanded'], true, 'confirmed', 0],
  ['treeitem', ['expanded'], false, 'failed', 1],
  ['button', ['focused'], true, 'failed', 0],
])('a %s that goes %j, set to %s, is %s after %i clicks', async (role, cycle, checked, outcome, count) => {
  const { act, clicks } = withControl(role, cycle);
  expect((await act([{ do: 'check', label: 'Terms', checked }])).steps).toMatchObject([{ outcome }]);
  expect(clicks()).toBe(count);
});

test("a row's name stands for the only box in that row", async () => {
  const box = node('box', 'checkbox', '', { parent: 'row', states: ['unchecked'] });
  const name = node('name', 'cell', 'Ladder', { parent: 'row', rect: { x: 70, y: 20, width: 40, height: 10 } });
  const { act, desktop } = scene([node('row', 'row', ''), box, name]);
  desktop.onEvent = (event) =>
    event === 'up left' && (desktop.pointer as Point).x < 60 && Object.assign(box, { states: ['checked'] });
  expect((await act([{ do: 'check', label: 'Ladder' }])).steps).toMatchObject([{ outcome: 'confirmed' }]);
});

test('a click on a tab fails if another stays selected', async () => {
  const tab = (name: string, x: number, states: State[]) =>
    node(name, 'tab', name, { parent: 'tabs', states, rect: { x, y: 20, width: 40, height: 10 } });
  const { act } = scene([node('tabs', 'tablist', ''), tab('One', 20, ['selected']), tab('Two', 70, [])]);
  expect((await act([{ do: 'click', label: 'Two' }])).steps).toMatchObject([{ outcome: 'failed', value: 'One' }]);
});

test("a click on the page of a selected tab is not confirmed by the tab's state", async () => {
  const note = node('note', 'text', 'Note', { parent: 'tab', rect: { x: 20, y: 50, width: 40, height: 10 } });
  const { act } = scene([node('tab', 'tab', 'One', { states: ['selected'] }), note]);
  expect((await act([{ do: 'click', label: 'Note' }])).steps).toMatchObject([{ outcome: 'no_change' }]);
});
