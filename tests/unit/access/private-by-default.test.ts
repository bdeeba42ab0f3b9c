import { expect, test } from 'vitest';
import type { AccessibleNode } from '../../../src/platform/accessibility.js';
import type { Backend, Outline, WindowInfo, Windows } from '../../../src/platform/types.js';
import { parsePolicy } from '../../../src/policy/policy-file.js';
import { hidePrivateWindows } from '../../../src/policy/privacy/index.js';
import { ScreenControlError } from '../../../src/protocol/errors.js';
import { contains, type Rect } from '../../../src/util/geometry.js';
import { MemoryDesktop, memoryWindow } from '../core/memory-backend.js';

const PRIVATE = { code: 'PRIVATE_WINDOW' };
const PROTECTED = { code: 'PROCESS_PROTECTED' };
const PAGE = 'Screen Control · 127.0.0.1:8745';
const WALLPAPER = 0x777777;
const { signal } = new AbortController();
const at = (x: number): Rect => ({ x, y: 0, width: 10, height: 10 });

/** How much the desktop tells: all that it draws, only where windows are, or no places. */
type Kind = 'surfaces' | 'outlines' | 'list';

/** Each window is painted in its id. Window 1 is an editor's, and window 2 is that of `program`. */
function desk(program: string, rules: object = {}, kind: Kind = 'surfaces') {
  const desktop = new MemoryDesktop();
  const second = memoryWindow(2, { rect: at(20) });
  desktop.windows = [memoryWindow(1, { rect: at(0) }), second];
  const popups: Outline[] = [];
  const outlines = async () => shown();
  const shown = () => [
    ...popups,
    ...desktop.windows.filter((each) => !each.minimized).map((each) => ({ ...each, popup: false }) as Outline),
  ];
  desktop.paint = (x, y) => shown().find(({ rect }) => contains(rect, { x, y }))?.id ?? WALLPAPER;
  const processes: Record<number, [name: string, parent?: number]> = { 1001: ['editor'], 1002: [program] };
  const host = {
    async process(pid: number) {
      const [name, parent = 0] = processes[pid] ?? [];
      return name ? { pid, name, parent, system: false } : undefined;
    },
  };
  const places = { surfaces: { surfaces: outlines, outlines }, outlines: { outlines }, list: {} }[kind];
  const windows = { ...(desktop.backend.windows as Windows), ...places };
  const nodes: AccessibleNode[] = [];
  const raw: Backend = {
    ...desktop.backend,
    windows,
    accessibility: { read: async () => ({ nodes, truncated: false }) },
  };
  const backend = hidePrivateWindows(raw, { current: parsePolicy(Buffer.from(JSON.stringify(rules))) }, host);
  const coloursAt = (...xs: number[]) =>
    backend.screen.grab({ ...at(0), width: 100 }, ({ data }) => xs.map((x) => data.readUIntLE(x * 4, 3)));
  const listed = async () => (await backend.windows?.list())?.map(({ id }) => id);
  const click = (x: number) => backend.pointer.button('left', true, 1, { x, y: 5 });
  const addMenu = (id: number, pid: number, x: number) =>
    popups.push({ id, pid, rect: at(x), owner: null, popup: true, title: '', className: '' });
  return { desktop, second, processes, nodes, raw, windows, backend, coloursAt, listed, click, addMenu };
}

