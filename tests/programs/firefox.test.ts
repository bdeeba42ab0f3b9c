import { expect } from 'vitest';
import { type Api, type Body, refusal } from '../support/api.js';
import type { Desktop } from '../support/desktop.js';
import { test } from '../support/fixtures.js';
import { until } from '../support/wait.js';
import { launchFirefox } from './firefox.js';
import { windowWithTree } from './tree.js';

const timeout = 40;
const click = (label: string) => ({ do: 'click', label, timeout });

/** The page adds to its title whatever is clicked or set. */
async function openPage(desktop: Desktop, api: Api, scale: number) {
  await launchFirefox(desktop, new URL('page.html', import.meta.url).href, scale);
  const hwnd = await windowWithTree(api, 'Page:', /link "our terms"/);
  const request = (steps: object[]) => ({ hwnd, steps, reply: 'none' });
  const act = (...steps: object[]): Promise<Body> => api.post('/api/act', request(steps));
  await act({ do: 'wait', condition: 'stable', timeout });
  return {
    hwnd,
    act,
    attempt: (...steps: object[]) => api.tryPost('/api/act', request(steps)),
    told: async () => /^Page: ?(.*) — /.exec((await api.window('Page:')).title)?.[1],
  };
}

test('a form is read and filled in, and a slow page is never far behind the keys', async ({ desktop, api, needs }) => {
  await needs('firefox-esr');
  const { hwnd, act, told } = await openPage(desktop, api, 1);
  const { text } = await api.post('/api/look', { hwnd });
  expect(text).toMatch(/text "🙂 Read our terms first".*link "our terms"/s);
  expect(text).toMatch(/combobox "Size" ="Size 0"/);
  expect(text).not.toMatch(/hunter2|●|listbox/);

  const { steps } = await act(
    { do: 'type', label: 'Letter', text: ' Sir', timeout },
    { do: 'type', label: 'City', text: 'İzmir', timeout },
    { do: 'select', label: 'Size', option: 'Size 70', timeout },
    { do: 'type', label: 'Name', text: 'Ayşe 中 🙂\n', timeout },
  );
  expect(steps.map(({ outcome }: Body) => outcome)).toEqual(Array(4).fill('confirmed'));
  await expect.poll(told).toBe('İzmir Size 70 Ayşe 中 🙂');

  await act({ do: 'type', label: 'Slow', text: 'a', timeout });
  const typing = api.tryPost('/api/key', { action: 'type', text: 'a'.repeat(5000), method: 'keys' });
  const handled = async (): Promise<number> => Number.parseInt((await told()) ?? '', 10);
  await until('the page to handle some keys', async () => (await handled()) > 200);
  await api.post('/api/release_all');
  const { body } = await typing;
  expect(body.code).toBe('CANCELLED');
  expect(body.sent - (await handled())).toBeLessThan(1000);
});

test('at scale 2 a click reaches its words, and is refused under an alert or a veil', async ({
  desktop,
  api,
  needs,
}) => {
  await needs('firefox-esr');
  const { act, attempt, told } = await openPage(desktop, api, 2);
  const coveredBy = (what: string) =>
    refusal(404, 'TARGET_NOT_FOUND', { error: expect.stringMatching(`covered by e\\d+ ${what}`) });
  const pay = { ...click('Pay'), timeout: 0 };

  await act(click('first'), click('Warn'), { do: 'wait', condition: 'text', label: 'Careful', timeout });
  expect(await attempt(pay)).toMatchObject(coveredBy('dialog'));
  await act(click('OK'), click('Shade'), { do: 'wait', condition: 'stable', timeout });
  expect(await attempt(pay)).toMatchObject(coveredBy('group'));
  expect(await told()).toBe('first');
});
