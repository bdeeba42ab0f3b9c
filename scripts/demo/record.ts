/**
 * A scripted agent fills in a form on one private desktop. The web page shows that on a second, whose own server
 * takes the pictures. Each frame of the GIF is one step, so it does not show real time.
 */
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import sharp from 'sharp';
import { sleep } from '../../src/util/async.js';
import type { Size } from '../../src/util/geometry.js';
import { Api } from '../../tests/support/api.js';
import { Desktop } from '../../tests/support/desktop.js';
import { startServer } from '../../tests/support/server.js';

const FORM = new URL('order-form.html', import.meta.url).href;
const AGENTS_SCREEN = { width: 880, height: 620 };
const PAGE = { width: 1340, height: 820 };
const GIF_WIDTH = 1005;
const FRAME_MS = 1200;
/** For the stream to catch up, and well within the time that a click stays marked. */
const SETTLE_MS = 900;

const STEPS = [
  { do: 'type', label: 'Item', text: 'Printer paper, 5 boxes' },
  { do: 'type', label: 'Deliver to', text: 'Café Müller, São Paulo' },
  { do: 'select', label: 'Shipping', option: 'Express' },
  { do: 'click', label: 'Send me a receipt' },
  { do: 'click', label: 'Place order' },
];

const cleanUps: (() => Promise<void>)[] = [];

async function openDesk(size: Size): Promise<{ desktop: Desktop; api: Api }> {
  const desktop = await Desktop.start(size);
  cleanUps.unshift(() => desktop.close());
  const server = await startServer({ env: desktop.env });
  cleanUps.unshift(() => server.close());
  // The page is private by default, and here it is what is pictured.
  await writeFile(join(server.dataDir, 'policy.json'), JSON.stringify({ public_windows: { title: 'Screen Control' } }));
  return { desktop, api: server.api };
}

async function show(desktop: Desktop, api: Api, url: string, title: string, text: string, flags: string[]) {
  await desktop.chromium(url, ['--force-renderer-accessibility', ...flags]);
  const { hwnd } = await api.window(title);
  await api.post('/api/act', { hwnd, steps: [{ do: 'wait', condition: 'text', label: text, timeout: 60 }] });
}

async function perform(): Promise<Buffer[]> {
  const [stage, studio] = [await openDesk(AGENTS_SCREEN), await openDesk(PAGE)];
  await stage.desktop.run('xsetroot', ['-solid', '#35506b']);
  const placed = ['--window-position=130,55', '--window-size=620,490'];
  await show(stage.desktop, stage.api, FORM, 'Order form', 'Place order', placed);
  await show(studio.desktop, studio.api, stage.api.url, 'Screen Control', 'The agent can act', ['--kiosk']);

  const frames: Buffer[] = [];
  const shoot = async (): Promise<void> => {
    await sleep(SETTLE_MS);
    const { hwnd } = await studio.api.window('Screen Control');
    frames.push(await studio.api.get(`/api/window/capture?hwnd=${hwnd}&client=1`));
  };
  const agent = new Api(stage.api.url, (await stage.api.post('/api/keys', { action: 'create', name: 'agent' })).key);
  await agent.post('/api/look');
  await shoot();
  for (const step of STEPS) {
    await agent.post('/api/act', { steps: [step] });
    await shoot();
  }
  await agent.tryPost('/api/key', { action: 'hotkey', keys: 'alt+f4' });
  await shoot();
  await studio.api.post('/api/act', { steps: [{ do: 'click', label: 'Stop', role: 'button' }] });
  await agent.tryPost('/api/act', { steps: [{ do: 'click', label: 'Place order' }] });
  await shoot();
  return frames;
}

export async function record(folder: string): Promise<void> {
  try {
    const frames = await perform();
    await mkdir(folder, { recursive: true });
    await sharp(frames[STEPS.length]).png({ palette: true }).toFile(join(folder, 'web-ui.png'));
    const small = await Promise.all(frames.map((frame) => sharp(frame).resize(GIF_WIDTH).toBuffer()));
    const delay = small.map((_, index) => (index === small.length - 1 ? 3 * FRAME_MS : FRAME_MS));
    await sharp(small, { join: { animated: true } })
      .gif({ delay, dither: 0, interFrameMaxError: 4 })
      .toFile(join(folder, 'agent-at-work.gif'));
  } finally {
    for (const cleanUp of cleanUps) await cleanUp();
  }
}
