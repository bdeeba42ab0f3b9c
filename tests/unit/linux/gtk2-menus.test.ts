import { expect, test } from 'vitest';
import { liesAcrossPopup } from '../../../src/platform/linux/atspi/gtk2-menus.js';
import type { TreeEntry } from '../../../src/platform/linux/atspi/tree-entry.js';

test('a GTK 2 menu item shows in its own open menu, not where another menu covers its old place', () => {
  const entry = { placement: { coordinates: 'screen', scale: 1, origin: { x: 0, y: 0 } } } as TreeEntry;
  const item = { x: 102, y: 50, width: 196, height: 25 };
  expect(liesAcrossPopup(entry, item, [{ x: 100, y: 20, width: 200, height: 300 }])).toBe(true);
  expect(liesAcrossPopup(entry, item, [{ x: 140, y: 20, width: 200, height: 300 }])).toBe(false);
  expect(liesAcrossPopup(entry, item, [])).toBe(false);
});
