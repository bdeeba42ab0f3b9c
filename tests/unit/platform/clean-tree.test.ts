import { expect, test } from 'vitest';
import type { AccessibleNode, Role } from '../../../src/platform/accessibility.js';
import { cleanTree } from '../../../src/platform/clean-tree.js';

function node(id: string, role: Role, name: string, more: Partial<AccessibleNode> = {}): AccessibleNode {
  return { id, parent: null, role, name, states: [], rect: { x: 0, y: 0, width: 40, height: 10 }, ...more };
}

const clean = (...nodes: AccessibleNode[]): AccessibleNode[] => cleanTree({ nodes, truncated: false }).nodes;
const combo = node('combo', 'combobox', 'Country');

test.each([
  ["<p style='white-space:pre'>Count words</p>", 'Count words'],
  ['\ufffc Accept ', 'Accept'],
  ['<none>', '<none>'],
  ['a <b> c', 'a <b> c'],
])('the name %j is handed up as %j', (given, name) => {
  expect(clean(node('it', 'button', given))).toMatchObject([{ name }]);
});

test('a menu item keeps the shortcut in its name, and gets an alias without it', () => {
  const cleaned = clean(
    node('a', 'menuitem', 'New tab Ctrl+T'),
    node('b', 'menuitem', 'Full screen F11'),
    node('c', 'menuitem', 'Print'),
    node('d', 'button', 'Press F1'),
  );
  expect(cleaned[0]?.name).toBe('New tab Ctrl+T');
  expect(cleaned.map(({ alias }) => alias)).toEqual(['New tab', 'Full screen', undefined, undefined]);
});

test('a combo box with no value takes that of the field in it, unless that is a password', () => {
  const field = node('field', 'textbox', '', { parent: 'combo', value: 'Peru' });
  expect(clean(combo, field)[0]?.value).toBe('Peru');
  expect(clean({ ...combo, value: 'Chile' }, field)[0]?.value).toBe('Chile');
  expect(clean(combo, { ...field, states: ['password'] })[0]?.value).toBeUndefined();
  expect(combo.value).toBeUndefined();
});

test.each([
  ['', 'Peru'],
  ['Country', 'Peru'],
  ['Clear', undefined],
])('the shown words on a button named %j give its combo box the value %j', (name, value) => {
  const button = node('button', 'button', name, { parent: 'combo' });
  const hidden = node('hidden', 'text', '(None)', { parent: 'button', rect: null });
  expect(clean(combo, button, hidden, node('words', 'text', 'Peru', { parent: 'button' }))[0]?.value).toBe(value);
});

test('a closed combo box is linked to an open copy that has its value and no place', () => {
  const closed = { ...combo, value: 'Peru' };
  const copy = node('copy', 'combobox', '', { value: 'Peru', states: ['expanded'], rect: null });
  expect(clean(closed, copy).map(({ openList }) => openList)).toEqual(['copy', undefined]);
  expect(clean({ ...closed, states: ['expanded'] }, copy)[0]?.openList).toBeUndefined();
  expect(clean(closed, { ...copy, value: 'Chile' })[0]?.openList).toBeUndefined();
  expect(clean(closed, { ...copy, rect: combo.rect })[0]?.openList).toBeUndefined();
});

test('a date field whose parts take keys is not read-only', () => {
  const [date] = clean(
    node('date', 'textbox', 'Start', { states: ['readonly'] }),
    node('parts', 'group', '', { parent: 'date' }),
    node('day', 'spinbutton', 'Day', { parent: 'parts' }),
  );
  expect(date?.states).toEqual([]);
});
