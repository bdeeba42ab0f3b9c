import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { refusal } from '../support/api.js';
import { test } from '../support/fixtures.js';
import { openSheet, openText } from './office.js';

const menu = (...path: string[]) => ({ do: 'menu', path, timeout: 40 });

test("a spreadsheet's menus are walked, and their dialogs followed", async ({ desktop, api, needs, folder }) => {
  await needs('soffice');
  const { window } = await openSheet(desktop, api, [['pear'], ['fig'], ['plum'], ['apple']]);

  const remediation = expect.stringContaining('["Format","Text","UPPERCASE"]');
  expect(await window.attempt(menu('Format', 'UPPERCASE'))).toMatchObject(
    refusal(404, 'TARGET_NOT_FOUND', { remediation }),
  );

  const copy = join(folder, 'copy.fods');
  await window.act(
    { do: 'click', label: 'plum' },
    menu('Format', 'Text', 'UPPERCASE'),
    { ...menu('Cut'), label: 'fig' },
    menu('File', 'Save a Copy'),
    { do: 'type', label: 'Name', text: `${copy}\n`, replace: true },
  );
  const cells = async () => [...(await readFile(copy, 'utf8').catch(() => '')).matchAll(/<text:p>(\w+)</g)];
  await expect.poll(async () => (await cells()).map(([, text]) => text)).toEqual(['pear', 'PLUM', 'apple']);
});

test('an open menu is listed, and its first item can be clicked', async ({ desktop, api, needs }) => {
  await needs('soffice');
  const { window } = await openText(desktop, api, ['Dear Sir']);
  await window.act(menu('Table'));
  expect((await window.look()).text).toContain('"Convert"');
  await window.act({ do: 'click', label: 'Insert Table' });
  await api.window('Insert Table');
});
