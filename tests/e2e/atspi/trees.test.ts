import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { saveTree } from '../../../src/doctor/record-tree.js';
import { undoOldJournals } from '../../../src/input/guardian.js';
import { Journal } from '../../../src/input/journal.js';
import type { AccessibleNode, AccessibleTree, Role, TreeLimits } from '../../../src/platform/accessibility.js';
import { createAtspi } from '../../../src/platform/linux/atspi/index.js';
import { PRIVATE_DESKTOP } from '../../../src/platform/linux/login.js';
import type { Backend, Json, WindowInfo } from '../../../src/platform/types.js';
import { createBackend } from '../../../src/platform/x11/index.js';
import { centerOf, type Rect } from '../../../src/util/geometry.js';
import { silentLogger } from '../../../src/util/log.js';
import type { Desktop } from '../../support/desktop.js';
import { forThisTest, test } from '../../support/fixtures.js';
import { needs } from '../../support/needs.js';
import { until } from '../../support/wait.js';

const ROOMY = { timeoutMs: 60_000, maxNodes: 1000 };
const never = new AbortController().signal;
const here = (name: string): URL => new URL(name, import.meta.url);

function contextOn(env: NodeJS.ProcessEnv, left: Record<string, Json | undefined> = {}) {
  const leftovers = { set: (name: string, value: Json | undefined) => void Object.assign(left, { [name]: value }) };
  return { env, dataDir: '', leftovers, log: silentLogger };
}

function find({ nodes }: AccessibleTree, role: Role, name: string): AccessibleNode | undefined {
  return nodes.find((node) => node.role === role && node.name === name);
}

/** One window, seen through the X11 backend. */
class Reader {
  private constructor(
    readonly backend: Backend,
    readonly window: WindowInfo,
  ) {}

  static async of(desktop: Desktop, title: string): Promise<Reader> {
    const backend = await forThisTest(Promise.resolve(createBackend(contextOn(desktop.env))));
    const listed = async () => (await backend.windows?.list())?.find((window) => window.title.includes(title));
    return new Reader(backend, await until(`the window "${title}"`, listed));
  }

  async read(limits: TreeLimits = ROOMY, signal = never): Promise<AccessibleTree> {
    const window = (await this.backend.windows?.get(this.window.id)) as WindowInfo;
    return (await this.backend.accessibility?.read(window, limits, signal)) as AccessibleTree;
  }

  /** The first tree in which the element shows. */
  treeWith(role: Role, name: string): Promise<AccessibleTree> {
    return until(`the ${role} "${name}"`, async () => {
      const tree = await this.read();
      return find(tree, role, name)?.states.includes('offscreen') === false && tree;
    });
  }

  async click(role: Role, name: string): Promise<void> {
    await this.backend.windows?.focus(this.window.id, never);
    await this.backend.pointer.moveTo(centerOf(find(await this.treeWith(role, name), role, name)?.rect as Rect));
    for (const down of [true, false]) await this.backend.pointer.button('left', down, 1);
  }

  async title(): Promise<string | undefined> {
    return (await this.backend.windows?.get(this.window.id))?.title;
  }
}

function openForm(desktop: Desktop, rows: number, scale = 1) {
  return desktop.launch('env', [`GDK_SCALE=${scale}`, '/usr/bin/python3', fileURLToPath(here('form.py')), `${rows}`]);
}

