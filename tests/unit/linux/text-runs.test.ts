import { expect, test } from 'vitest';
import { Element } from '../../../src/platform/linux/atspi/element.js';
import { splitIntoRuns } from '../../../src/platform/linux/atspi/text-runs.js';
import type { Bus } from '../../../src/platform/linux/dbus.js';

test("Firefox's padding after an emoji is not text, but the same character elsewhere is", async () => {
  const bus = { call: async () => 'a\ufeff🙂\ufeffb' } as unknown as Bus;
  expect(await new Element(bus, [':1.1', '/field']).text(0, 5)).toBe('a\ufeff🙂b');
});

test('text is cut at its child elements, without bullets and blanks, and keeps its offsets', () => {
  expect(splitIntoRuns('• 🙂 Read \ufffc \ufffc first\n')).toEqual([
    { place: 0, start: 2, text: '🙂 Read', written: ' 🙂 Read ' },
    { place: 2, start: 14, text: 'first', written: ' first\n' },
  ]);
});
