import { expect, test } from 'vitest';
import { refusal } from '../../support/api.js';
import { node } from '../agent/scene.js';
import { type MemoryServer, serveInMemory } from './fixtures.js';

/** Gives the ref of the one button that the focused window then has. */
async function showButton({ api, desktop }: MemoryServer, name: string): Promise<string> {
  const rect = { x: 100, y: 100, width: 400, height: 300 };
  const nodes = [node('root', 'window', '', { rect }), node(name, 'button', name, { rect })];
  Object.assign(desktop.backend.accessibility ?? {}, { read: async () => ({ nodes, truncated: false }) });
  return (await api.post('/api/look', { find: name })).elements[0].ref;
}

test('a ref or a frame from before a restart presses nothing', async () => {
  const first = await serveInMemory();
  const ref = await showButton(first, 'Save');
  const { frame } = await first.api.get('/api/vision/frame?format=base64&region=0,0,400,400');
  await first.stop();

  const second = await serveInMemory({ dataDir: first.dataDir });
  expect(await showButton(second, 'Erase')).toMatch(/^e\d\d$/);
  await second.api.get('/api/vision/frame?format=base64&region=200,200,400,400');
  const click = (target: object) => second.api.tryPost('/api/act', { steps: [{ do: 'click', ...target }] });
  expect(await click({ ref })).toMatchObject(
    refusal(409, 'STALE_TARGET', { error: expect.stringContaining('before the server restarted') }),
  );
  expect(await click({ x: 200, y: 200, frame })).toMatchObject(refusal(409, 'STALE_TARGET'));
  expect(second.desktop.events).toEqual([]);
});
