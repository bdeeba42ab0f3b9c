import { expect } from 'vitest';
import { type Api, type Body, refusal } from '../../support/api.js';
import type { Desktop } from '../../support/desktop.js';
import { test } from '../../support/fixtures.js';
import { withLongTimeouts } from '../../support/steps.js';

/** The page adds the id of whatever is clicked to its title. */
async function openShop(desktop: Desktop, api: Api, scale = 1) {
  const flags = [`--force-device-scale-factor=${scale}`, `--window-size=${900 / scale},${750 / scale}`];
  await desktop.chromium(new URL('overlays.html', import.meta.url).href, flags);
  const { hwnd } = await api.window('Shop:');
  const attempt = (...steps: object[]) =>
    api.tryPost('/api/act', { hwnd, steps: withLongTimeouts(steps), reply: 'none' });
  await attempt({ do: 'wait', condition: 'text', label: 'Gift wrap', timeout: 40 });
  return { attempt, title: async () => (await api.window('Shop:')).title };
}

const click = (label: string) => ({ do: 'click', label });

test.for([1, 1.5])(
  "at scale %d a click reaches its target and not the page's bars, or is refused",
  async (scale, { desktop, api, needs }) => {
    await needs('chromium');
    const { attempt, title } = await openShop(desktop, api, scale);
    const error = expect.stringMatching(/is covered by e\d+ button "Accept cookies"/);
    expect(await attempt({ ...click('Buy'), timeout: 0 })).toMatchObject(refusal(404, 'TARGET_NOT_FOUND', { error }));

    const { body } = await attempt(...['read our terms', 'Last', 'Framed', 'Middle', 'Log out'].map(click));
    expect(body, JSON.stringify(body)).toMatchObject({ ok: true });
    await expect.poll(title).toBe('Shop: wrapped last framed middle logout');
  },
);

test('fields under their own drawing, and the parts of a date, are set and read back', async ({
  desktop,
  api,
  needs,
}) => {
  await needs('chromium');
  const { attempt } = await openShop(desktop, api);
  const parts = Object.entries({ Month: '12', Day: '25', Year: '2031', Code: 'x = 1' });
  const { body } = await attempt(click('Gift wrap'), ...parts.map(([label, text]) => ({ do: 'type', label, text })));
  expect(body.steps.map(({ outcome }: Body) => outcome)).toEqual(Array(5).fill('confirmed'));
});
