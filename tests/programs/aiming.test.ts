import { expect } from 'vitest';
import { test } from './pages.js';

test('clicks reach buttons under a veil that lets them through, a sticky header and the edge of a pane', async ({
  open,
}) => {
  const page = await open('covers.html');
  const loads = [4, 30, 27].map((shelf) => ({ do: 'click', label: 'Load', near: `Shelf ${shelf}` }));
  await page.act({ do: 'click', label: 'Close' }, ...loads);
  await expect.poll(() => page.evaluate('arrived')).toEqual(['Close', 'Load4', 'Load30', 'Load27']);
});

test("a field's suggestions are closed, and not taken, to reach the next field", async ({ open }) => {
  const page = await open('covers.html');
  await page.act(
    { do: 'type', label: 'Glaze', text: 'Cel' },
    { do: 'type', label: 'Cone', text: '6' },
    { do: 'click', label: 'Note' },
  );
  await expect.poll(() => page.evaluate('arrived')).toEqual(['Cel/6']);
});

test('a form in a frame from another site is scrolled to and filled in', async ({ open }) => {
  const page = await open('framed.html');
  await page.act(
    { do: 'type', label: 'Plot name', text: 'Long acre' },
    { do: 'select', label: 'Day', option: 'Saturday' },
    { do: 'click', label: 'Book delivery' },
  );
  await expect.poll(() => page.evaluate('arrived')).toEqual(['Long acre, Saturday']);
});

test('a drag scrolls to its end with the button held', async ({ open }) => {
  const page = await open('drags.html');
  await page.act(
    { do: 'drag', label: 'Song 3', to_label: 'Song 40' },
    { do: 'drag', label: 'Bed 2', to_label: 'Bed 35' },
  );
  await expect.poll(() => page.evaluate('arrived')).toEqual(['Song 3 at 40', 'Bed 2 on Bed 35']);
});

test('a drag is not let go on what covers a part of its end', async ({ open }) => {
  const page = await open('covered-drops.html');
  await page.act(
    { do: 'drag', label: 'Tray 1', to_label: 'Compost' },
    { do: 'drag', label: 'Tray 5', to_label: 'Tray 7' },
  );
  await expect.poll(() => page.evaluate('arrived')).toEqual(['Tray 1 on Compost', 'Tray 5 on Tray 7']);
});