test.each<[string, Partial<WindowInfo>]>([
  ['keepassxc', {}],
  ['KeePass.exe', {}],
  ['1Password 7', {}],
  ['.bitwarden-wrapped', {}],
  ['Keychain Access', {}],
  ['polkit-kde-authentication-agent-1', {}],
  ['pinentry-gtk-2', { title: '' }],
  ['CredentialUIBroker.exe', {}],
  ['mono-sgen', { className: 'KeePass2' }],
  ['', { className: 'org.keepassxc.KeePassXC', pid: 0 }],
  ['firefox-esr', { title: 'Extension: (Bitwarden Password Manager) - Bitwarden — Mozilla Firefox' }],
  ['chrome.exe', { title: 'Bitwarden' }],
  ['chromium', { title: 'Password Manager - Chromium' }],
  ['firefox', { title: 'Passwords — Mozilla Firefox Private Browsing' }],
  ['msedge.exe', { title: 'Vaults | Bitwarden Web vault and 2 more pages - Personal - Microsoft Edge' }],
  ['any-browser', { title: `${PAGE} and 2 more pages - Microsoft\u200b\u00a0Edge` }],
])('%j with %j is private by default', async (program, window) => {
  const { second, listed, coloursAt, click } = desk(program);
  Object.assign(second, window);
  expect(await listed()).toEqual([1]);
  expect(await coloursAt(5, 25)).toEqual([1, 0]);
  await expect(click(25)).rejects.toMatchObject(PRIVATE);
});

test.each<[string, Partial<WindowInfo>]>([
  ['code', { title: 'README.md - Screen Control - Visual Studio Code' }],
  ['firefox', { title: 'Screen Control · Releases · GitHub — Mozilla Firefox' }],
  ['chromium', { title: 'Bitwarden - Wikipedia - Chromium' }],
  ['chromium', { title: 'Passwords - Chromium' }],
  ['nautilus', { title: 'Passwords' }],
  ['secrets.py', { title: 'keepassxc notes' }],
  ['', { pid: 0 }],
])('%j with %j is public', async (program, window) => {
  const { second, listed, coloursAt } = desk(program);
  Object.assign(second, window);
  expect(await listed()).toEqual([1, 2]);
  expect(await coloursAt(25)).toEqual([2]);
});

test("public_windows lifts a default, but not the owner's rule or a prompt over the window", async () => {
  const rule = { process: 'keepassxc' };
  const { desktop, processes, listed } = desk('keepassxc', { public_windows: { title: 'Window 2' } });
  desktop.windows.push(memoryWindow(3, { owner: 2, pid: 1002 }), memoryWindow(4, { owner: 2 }));
  processes[1004] = ['pinentry'];
  expect(await listed()).toEqual([1, 2, 3]);
  expect(await desk('keepassxc', { public_windows: rule, private_windows: rule }).listed()).toEqual([1]);
  expect(await desk('keepassxc', { only_windows: rule }).listed()).toEqual([]);
});

test.each([
  ['ssh-askpass', true, []],
  ['ssh-askpass', false, ['text x']],
  ['keepassxc', true, ['text x']],
])('beside %s, with the keyboard grabbed (%s), an editor is sent %j', async (program, isGrabbed, events) => {
  const { desktop, windows, backend } = desk(program);
  windows.keysAreGrabbed = async () => isGrabbed;
  const typing = backend.keyboard.startTyping('x', null, signal).then((typist) => typist.write('x', signal));
  await typing.catch((error) => expect(error).toMatchObject(PRIVATE));
  expect(desktop.events).toEqual(events);
});

test('a desktop whose windows cannot be listed stays usable, unless the owner has set a rule', async () => {
  const unable = () => Promise.reject(new ScreenControlError('BACKEND_UNAVAILABLE', 'No list here.'));
  const blind = (rules: object) => {
    const made = desk('editor', rules, 'outlines');
    Object.assign(made.windows, { list: unable, get: unable, focused: unable, outlines: unable });
    return made;
  };
  const { desktop, backend, coloursAt, click } = blind({});
  expect(await coloursAt(5)).toEqual([1]);
  await click(5);
  await (await backend.keyboard.startTyping('x', null, signal)).write('x', signal);
  expect(desktop.events).toEqual(['down left', 'text x']);
  await expect(blind({ only_windows: [] }).coloursAt(5)).rejects.toMatchObject(PRIVATE);
});

