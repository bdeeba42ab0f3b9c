import { expect } from 'vitest';
import { test } from './pages.js';

test('a page is shown twice over', async ({ open }) => {
  for (const _ of [1, 2]) expect(await (await open('file-chooser.html')).evaluate('arrived')).toEqual([]);
});
