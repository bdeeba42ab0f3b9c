import { expect, test } from 'vitest';
import { windowsAndFocus } from '../../../src/desktop/find-window.js';
import { awaitLaunchedWindow } from '../../../src/desktop/launched-window.js';
import { scene } from '../agent/scene.js';
import { memoryWindow } from './memory-backend.js';

/** The person has window 1, titled "Editor", in front when a program with pid 7 is launched. */
async function afterLaunch(hasEnded: boolean, checkExit = () => {}) {
  const { desktop, services } = scene();
  const retitle = (title: string) => {
    desktop.windows = desktop.windows.map((each) => (each.id === 1 ? { ...each, title } : each));
  };
  retitle('Editor');
  const context = { ...services, signal: new AbortController().signal, owner: undefined };
  const before = await windowsAndFocus(context);
  const launched = { pid: 7, hasEnded: () => hasEnded, checkExit };
  const open = () => {
    desktop.windows = [...desktop.windows, memoryWindow(3, { title: 'New - Editor', pid: 7 })];
  };
  const found = async (title?: string, acceptsReused = true) =>
    (await awaitLaunchedWindow(context, launched, { before, title, timeoutMs: 10_000, acceptsReused }))?.id;
  return { retitle, open, found };
}

test.each(['Editor', undefined])(
  "the person's window does not pass for the new one by changing, given %s",
  async (title) => {
    const { retitle, open, found } = await afterLaunch(false);
    retitle('*Editor');
    setTimeout(open, 5000);
    expect(await found(title)).toBe(3);
  },
);

test.each([true, false])(
  'a window that the program reuses is found, if the launcher has ended: %s',
  async (hasEnded) => {
    const { retitle, found } = await afterLaunch(hasEnded);
    retitle('notes.txt - Editor');
    expect(await found('Editor')).toBe(1);
  },
);

test('a window that stays as it was is not the launched one', async () => {
  expect(await (await afterLaunch(true)).found('Editor')).toBeUndefined();
});

test("where no reused window is accepted, the person's does not pass even once the launcher has ended", async () => {
  const { retitle, open, found } = await afterLaunch(true);
  retitle('*Editor');
  setTimeout(open, 5000);
  expect(await found('Editor', false)).toBe(3);
});

test("a launcher's failure counts unless a window has got the expected title", async () => {
  const { retitle, found } = await afterLaunch(true, () => {
    throw new Error('exit status 1');
  });
  retitle('notes.txt - Editor');
  expect(await found('notes.txt')).toBe(1);
  await expect(found('Editor')).rejects.toThrow('exit status 1');
});