test('pictures are reused only while nothing is private, and one that a private window enters is dropped', async () => {
  const { desktop, second, raw, backend, coloursAt } = desk('chromium');
  raw.screen.revision = async () => 7;
  expect(await backend.screen.revision?.()).toBe(7);
  const drawn = { x: 0, y: 0, width: 1, height: 1 };
  raw.screen.drawnSince = () => drawn;
  expect(backend.screen.drawnSince?.(7)).toBe(drawn);
  const { paint } = desktop;
  desktop.paint = (x, y) => Object.assign(second, { title: PAGE }) && paint(x, y);
  expect(await coloursAt(5, 25)).toEqual([1, 0]);
  // That picture's mask would otherwise outlast its reason.
  expect(backend.screen.drawnSince?.(7)).toBeUndefined();
  expect(await backend.screen.revision?.()).toBeUndefined();
});

test("a browser's menu goes with its top window, so the page does not disable the others", async () => {
  const { desktop, second, addMenu, click } = desk('chromium');
  Object.assign(second, { title: PAGE, pid: 1001 });
  addMenu(5, 1001, 60);
  await click(65);
  desktop.windows.reverse();
  await expect(click(65)).rejects.toMatchObject(PRIVATE);
});

test('where only the places of windows are known, the part that shows is black and refuses clicks', async () => {
  const { desktop, second, backend, coloursAt, click } = desk('chromium', {}, 'outlines');
  second.title = PAGE;
  desktop.windows[0] = memoryWindow(1, { rect: at(15) });
  expect(await coloursAt(22, 27, 50)).toEqual([1, 0, WALLPAPER]);
  await click(22);
  await expect(click(27)).rejects.toMatchObject(PRIVATE);
  desktop.pointer = null as never;
  await expect(backend.pointer.button('left', true, 1)).rejects.toMatchObject(PRIVATE);
  expect(desktop.events).toEqual(['down left']);
});

test('where windows have no pixels of their own, one that lies over passwords is black there', async () => {
  const { desktop, coloursAt } = desk('keepassxc', {}, 'outlines');
  desktop.windows[0] = memoryWindow(1, { rect: at(15) });
  expect(await coloursAt(17, 22, 27)).toEqual([1, 0, 0]);
});

test('where no places are known, the refusal says what the person can do', async () => {
  const { second, coloursAt } = desk('keepassxc', {}, 'list');
  await expect(coloursAt(5)).rejects.toMatchObject({ ...PRIVATE, remediation: expect.stringContaining('minimise') });
  second.minimized = true;
  expect(await coloursAt(5)).toEqual([1]);
});

test.each<Kind>(['surfaces', 'outlines'])(
  'with %s, only_windows leaves a window, its dialog and its menu',
  async (kind) => {
    const { desktop, backend, addMenu, listed, coloursAt, click } = desk(
      'mail',
      { only_windows: { title: 'Window 1' } },
      kind,
    );
    desktop.windows.push(memoryWindow(3, { owner: 1, rect: at(40) }));
    addMenu(5, 1001, 60);
    addMenu(6, 1002, 70);
    expect(await listed()).toEqual([1, 3]);
    expect(await coloursAt(5, 25, 45, 65, 75, 95)).toEqual([1, 0, 3, 5, 0, kind === 'surfaces' ? WALLPAPER : 0]);
    for (const x of [25, 75, 95]) await expect(click(x)).rejects.toMatchObject(PRIVATE);
    for (const focused of [2, null]) {
      desktop.focused = focused;
      await expect(backend.keyboard.send(0, true)).rejects.toMatchObject(PRIVATE);
    }
    for (const x of [5, 45, 65]) await click(x);
    expect(desktop.events).toHaveLength(3);
  },
);

