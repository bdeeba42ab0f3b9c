import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { locate } from '../e2e/web/ui.js';
import { launchFirefox } from '../programs/firefox.js';
import { Desktop } from '../support/desktop.js';
import { forThisTest, test } from '../support/fixtures.js';
import { startServer } from '../support/server.js';
import { withLongTimeouts } from '../support/steps.js';

// Playwright drives only its own build of Firefox, so a second server drives this one.
test('in Firefox it shows the trace, takes control, stops and resumes', async ({ receiver, api, needs }) => {
  await needs('firefox-esr');
  const at = await locate(receiver, api);
  const elsewhere = await forThisTest(Desktop.start({ width: 1500, height: 1000 }));
  const { api: driver, dataDir } = await forThisTest(startServer({ env: elsewhere.env }));
  await writeFile(join(dataDir, 'policy.json'), JSON.stringify({ public_windows: { title: 'Screen Control' } }));
  await launchFirefox(elsewhere, api.url);
  const { hwnd } = await driver.window('Screen Control · ');
  const act = (...steps: object[]) => driver.post('/api/act', { hwnd, steps: withLongTimeouts(steps), reply: 'none' });
  const shows = (label: string) => ({ do: 'wait', condition: 'text', label });

  await act(shows('The agent can act'));
  await api.post('/api/act', { steps: [{ do: 'click', ...at(50, 50), frame: 'screen' }] });
  await act({ do: 'click', label: 'Before' }, shows('Not live'), shows('The screen before'), {
    do: 'key',
    keys: 'esc',
  });

  receiver.clear();
  await act({ do: 'click', label: 'Take control' }, shows('Keys go to the desktop'));
  const [x, y, width, height] = (await driver.post('/api/look', { hwnd, find: 'Live picture' })).elements[0].box;
  const point = at(120, 90);
  await driver.post('/api/mouse', {
    action: 'click',
    x: Math.round(x + (point.x * width) / 1280),
    y: Math.round(y + (point.y * height) / 800),
  });
  await driver.post('/api/key', { action: 'type', text: 'Hi there\n' });
  await expect.poll(() => receiver.text).toBe('Hi there\n');
  const near = (value: number) => expect.closeTo(value, -1);
  expect(receiver.of('button')).toMatchObject([{ down: true, x: near(120), y: near(90) }, { down: false }]);

  await act({ do: 'click', label: 'Stop' }, shows('The agent can look, but not act'), { do: 'click', label: 'Resume' });
  await expect.poll(() => api.get('/api/held')).toMatchObject({ paused: false });
});