test('a GTK form has labels, values and hidden choices, and no password or other window', async ({ desktop }) => {
  openForm(desktop, 50);
  const reader = await Reader.of(desktop, 'Form of');
  const tree = await reader.treeWith('cell', 'item 0');
  expect(find(tree, 'textbox', 'Name')?.value).toBe('Zoë');
  expect(find(tree, 'textbox', 'Secret')).toMatchObject({ value: undefined, states: ['password'] });
  expect(find(tree, 'combobox', 'Size')?.value).toBe('Medium');
  expect(find(tree, 'option', 'Large')?.states).toContain('offscreen');
  expect(find(tree, 'cell', 'item 49')?.states).toContain('offscreen');
  expect(JSON.stringify(tree)).not.toMatch(/hunter2|Elsewhere/);
  expect(tree.truncated).toBe(false);

  const ids = tree.nodes.map(({ id }) => id);
  expect(tree.nodes.slice(1).filter(({ id, parent }) => !(ids.indexOf(parent ?? '') < ids.indexOf(id)))).toEqual([]);
  expect(find(await reader.read(), 'cell', 'item 3')?.id).toBe(find(tree, 'cell', 'item 3')?.id);

  const cut = await reader.read({ ...ROOMY, maxNodes: 45 });
  expect([cut.truncated, cut.nodes.length <= 45]).toEqual([true, true]);
  expect(find(cut, 'cell', 'item 3'), 'what shows comes before what does not').toBeDefined();

  const file = join(desktop.home, 'tree.json');
  await expect(saveTree(reader.backend, { file, title: 'Nowhere' })).rejects.toMatchObject({
    code: 'WINDOW_NOT_FOUND',
  });
  await saveTree(reader.backend, { file, title: 'form of' });
  const saved = await readFile(file, 'utf8');
  expect(JSON.parse(saved).elements).toContainEqual(expect.objectContaining({ name: 'Name', value: '(left out)' }));
  expect(saved).not.toMatch(/Zoë|Medium|hunter2/);
});

test('a huge table is read only where it shows, and at 200% an element is hit', async ({ desktop }) => {
  openForm(desktop, 5000, 2);
  const reader = await Reader.of(desktop, 'Form of');
  const tree = await reader.treeWith('cell', 'price 2');
  expect([tree.truncated, tree.nodes.length < 60]).toEqual([true, true]);
  await reader.click('button', 'Press');
  await expect.poll(() => reader.title()).toBe('Pressed');
});

test('a menu is in the tree only while it is open, or when asked for', async ({ desktop, skip, task }) => {
  await needs({ skip, task }, 'mousepad');
  desktop.mousepad();
  const reader = await Reader.of(desktop, 'Mousepad');
  const closed = await reader.treeWith('menuitem', 'File');
  expect(find(closed, 'menuitem', 'Quit')).toBeUndefined();
  const asked = await reader.read({ ...ROOMY, only: find(closed, 'menuitem', 'File')?.id, withClosedMenus: true });
  expect(find(asked, 'menuitem', 'Quit')?.states).toEqual(['offscreen']);
  await reader.click('menuitem', 'File');
  expect(find(await reader.treeWith('menuitem', 'Quit'), 'menuitem', 'Reload')?.states).toContain('disabled');
});

test('Chromium is woken, and scrolls an element into view', async ({ desktop, skip, task }) => {
  await needs({ skip, task }, 'chromium');
  await desktop.chromium(here('form.html').href);
  const reader = await Reader.of(desktop, 'Order form');
  const tree = await reader.treeWith('button', 'Press');
  expect(find(tree, 'combobox', 'Country')).toMatchObject({ value: 'Portugal', states: ['collapsed'] });
  expect(find(tree, 'option', 'Türkiye')?.states).toContain('offscreen');
  expect(find(tree, 'checkbox', 'I accept')?.states).toContain('checked');
  expect(find(tree, 'button', 'Undo')?.states).toContain('disabled');
  expect(find(tree, 'textbox', 'Day')?.states).toEqual(['readonly']);
  expect(find(tree, 'combobox', 'City')).toMatchObject({ value: '', states: expect.arrayContaining(['editable']) });
  expect(find(tree, 'textbox', 'Notes')?.value).toBe('one\ntwo');
  expect(JSON.stringify(tree)).not.toMatch(/hunter2|•/);

  expect(find(tree, 'cell', 'Bolts')?.value).toBe('M4');
  expect(find(tree, 'button', 'Drop')?.states).toEqual(['disabled', 'offscreen']);
  const sketched = await reader.read({ ...ROOMY, maySketch: true });
  const texts = sketched.nodes.filter(({ parent }) => parent === find(tree, 'cell', 'Bolts')?.parent);
  expect(texts).toMatchObject(['M4', 'Order', 'Drop'].map((name) => ({ name, states: ['offscreen'], rect: null })));
  expect(find(sketched, 'cell', 'Sum')?.states, 'it shows though its row does not').toEqual([]);
  expect(find(sketched, 'textbox', 'Count')?.value, 'a row with a field is read in full').toBe('12');

  await reader.click('button', 'Press');
  await expect.poll(() => reader.title()).toBe('Pressed');
  const only = find(tree, 'cell', 'Order Drop')?.id;
  await until('a row to be read anew', async () => find(await reader.read({ ...ROOMY, only }), 'button', 'Sold'));
  const [window, far] = [{} as WindowInfo, find(tree, 'button', 'Far below')?.id ?? ''];
  expect(await reader.backend.accessibility?.perform?.(window, far, { do: 'reveal' }, never)).toBe(true);
  await reader.treeWith('button', 'Far below');
});