test('no process is killed that a private window needs', async () => {
  const { desktop, second, processes, backend } = desk('chromium');
  Object.assign(second, { title: PAGE, minimized: true });
  desktop.windows.push(memoryWindow(3, { pid: 1002 }), memoryWindow(4));
  Object.assign(processes, {
    1002: ['chromium', 7],
    7: ['bash'],
    8: ['renderer', 1002],
    9: ['keepassxc'],
    1004: ['viewer', 1002],
    10: ['sleep'],
  });
  for (const pid of [1002, 7, 8, 9]) await expect(backend.checkKill?.(pid), `${pid}`).rejects.toMatchObject(PROTECTED);
  for (const pid of [1001, 1004, 10]) await backend.checkKill?.(pid);
});

test('with only_windows, only its programs are killed', async () => {
  const { processes, backend } = desk('mail', { only_windows: { process: 'editor' } });
  processes[10] = ['sleep'];
  for (const pid of [1002, 10]) await expect(backend.checkKill?.(pid)).rejects.toMatchObject(PROTECTED);
  await backend.checkKill?.(1001);
});

test('a window is not closed while it has a private dialog, nor a terminal that a private program runs in', async () => {
  const { desktop, second, processes, backend } = desk('keepassxc');
  second.owner = 1;
  await expect(backend.windows?.close(1)).rejects.toMatchObject(PRIVATE);
  second.owner = null;
  Object.assign(processes, { 1001: ['xterm'], 1002: ['keepassxc', 1001] });
  await expect(backend.windows?.close(1)).rejects.toMatchObject(PRIVATE);
  processes[1001] = ['thunar'];
  await backend.windows?.close(1);
  expect(desktop.windows).toEqual([second]);
});

test("a tree loses a private dialog, the page's tab, and in a taskbar the titles of private windows", async () => {
  const { processes, nodes, backend } = desk('CredentialUIBroker.exe');
  const rows = [
    ['a', null, 'window', 'Editor'],
    ['b', 'a', 'dialog', 'Window 2'],
    ['c', 'b', 'textbox', 'User'],
    ['d', 'a', 'tab', PAGE],
    ['e', 'a', 'document', PAGE],
    ['f', 'e', 'button', 'Resume'],
    ['g', 'a', 'button', 'Window 2'],
  ];
  nodes.push(...rows.map(([id, parent, role, name]) => ({ id, parent, role, name }) as AccessibleNode));
  const names = async (pid = 1001) =>
    (await backend.accessibility?.read({ ...memoryWindow(1), pid }, { timeoutMs: 1, maxNodes: 9 }, signal))?.nodes.map(
      ({ name }) => name,
    );
  expect(await names()).toEqual(['Editor', 'private window', 'Window 2']);
  processes[2001] = ['xfce4-panel'];
  expect(await names(2001)).toEqual(['Editor', 'private window', 'private window']);
});

test.each([
  [{}, [1, 2]],
  [{ private_windows: [{ process: 'signal' }] }, [1]],
  [{ private_windows: [{ process: 'signal' }], public_windows: [{ process: 'ShellExperienceHost' }] }, [1, 2]],
])("with %j, Windows' notifications, which may quote any program, leave %j listed", async (rules, ids) => {
  expect(await desk('ShellExperienceHost.exe', rules).listed()).toEqual(ids);
});

test("a tree's record is withheld if a part of the tree is private", async () => {
  const { desktop } = desk('browser');
  const tab: AccessibleNode = { id: 'tab', parent: null, role: 'tab', name: 'News', states: [], rect: null };
  const read = async () => ({ nodes: [tab], truncated: false, record: { format: 'uia' as const, elements: [tab] } });
  const policy = { current: parsePolicy(Buffer.from('{"private_windows":[{"title":"Bank"}]}')) };
  const { accessibility } = hidePrivateWindows({ ...desktop.backend, accessibility: { read } }, policy, {
    process: async () => undefined,
  });
  const record = async () =>
    (await accessibility?.read(memoryWindow(1), { timeoutMs: 1, maxNodes: 9 }, signal))?.record;
  expect(await record()).toBeDefined();
  tab.name = 'My Bank';
  expect(await record()).toBeUndefined();
});
