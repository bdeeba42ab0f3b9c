import { expect, test } from 'vitest';
import { betweenArrows, lostPlace, notePlace } from '../../../src/platform/linux/atspi/gtk3-places.js';
import type { TreeEntry } from '../../../src/platform/linux/atspi/tree-entry.js';

const BOX = { x: 100, y: 300, width: 200, height: 30 };

/** A button with no place, in a parent at `BOX`. */
function buttonIn(id: string, width: number, parent: object): TreeEntry {
  const element = { id, ask: async () => [width, BOX.height], role: async () => 'push-button' };
  return { element, parent: { extents: BOX, ...parent } } as unknown as TreeEntry;
}

test('what fills a box has its place, also where it lies over something else', async () => {
  expect(await lostPlace(buttonIn('only', 200, { kind: 'panel', children: [{}] }))).toEqual(BOX);
  expect(await lostPlace(buttonIn('cover', 200, { kind: 'panel', children: [{}, {}] }))).toEqual(BOX);
  expect(await lostPlace(buttonIn('page', 200, { kind: 'page-tab', children: [{}] }))).toBeUndefined();
});

test('a part of a row lies where it lay before the scroll, while its size is the same', async () => {
  const row = { kind: 'filler', hasLostPlace: true };
  const button = buttonIn('part', 80, row);
  expect(await lostPlace(button)).toBeUndefined();
  notePlace(button.element, { x: 220, y: 900, width: 80, height: 30 }, { ...BOX, y: 900 });
  expect(await lostPlace(button)).toEqual({ x: 220, y: 300, width: 80, height: 30 });
  expect(await lostPlace(buttonIn('part', 90, row))).toBeUndefined();
});

test('only a drop-down list that may scroll hides what lies at its ends', () => {
  expect(betweenArrows({ x: 0, y: 0, width: 100, height: 800 })).toEqual({ x: 0, y: 24, width: 100, height: 752 });
  expect(betweenArrows(BOX)).toBeUndefined();
});
