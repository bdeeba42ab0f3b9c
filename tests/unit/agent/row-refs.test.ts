import { describe, expect, test } from 'vitest';
import type { AccessibleNode, Role } from '../../../src/platform/accessibility.js';
import type { Body } from '../../support/api.js';
import { node, ocrLine, scene } from './scene.js';

type Layout = 'listitem' | 'group' | 'flat' | 'cells' | 'cards';

/** Rows whose nodes are reused by position. Each is its texts, parted by bars, and a button. */
function rows(layout: Layout, data: string[]): AccessibleNode[] {
  const table = layout === 'cells' ? [node('table', 'table', '')] : [];
  const all = data.flatMap((row, index) => {
    const y = 12 + index * 18;
    const isHeld = layout === 'listitem' || layout === 'group';
    const parent = isHeld ? `row${index}` : (table[0]?.id ?? 'root');
    const part = (role: Role, name: string, x: number, top = y) =>
      node(`${role}${x}/${index}`, role, name, { parent, rect: { x, y: top, width: 20, height: 6 } });
    const texts = row.split('|').map((text, column) => part(table[0] ? 'cell' : 'text', text, 12 + column * 25));
    const button =
      layout === 'cards' ? part('button', 'Drop', 12, y + 8) : part(table[0] ? 'cell' : 'button', 'Drop', 100);
    return [
      ...(isHeld ? [node(parent, layout, '', { rect: { x: 10, y, width: 120, height: 8 } })] : []),
      ...texts,
      button,
    ];
  });
  return [...table, ...all];
}

const refsOfDrop = ({ elements }: Body): string[] =>
  elements.filter(({ name }: Body) => name === 'Drop').map(({ ref }: Body) => ref);

describe.each<Layout>(['listitem', 'group', 'flat', 'cells', 'cards'])('in rows made as %s', (layout) => {
  async function clickSecondAfter(before: string[], after: string[]): Promise<string> {
    const { desktop, shown, look, act } = scene(rows(layout, before));
    const ref = refsOfDrop(await look())[1];
    shown.nodes = rows(layout, after);
    // Showing the element again must not tie its old ref to its new row.
    await look();
    const reply = await act([{ do: 'click', ref }], { reply: 'none' });
    return desktop.events.includes('down left') ? 'clicked' : reply.code;
  }

  test.each([
    [
      ['Hall 3', 'Room 12'],
      ['Hall 3', 'Room 14'],
    ],
    [
      ['Ladder', 'Barrow'],
      ['Shears', 'Ladder', 'Barrow'],
    ],
    [
      ['Ladder', 'Barrow'],
      ['Saw', 'Axe'],
    ],
    [
      ['Order 1', 'Order 2'],
      ['Order 3', 'Order 4'],
    ],
    [
      ['1|Ladder', '2|Barrow'],
      ['1|Saw', '2|Axe'],
    ],
    [
      ['Ann|Sales', 'Ann|Legal'],
      ['Bob|Sales', 'Bob|Legal'],
    ],
  ])('a ref expires when %j become %j', async (before, after) => {
    expect(await clickSecondAfter(before, after)).toBe('STALE_TARGET');
  });

  test.each([
    [
      ['Ladder|3 s', 'Barrow|4 s'],
      ['Ladder|4 s', 'Barrow|5 s'],
    ],
    [
      ['Ladder (3)', 'Barrow (3)'],
      ['Ladder (3)', 'Barrow (2)'],
    ],
    [
      ['Ladder|Out', 'Barrow|In'],
      ['Ladder|Out', 'Barrow|Out'],
    ],
    [
      ['Ladder', 'Barrow'],
      ['Ladder', 'Barrow', 'Shears'],
    ],
  ])('a ref lasts when %j become %j', async (before, after) => {
    expect(await clickSecondAfter(before, after)).toBe('clicked');
  });
});

test('the refusal says how to reach the row, and that works', async () => {
  const { desktop, shown, look, act } = scene(rows('listitem', ['Ladder', 'Barrow']));
  const ref = refsOfDrop(await look())[1];
  shown.nodes = rows('listitem', ['Shears', 'Ladder', 'Barrow']);
  expect((await act([{ do: 'click', ref }])).remediation).toContain('label "Drop" with near "Barrow"');
  await act([{ do: 'click', label: 'Drop', near: 'Barrow' }]);
  expect(desktop.pointer).toEqual({ x: 110, y: 51 });
});

test('a check box that is given to another item loses its ref', async () => {
  const { shown, look, act } = scene([node('a', 'checkbox', 'Ladder')]);
  const [{ ref }] = (await look()).elements;
  shown.nodes = [node('a', 'checkbox', 'Barrow')];
  expect((await act([{ do: 'click', ref }])).code).toBe('STALE_TARGET');
});

test('so does a repeated word that OCR read', async () => {
  const { shown, look, act } = scene();
  const lines = (...names: string[]) =>
    names.flatMap((name, row) => [ocrLine(name, 2, row * 30), ocrLine('Drop', 80, row * 30)]);
  shown.lines = lines('Ladder', 'Barrow');
  const ref = refsOfDrop(await look())[1];
  shown.lines = lines('Shears', 'Ladder');
  expect((await act([{ do: 'click', ref }])).code).toBe('STALE_TARGET');
});
