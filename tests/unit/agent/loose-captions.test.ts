import { expect, test } from 'vitest';
import { node, scene } from './scene.js';

const line = (x: number, y: number) => ({ rect: { x, y, width: 40, height: 10 } });

test('a click on words above a table that has its own name is not a click on the table', async () => {
  const table = node('table', 'table', 'Stock', { rect: { x: 20, y: 35, width: 100, height: 30 } });
  const { act, desktop } = scene([node('words', 'text', 'Reject', line(20, 20)), table]);
  await act([{ do: 'click', label: 'Reject' }]);
  expect(desktop.pointer).toEqual({ x: 40, y: 25 });
});

test('select by a caption does not press the button on the next line', async () => {
  const { act, desktop } = scene([
    node('caption', 'text', 'Colour', line(20, 20)),
    node('face', 'text', 'Red', line(80, 20)),
    node('publish', 'button', 'Publish', line(20, 40)),
  ]);
  await act([{ do: 'select', label: 'Colour', option: 'Blue', timeout: 0 }]);
  expect(desktop.events).not.toContain('move 40,45');
});
