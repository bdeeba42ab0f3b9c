import fc from 'fast-check';
import { expect } from 'vitest';
import { Display } from '../../../src/platform/x11/display.js';
import { createWindows } from '../../../src/platform/x11/windows/index.js';
import { u16, u32 } from '../../../src/platform/x11/wire/bytes.js';
import type { XConnection } from '../../../src/platform/x11/wire/connection.js';
import { unlessRefused } from '../../../src/platform/x11/wire/errors.js';
import { setProperty } from '../../../src/platform/x11/wire/properties.js';
import { forThisTest, test } from '../../support/fixtures.js';
import { connectTo, startBareServer } from './x-server.js';

const REPARENT_WINDOW = 7;
const ICONIC = 3;

type Change = (x: XConnection, id: number, other: number, step: number) => Promise<unknown>;

const make: Change = async (x, id) => {
  await x.call('CreateWindow', id, x.root, 0, 0, 50, 50, 0, 0, 0, 0, {});
  await setProperty(x, id, 'WM_NAME', 'STRING', `Window ${id}`);
  await x.call('MapWindow', id);
};
const reparent: Change = (x, id, parent, step) =>
  x.send('Reparent', REPARENT_WINDOW, 0, [u32(id, parent), u16(step, 5)]);

/** All that a program or a window manager can do to a window. */
const CHANGES: Change[] = [
  make,
  reparent,
  (x, id, _other, step) => reparent(x, id, x.root, step),
  (x, id) => x.call('MapWindow', id),
  (x, id) => x.call('UnmapWindow', id),
  (x, id, other, step) => x.call('DestroyWindow', id).then(() => make(x, id, other, step)),
  (x, id, _other, step) => x.call('ConfigureWindow', id, { x: step, width: 20 + step }),
  (x, id) => x.call('ConfigureWindow', id, { stackMode: 0 }),
  (x, id) => x.call('SetInputFocus', id, 2),
  (x, id, _other, step) => setProperty(x, id, 'WM_NAME', 'STRING', `Title ${step}`),
  (x, id, _other, step) => setProperty(x, id, 'WM_STATE', 'WM_STATE', [step % 2 ? 1 : 3, 0]),
  (x, id, other) => setProperty(x, id, 'WM_TRANSIENT_FOR', 'WINDOW', [other]),
  (x, id) => setProperty(x, x.root, '_NET_SUPPORTING_WM_CHECK', 'WINDOW', [id]),
];

/** Without what only a reader that has been there all along can know. */
async function allSeenBy(display: Display, ids: number[]): Promise<string> {
  const windows = createWindows(display);
  const readings = [windows.list(), windows.focused(), windows.surfaces?.(), ...ids.map((id) => windows.get(id))];
  const skipHistory = (key: string, value: unknown) => (key === 'instance' || key === 'left' ? undefined : value);
  return JSON.stringify(await Promise.all(readings), skipHistory, 1);
}

test('what is kept of windows is what a new connection reads, after every kind of change', async ({ folder }) => {
  const server = await startBareServer(folder);
  const x = await connectTo(server);
  const lasting = await forThisTest(Promise.resolve(new Display(server.env)));
  const ids = [x.newId(), x.newId(), x.newId(), x.newId()];
  for (const id of ids) await make(x, id, id, 0);
  const pick = <T>(items: T[]) => fc.noBias(fc.constantFrom(...items));
  const steps = fc.sample(fc.tuple(pick(CHANGES), pick(ids), pick(ids)), { seed: 20_270_101, numRuns: 200 });
  const seen = new Set<string>();
  for (const [step, [change, id, other]] of steps.entries()) {
    await change(x, id, other, step).catch(unlessRefused);
    const fresh = new Display(server.env);
    const truth = await allSeenBy(fresh, ids).finally(() => fresh.close());
    expect(await allSeenBy(lasting, ids), `step ${step}: ${change}`).toBe(truth);
    seen.add(truth);
  }
  expect(seen.size).toBeGreaterThan(50);
});

test('a window that begins minimised is listed, though it has never been shown', async ({ folder }) => {
  const server = await startBareServer(folder);
  const x = await connectTo(server);
  const windows = createWindows(await forThisTest(Promise.resolve(new Display(server.env))));
  expect(await windows.list()).toEqual([]);
  const id = x.newId();
  await x.call('CreateWindow', id, x.root, 0, 0, 50, 50, 0, 0, 0, 0, {});
  await setProperty(x, id, 'WM_NAME', 'STRING', 'Mail');
  await setProperty(x, id, 'WM_STATE', 'WM_STATE', [ICONIC, 0]);
  expect(await windows.list()).toMatchObject([{ id, minimized: true }]);
});
