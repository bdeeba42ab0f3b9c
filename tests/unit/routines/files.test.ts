import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { form, SEND } from './form.js';

/** Format version 1, as users have it on their disks. */
const BY_HAND = `{ "version": 1, "description": "Enter one order", "title": "Window 1",
  "steps": [{ "do": "type", "label": "Name", "text": "Zoë {{ name }}", "replace": true }, { "do": "click", "label": "Send" }] }`;

test.for([
  ['as it is', BY_HAND],
  ['by Notepad', `\uFEFF${BY_HAND.replace('\n', '\r\n')}`],
  ['by PowerShell', Buffer.from(`\uFEFF${BY_HAND}`, 'utf16le')],
  ['with a comment and a last comma', `// Ours\n${BY_HAND.replace('}] }', '},], }')}`],
] as const)('a file that a person has saved %s runs', async ([, contents]) => {
  const { writeByHand, run, stored } = await form();
  await writeByHand(contents);
  await run({ name: 'Ada' });
  expect(stored).toEqual([{ name: 'Zoë Ada', city: '' }]);
});

test.for([
  [BY_HAND.replace('"do": "click",', '"do": "click"'), 'line 2: it is not valid JSON'],
  [BY_HAND.replace('"replace"', '"text"'), 'line 2: "text" is set twice'],
  [BY_HAND.replace('"title"', '"titel"'), 'titel: is not a field'],
  [BY_HAND.replace('"click"', '"clik"'), 'Step 2: do:'],
  [BY_HAND.replace('"version": 1', '"version": 2'), 'from a later release'],
  [Buffer.from(BY_HAND, 'latin1'), 'encoding'],
  ['[]', 'must be an object'],
] as const)('a broken file is listed and refused with its mistake: %#', async ([contents, mistake]) => {
  const { writeByHand, save, run, send } = await form();
  await writeByHand(contents);
  await save({ name: 'other', steps: [SEND] });
  expect((await run({ name: 'Ada' })).error).toContain(mistake);
  expect((await send('GET /api/routines', {})).routines).toMatchObject([
    { name: 'entry', error: expect.stringContaining(mistake) },
    { name: 'other', steps: 1 },
  ]);
});

test("saving under a name that is taken keeps the person's file", async () => {
  const { writeByHand, save, folder } = await form();
  await writeByHand(BY_HAND);
  expect(await save({ steps: [SEND] })).toMatchObject({ replaced: true });
  await save({ steps: [SEND] });
  expect(await readFile(join(folder, 'entry.json.previous'), 'utf8')).toBe(BY_HAND);
});
