import { expect } from 'vitest';
import { test } from '../support/fixtures.js';
import { openSheet, openText } from './office.js';

test('a sheet opens', async ({ desktop, api, needs }) => {
  await needs('soffice');
  const { window } = await openSheet(desktop, api, [['Pear', 3]]);
  await expect.poll(async () => (await window.look()).text).toMatch(/Pear/);
});

test('a text opens', async ({ desktop, api, needs }) => {
  await needs('soffice');
  const { window } = await openText(desktop, api, ['Pear']);
  await expect.poll(async () => (await window.look()).text).toMatch(/Pear/);
});
