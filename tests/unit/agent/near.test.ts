import { expect, test } from 'vitest';
import type { AccessibleNode, Role } from '../../../src/platform/accessibility.js';
import type { Point } from '../../../src/util/geometry.js';
import { node, ocrLine, scene } from './scene.js';

/** A node at a place, whose id is its name and that place. */
function at(role: Role, name: string, x: number, y: number, parent = 'root'): AccessibleNode {
  return node(`${name}@${x},${y}`, role, name, { parent, rect: { x, y, width: 20, height: 6 } });
}

function holder(id: string, role: Role, y: number, parent = 'root', name = ''): AccessibleNode {
  return node(id, role, name, { parent, rect: { x: 10, y, width: 120, height: 8 } });
}

/** Where the click went, or else the error. */
async function clicked(nodes: AccessibleNode[], step: object): Promise<string> {
  const { desktop, act } = scene(nodes);
  const reply = await act([{ do: 'click', ...step }], { reply: 'none' });
  const { x, y } = desktop.pointer as Point;
  return desktop.events.includes('down left') ? `${x - 10},${y - 3}` : reply.code;
}

const INVOICES = ['Invoice 104', 'Invoice 1042', 'Invoice 1043'];
const rowsOf = (role: Role | undefined, without = -1): AccessibleNode[] =>
  INVOICES.flatMap((name, index) => {
    const [y, parent] = [20 + index * 10, role ? name : 'root'];
    const parts = [at('checkbox', '', 12, y, parent), at('text', name, 40, y, parent)];
    if (index !== without) parts.push(at('button', 'Pay', 90, y, parent));
    return role ? [holder(name, role, y), ...parts] : parts;
  });

test.each(['row', 'listitem', 'group', undefined] as const)('near picks the row, when rows are %s', async (role) => {
  expect(await clicked(rowsOf(role), { label: 'Pay', near: 'Invoice 1042' })).toBe('90,30');
  expect(await clicked(rowsOf(role), { label: 'Pay', near: 'invoice 104' })).toBe('90,20');
  expect(await clicked(rowsOf(role), { label: 'Pay', near: '1043' })).toBe('90,40');
  expect(await clicked(rowsOf(role), { role: 'checkbox', near: 'Invoice 1042' })).toBe('12,30');
  expect(await clicked(rowsOf(role), { label: 'Pay', near: 'Invoice' })).toBe('AMBIGUOUS_TARGET');
  expect(await clicked(rowsOf(role), { label: 'Pay', near: 'Invoice 7' })).toBe('TARGET_NOT_FOUND');
});

test.each(['row', 'group', undefined] as const)(
  "a %s without the element does not get its neighbour's",
  async (role) => {
    for (const [index, near] of INVOICES.entries()) {
      expect(await clicked(rowsOf(role, index), { label: 'Pay', near })).toBe('TARGET_NOT_FOUND');
    }
    const onlyOne = rowsOf(role, 0).filter(({ id }) => id !== 'Pay@90,40');
    expect(await clicked(onlyOne, { label: 'Pay', near: 'Invoice 104' })).toBe('TARGET_NOT_FOUND');
  },
);

test('in flat cards a title goes with the button under it, though the one above is nearer', async () => {
  const card = (name: string, x: number, y: number) => [at('text', name, x, y), at('button', 'Buy', x, y + 16)];
  const cards = [...card('Rake', 12, 12), ...card('Hoe', 70, 12), ...card('Saw', 12, 36), ...card('Axe', 70, 36)];
  expect(await clicked(cards, { label: 'Buy', near: 'Axe' })).toBe('70,52');
  expect(await clicked(cards, { label: 'Buy', near: 'Rake' })).toBe('12,28');
});

test('boxes that lead their texts on one line go with the text after them', async () => {
  const line = ['', 'Tea', '', 'Milk'].map((name, index) => at(name ? 'text' : 'checkbox', name, 12 + index * 25, 20));
  expect(await clicked(line, { role: 'checkbox', near: 'Tea' })).toBe('12,20');
  expect(await clicked(line, { role: 'checkbox', near: 'Milk' })).toBe('62,20');
});

test("a dialog's or a group's name is near all that it holds", async () => {
  const nodes = [
    holder('a', 'group', 20, 'root', 'Billing'),
    at('button', 'Edit', 20, 20, 'a'),
    holder('b', 'dialog', 40, 'root', 'Shipping'),
    at('button', 'Edit', 20, 40, 'b'),
  ];
  expect(await clicked(nodes, { label: 'Edit', near: 'Billing' })).toBe('20,20');
  expect(await clicked(nodes, { label: 'Edit', near: 'Shipping' })).toBe('20,40');
});

test("a column's header names the field in the row", async () => {
  const nodes = [holder('t', 'table', 10), at('columnheader', 'Count', 60, 12, 't')];
  for (const [name, y] of [['Bolts', 20] as const, ['Nuts', 30] as const]) {
    nodes.push(at('cell', name, 12, y, 't'), at('cell', '', 60, y, 't'), at('textbox', '', 61, y, `@60,${y}`));
  }
  expect(await clicked(nodes, { label: 'Count', near: 'Nuts' })).toBe('61,30');
});

test('near works on what OCR read', async () => {
  const { desktop, shown, act } = scene();
  shown.lines = [ocrLine('Rake', 2, 2), ocrLine('Buy', 80, 2), ocrLine('Hoe', 2, 30), ocrLine('Buy', 80, 30)];
  await act([{ do: 'click', label: 'Buy', near: 'Hoe' }]);
  expect(desktop.pointer).toEqual({ x: 102, y: 46 });
});

test.each(['row', undefined] as const)('an ambiguity gives the near of each candidate', async (role) => {
  const { error } = await scene(rowsOf(role)).act([{ do: 'click', label: 'Pay' }]);
  expect([...error.matchAll(/near "(.+?)"/g)].map((found) => found[1])).toEqual(INVOICES);
});

test('near needs a label or a role', async () => {
  expect(await clicked(rowsOf('row'), { near: 'Invoice 104' })).toBe('INVALID_ARGUMENT');
});

const BROWSER = [
  at('tab', 'Seed shop', 12, 12),
  at('button', 'Close', 100, 12),
  holder('page', 'document', 30, 'root', 'Seed shop'),
];

test("a page's element wins over the browser's own, unless only the browser has it", async () => {
  expect(await clicked([...BROWSER, at('text', 'close', 20, 30, 'page')], { label: 'Close' })).toBe('20,30');
  expect(await clicked(BROWSER, { label: 'Close' })).toBe('100,12');
});

test("a part of the page's title does not name its tab", async () => {
  expect(await clicked(BROWSER, { label: 'Seed' })).toBe('TARGET_NOT_FOUND');
  expect(await clicked(BROWSER, { label: 'Seed', role: 'tab' })).toBe('12,12');
});