test('a frozen program costs only its own read, which can be cancelled', async ({ desktop }) => {
  const frozen = openForm(desktop, 1);
  openForm(desktop, 2);
  const [stuck, other] = [await Reader.of(desktop, 'Form of 1'), await Reader.of(desktop, 'Form of 2')];
  await stuck.treeWith('button', 'Press');
  process.kill(frozen.pid, 'SIGSTOP');
  expect(await stuck.read({ ...ROOMY, timeoutMs: 200 })).toEqual({ nodes: [], truncated: true });
  await expect(stuck.read(ROOMY, AbortSignal.timeout(50))).rejects.toMatchObject({ name: 'TimeoutError' });
  await other.treeWith('button', 'Press');
  process.kill(frozen.pid, 'SIGCONT');
  await stuck.treeWith('button', 'Press');
});

/** Switches accessibility off, and gives the way to read the switch. */
async function switchedOff(desktop: Desktop): Promise<() => Promise<boolean>> {
  const ask = '--session --print-reply --dest=org.a11y.Bus /org/a11y/bus org.freedesktop.DBus.Properties';
  const call = (rest: string) => desktop.run('dbus-send', `${ask}.${rest}`.split(' '));
  await call('Set string:org.a11y.Status string:IsEnabled variant:boolean:false');
  return async () => (await call('Get string:org.a11y.Status string:IsEnabled')).includes('true');
}

test('the accessibility switch is put back, also after a crash', async ({ desktop }) => {
  const isOn = await switchedOff(desktop);
  const left = {};
  const first = createAtspi(contextOn(desktop.env, left));
  expect([await first.problem(), await isOn()]).toEqual([undefined, true]);
  await createAtspi(contextOn(desktop.env)).recover(left);
  expect(await isOn()).toBe(false);
  await first.close();

  // It connects again after losing its bus.
  expect([await first.problem(), await isOn()]).toEqual([undefined, true]);
  await first.close();
  expect(await isOn()).toBe(false);
});

test('if a logout takes the bus first, the next login puts the switch back', async ({ desktop, folder }) => {
  const isOn = await switchedOff(desktop);
  const noBus = { DBUS_SESSION_BUS_ADDRESS: `unix:path=${folder}/gone` };
  const journal = new Journal(folder, 'x11 :1');
  const env = { ...desktop.env };
  const atspi = createAtspi({ ...contextOn(env), leftovers: journal });
  await atspi.problem();
  Object.assign(env, noBus);
  await atspi.close();
  journal.close();

  const startOn = async (display: string, more: NodeJS.ProcessEnv) => {
    const backend = createBackend(contextOn({ ...desktop.env, [PRIVATE_DESKTOP]: undefined, ...more }));
    await undoOldJournals({ dataDir: folder, ownPath: '', display }, backend, silentLogger);
    await backend.close();
    return { isOn: await isOn(), isRecorded: existsSync(journal.path) };
  };
  expect(await startOn('x11 :1', noBus)).toEqual({ isOn: true, isRecorded: true });
  expect(await startOn('sandbox', { [PRIVATE_DESKTOP]: '1' })).toEqual({ isOn: true, isRecorded: true });
  expect(await startOn('x11 :2', {})).toEqual({ isOn: false, isRecorded: false });
});

test('with no bus there is an empty tree, and the fix', async () => {
  const atspi = createAtspi(contextOn({}));
  expect(await atspi.problem()).toContain('at-spi2-core');
  expect(await atspi.read({ pid: 1 } as WindowInfo, ROOMY, never)).toEqual({ nodes: [], truncated: false });
});
