/** What no route shows by itself, on the backend directly. */
import koffi from 'koffi';
import { expect, onTestFinished, vi } from 'vitest';
import { createBackend } from '../../../src/platform/x11/index.js';
import { getNumbers, setProperty } from '../../../src/platform/x11/wire/properties.js';
import { ignore } from '../../../src/util/async.js';
import { silentLogger } from '../../../src/util/log.js';
import type { Desktop } from '../../support/desktop.js';
import { forThisTest, test } from '../../support/fixtures.js';
import { until } from '../../support/wait.js';
import { connectTo, secondSeatDevices } from './x-server.js';

async function start(desktop: Desktop, variables: NodeJS.ProcessEnv = {}) {
  const env = { ...desktop.env, ...variables };
  const context = { env, dataDir: desktop.home, leftovers: { set: ignore }, log: silentLogger };
  const backend = await forThisTest(Promise.resolve(createBackend(context)));
  const { screen, windows, keyboard } = backend;
  if (!windows) throw new Error('The backend has no windows.');
  const x = await connectTo(desktop);
  const create = async (values: { overrideRedirect?: number; backgroundPixel?: number }): Promise<number> => {
    const id = x.newId();
    await x.call('CreateWindow', id, x.root, 30, 40, 200, 100, 0, 0, 0, 0, values);
    return id;
  };
  return { backend, screen, windows, keyboard, x, create };
}

test('the screen is captured without the native addon', async ({ desktop }) => {
  const load = vi.spyOn(koffi, 'load').mockThrow(new Error('The native addon cannot be used.'));
  onTestFinished(() => load.mockRestore());
  const { screen, x, create } = await start(desktop);
  await x.call('MapWindow', await create({ overrideRedirect: 1, backgroundPixel: 0x112233 }));
  const pixel = await screen.grab({ x: 50, y: 50, width: 9, height: 9 }, ({ data }) => [...data.subarray(0, 3)]);
  expect(pixel).toEqual([0x33, 0x22, 0x11]);
  expect(load).toHaveBeenCalled();
});

test('characters are asked about again when the focus has moved since the last', async ({ desktop, receiver }) => {
  const { keyboard } = await start(desktop);
  const { signal } = new AbortController();
  const typist = await keyboard.startTyping('ab', null, signal);
  await typist.write('a', signal);
  const other = await desktop.receiver({ title: 'Other' });
  await expect(typist.write('b', signal, () => Promise.reject(new Error('Moved')))).rejects.toThrow('Moved');
  await typist.finish();
  expect([(await receiver.settle()).text, (await other.settle()).text]).toEqual(['a', '']);
});

test('a popup is a surface with its owner and process, and no listed window', async ({ desktop, receiver }) => {
  const { windows, x, create } = await start(desktop);
  const [owner] = await windows.list();
  const popup = await create({ overrideRedirect: 1 });
  await setProperty(x, popup, 'WM_NAME', 'STRING', 'Menu');
  await setProperty(x, popup, 'WM_TRANSIENT_FOR', 'WINDOW', [owner?.id ?? 0]);
  await x.call('MapWindow', popup);
  expect(await windows.surfaces?.()).toMatchObject([
    { id: popup, rect: { x: 30, y: 40, width: 200, height: 100 }, pid: process.pid, owner: owner?.id, popup: true },
    { id: owner?.id, rect: owner?.rect, pid: receiver.child.pid, owner: null, popup: false },
  ]);
  expect((await windows.list()).map(({ title }) => title)).toEqual([receiver.title]);
});

test("a window cannot pass as another process's, and closing never disconnects its program", async ({ desktop }) => {
  const { windows, x, create } = await start(desktop);
  const id = await create({});
  await setProperty(x, id, '_NET_WM_NAME', 'UTF8_STRING', 'Görüşme 会议');
  await setProperty(x, id, '_NET_WM_PID', 'CARDINAL', [1]);
  await x.call('MapWindow', id);
  const listed = await until('the window', async () => (await windows.list()).find((window) => window.id === id));
  expect(listed).toMatchObject({ title: 'Görüşme 会议', pid: process.pid });
  await expect(windows.close(id)).rejects.toMatchObject({ code: 'OPERATION_FAILED' });
  expect(await windows.get(id + 2 ** 32)).toBeUndefined();
});

test('windows that vanish in the middle of a listing are left out of it', async ({ desktop, receiver }) => {
  const { windows, x, create } = await start(desktop);
  for (let round = 0; round < 20; round++) {
    const id = await create({ overrideRedirect: round % 2 });
    await setProperty(x, id, 'WM_NAME', 'STRING', 'Brief');
    await x.call('MapWindow', id);
    const [listed] = await Promise.all([
      windows.list(),
      windows.surfaces?.(),
      windows.focused(),
      x.call('DestroyWindow', id),
    ]);
    expect(listed.map(({ title }) => title)).toContain(receiver.title);
    await expect(windows.change(id, 'topmost')).rejects.toMatchObject({ code: 'WINDOW_NOT_FOUND' });
  }
});

test('on KDE no second seat is added, unless the owner asks for one', async ({ desktop, receiver }) => {
  const { windows, x } = await start(desktop);
  const { id } = await until('the window', async () =>
    (await windows.list()).find(({ title }) => title === receiver.title),
  );
  const accepts = async (variables: NodeJS.ProcessEnv) =>
    (await start(desktop, variables)).backend.background?.accepts(id, 'text');
  expect([await accepts({}), await accepts({ XDG_CURRENT_DESKTOP: 'KDE' })]).toEqual([true, false]);

  const [manager = 0] = await getNumbers(x, x.root, '_NET_SUPPORTING_WM_CHECK');
  const nameManager = (name: string) => setProperty(x, manager, '_NET_WM_NAME', 'UTF8_STRING', name);
  onTestFinished(() => nameManager('Openbox'));
  await nameManager('KWin');
  expect([await accepts({}), await accepts({ SCREEN_CONTROL_SECOND_SEAT: '1' })]).toEqual([false, true]);
  const { backend } = await start(desktop);
  const why = expect.stringContaining('SCREEN_CONTROL_SECOND_SEAT=1');
  await expect(backend.background?.open(id, new AbortController().signal)).rejects.toMatchObject({ message: why });
  expect(await backend.capabilities()).toMatchObject({ background_input: false, limits: { background_input: why } });
  expect(await secondSeatDevices(x)).toEqual([]);
});
