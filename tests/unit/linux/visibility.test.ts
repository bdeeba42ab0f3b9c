import { expect, test } from 'vitest';
import type { TreeEntry } from '../../../src/platform/linux/atspi/tree-entry.js';
import { isScrolledViewport, viewInside } from '../../../src/platform/linux/atspi/visibility.js';
import { intersect, type Rect } from '../../../src/util/geometry.js';

const form = { x: 0, y: 0, width: 400, height: 300 };

test.each([
  [250, true],
  [302, false],
])('the first row of a pane at y=%i in a form of 300 shows: %s', (y, shows) => {
  const pane = { x: 10, y, width: 200, height: 150 };
  const view = viewInside({ view: form } as TreeEntry, 'group', 'scroll-pane', pane, 'gtk 3.24') as Rect;
  expect(intersect({ ...pane, height: 30 }, view) !== undefined).toBe(shows);
});

test("a page's own menu ends with the page, and its drop-down list does not", () => {
  const parent = { kind: 'document-web', innerView: form };
  const viewOf = (inCombo: boolean) => viewInside({ parent, inCombo } as TreeEntry, 'menu', 'menu', form, 'Chromium 1');
  expect([viewOf(false), viewOf(true)]).toEqual([form, undefined]);
});

test('what fills a pane does not show when only the border of that does', () => {
  const showsWith = (height: number): boolean => {
    const entry = { view: { ...form, height } } as TreeEntry;
    entry.parent = { kind: 'scroll-pane', children: [entry] } as TreeEntry;
    return isScrolledViewport(entry, () => true);
  };
  expect([showsWith(1), showsWith(40)]).toEqual([false, true]);
});
