import { expect, test } from 'vitest';
import { node, scene } from './scene.js';

/** In this field, as in Qt's, Ctrl+Shift+A selects nothing. */
async function withShiftHeld() {
  const field = node('field', 'textbox', 'Name', { value: 'old', states: ['focused'] });
  const stage = scene([field]);
  let [isShifted, isSelected] = [false, false];
  stage.desktop.onEvent = (event) => {
    if (event.endsWith('ShiftLeft')) isShifted = event.startsWith('down');
    if (event === 'down KeyA') isSelected = !isShifted;
    if (event.startsWith('text '))
      [field.value, isSelected] = [(isSelected ? '' : field.value) + event.slice(5), false];
  };
  await stage.send('POST /api/key', { action: 'down', key: 'shift' });
  return { ...stage, field };
}

test('a held Shift does not spoil the shortcut that replaces a text, and is held again afterwards', async () => {
  const { act, send, field } = await withShiftHeld();
  await act([{ do: 'type', label: 'Name', text: 'new', replace: true }]);
  expect(field.value).toBe('new');
  expect(await send('GET /api/held', {})).toMatchObject({ keys: ['shift'] });
});

test("a step's own keys go with a held Shift", async () => {
  const { act, desktop } = await withShiftHeld();
  await act([{ do: 'key', keys: 'tab' }]);
  expect(desktop.events).toEqual(['down ShiftLeft', 'down Tab', 'up Tab']);
});
