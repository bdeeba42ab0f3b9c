import { expect } from 'vitest';
import { test } from '../support/fixtures.js';
import { openSheet, openText } from './office.js';

test('a sheet is read to its last row, in parts that fit together though it changes', async ({
  desktop,
  api,
  needs,
}) => {
  await needs('soffice');
  const rows = Array.from({ length: 90 }, (_, index) => [`Item ${index}`, '', index, 'word '.repeat(50).trim()]);
  const { window } = await openSheet(desktop, api, rows);
  const value = rows.map((row) => row.join('\t')).join('\n');
  const [first] = (await window.act({ do: 'read' })).steps;
  const { steps } = await window.act(
    { do: 'type', text: 'The first item of all\n' },
    { do: 'read', offset: first.more },
  );
  expect(first.value).toBe(value.slice(0, first.more));
  expect(steps.at(-1)).toEqual({ do: 'read', outcome: 'confirmed', value: value.slice(first.more) });
});

test("words on a document's second page are found, selected and typed over", async ({ desktop, api, needs }) => {
  await needs('soffice');
  const paragraphs = Array.from({ length: 80 }, (_, index) => `Line ${index} of the letter.`);
  const { window } = await openText(desktop, api, paragraphs.with(70, 'The 🙂 quiet keeper left.'));
  await expect.poll(async () => (await window.look({ find: 'keeper' })).text).toContain('quiet keeper left');

  const { steps } = await window.act(
    { do: 'select_text', text: 'quiet' },
    { do: 'type', text: 'old' },
    { do: 'select_text', text: 'Line 71', caret: 'after' },
    { do: 'type', text: 'b' },
    { do: 'read' },
  );
  const edited = paragraphs.with(70, 'The 🙂 old keeper left.').with(71, 'Line 71b of the letter.');
  expect(steps.at(-1)).toMatchObject({ outcome: 'confirmed', value: edited.join('\n') });
  // Paragraphs that were first read out of view must not be missing from the tree once they show.
  expect((await window.look()).text).toContain('Line 69 of');
});
