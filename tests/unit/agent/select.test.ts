import { expect, test } from 'vitest';
import type { State } from '../../../src/platform/accessibility.js';
import { node, scene } from './scene.js';

const CHOOSE = { do: 'select', label: 'Country', option: 'Turkey' };

/** A drop-down list that the first click opens, and that ignores the next `dropped` clicks. */
function withDropDown(dropped: number, states: State[] = []) {
  const combo = node('combo', 'combobox', 'Country', { value: 'Choose' });
  const rect = { x: 20, y: 35, width: 60, height: 20 };
  const stage = scene([combo]);
  const { desktop, shown } = stage;
  const clicks = () => desktop.events.filter((event) => event === 'up left').length;
  const surfaces = async () => [
    ...(shown.nodes.length > 1 ? [{ id: 9, owner: 1, pid: 0, popup: true, rect }] : []),
    ...desktop.windows.map((each) => ({ ...each, popup: false })),
  ];
  Object.assign(desktop.backend.windows as object, { surfaces });
  desktop.onEvent = (event) => {
    if (event !== 'up left') return;
    if (clicks() === 1) shown.nodes = [combo, node('turkey', 'option', 'Turkey', { parent: 'combo', rect, states })];
    else if (clicks() > 1 + dropped) shown.nodes = [{ ...combo, value: 'Turkey' }];
  };
  return { ...stage, clicks };
}

test.each([0, 1])('an option is chosen from a list that drops %i clicks', async (dropped) => {
  const { act, clicks } = withDropDown(dropped);
  expect((await act([CHOOSE])).steps).toMatchObject([{ outcome: 'confirmed' }]);
  expect(clicks()).toBe(2 + dropped);
});

test('a list that takes no click fails the step after two, and is closed', async () => {
  const { act, clicks, desktop } = withDropDown(Infinity);
  expect((await act([CHOOSE])).steps).toMatchObject([{ outcome: 'failed', value: 'Choose' }]);
  expect(clicks()).toBe(3);
  expect(desktop.events).toContain('down Escape');
});

test.each(['unchecked', 'mixed'] as const)('an option that is %s is clicked only once', async (state) => {
  const { act, clicks } = withDropDown(Infinity, [state]);
  expect((await act([CHOOSE])).code).toBe('INPUT_FAILED');
  expect(clicks()).toBe(2);
});

test('an option that is ticked already is not clicked, which would untick it', async () => {
  const { act, clicks } = withDropDown(Infinity, ['checked']);
  expect((await act([CHOOSE])).steps).toMatchObject([{ outcome: 'confirmed' }]);
  expect(clicks()).toBe(1);
});
