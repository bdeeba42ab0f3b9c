import { expect } from 'vitest';
import { test } from './pages.js';

const select = (text: string) => ({ do: 'select_text', text });

test("a page's words are selected across elements, and after an emoji", async ({ open }) => {
  const page = await open('prose.html');
  expect((await page.act(select('and linked wo'))).steps[0].outcome).toBe('confirmed');
  expect(await page.evaluate('String(getSelection())')).toBe('and linked wo');
  await page.act(select('King'), { do: 'type', text: 'Byron' });
  expect(await page.evaluate('document.getElementById("name").value')).toBe('Ada 🙂 Byron');
});

test('a page is read whole, with a table that is too long for a tree', async ({ open }) => {
  const page = await open('prose.html');
  const rows = Array.from({ length: 600 }, (_, index) => `Item ${index}\t\t${index * 2}`);
  const markup = rows.map((row) => `<tr><td>${row.replaceAll('\t', '<td>')}`).join('');
  await page.evaluate(`void (document.getElementById('stock').innerHTML = ${JSON.stringify(markup)})`);
  const lines = [
    'Harbour',
    'Some bold 🙂 and linked words here.',
    'Name [Ada 🙂 King] [•••]',
    ...rows,
    'The very end.',
  ];
  await expect
    .poll(async () => (await page.act({ do: 'read' })).steps[0])
    .toMatchObject({ outcome: 'confirmed', value: lines.join('\n') });
  await expect.poll(() => page.evaluate('scrollY')).toBe(0);
});

test('a list that makes its rows on demand is scrolled through, and never taken for whole', async ({ open }) => {
  const page = await open('rows-on-demand.html');
  expect((await page.look({ find: 'Entry 39' })).text).toContain('is not in what was read');
  const value = ['Ledger', ...Array.from({ length: 40 }, (_, index) => `Entry ${index}`)].join('\n');
  expect((await page.act({ do: 'read' })).steps[0]).toMatchObject({ outcome: 'confirmed', value });
  await expect.poll(() => page.evaluate('document.getElementById("pane").scrollTop')).toBe(0);
});

test('rows that a page is slow to load are waited for, once it says that it is loading', async ({ open }) => {
  const page = await open('slow-rows.html');
  const value = Array.from({ length: 40 }, (_, index) => `Entry ${index}`).join('\n');
  expect((await page.act({ do: 'read' })).steps[0]).toMatchObject({ outcome: 'confirmed', value });
});
