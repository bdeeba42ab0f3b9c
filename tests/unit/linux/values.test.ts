import { expect, test } from 'vitest';
import { type ElementFacts, readValue } from '../../../src/platform/linux/atspi/describe.js';

test.each([
  ['5', { 'text-input-type': 'number', valuetext: '533' }, '533'],
  ['0', { 'text-input-type': 'number', valuetext: '0' }, '0'],
  ['', { valuetext: '0' }, ''],
  ['5', { 'text-input-type': 'text', valuetext: 'five eggs' }, '5'],
])("Chromium's spin button with the text %j and %j holds %j", async (text, attributes, value) => {
  const element = { textLength: async () => text.length, text: async () => text, attributes: async () => attributes };
  const facts = { element, kind: 'spin-button', role: 'spinbutton', toolkit: 'Chromium 1.0' };
  expect(await readValue(facts as unknown as ElementFacts)).toBe(value);
});
