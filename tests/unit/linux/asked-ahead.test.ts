import { expect, test } from 'vitest';
import { PastQuestions } from '../../../src/platform/linux/atspi/asked-ahead.js';
import { childrenOf, type Holder, type Listing } from '../../../src/platform/linux/atspi/children.js';
import { Element } from '../../../src/platform/linux/atspi/element.js';
import { Caller, type Target } from '../../../src/platform/linux/dbus.js';

class Program extends Caller {
  readonly names = new Map([
    ['/a', 'Save'],
    ['/b', 'Open'],
  ]);
  readonly calls: string[] = [];

  async call<T>({ path }: Target, member: string): Promise<T> {
    this.calls.push(`${member} ${path}`);
    if (!this.names.has(path)) throw new Error('no such object');
    return this.names.get(path) as T;
  }
}

const at = (caller: Caller, path: string) => new Element(caller, [':1.2', path]);

test("a walk's questions go out at the start of the next, and get the answers of that moment", async () => {
  const program = new Program();
  const past = new PastQuestions(program);
  await past.askAhead('window', (caller) => Promise.all([at(caller, '/a').name(), at(caller, '/b').name()]));
  program.names.set('/a', 'Saved').delete('/b');
  program.calls.length = 0;
  const later = await past.askAhead('window', async (caller) => {
    expect(program.calls).toEqual(['Get /a', 'Get /b']);
    expect(await at(caller, '/a').name()).toBe('Saved');
    expect(program.calls).toHaveLength(2);
    return at(caller, '/a');
  });
  program.names.set('/a', 'Save again');
  expect(await later.name()).toBe('Save again');
});

test('what acts, or makes a page look at a point, is never sent ahead', async () => {
  const program = new Program();
  const past = new PastQuestions(program);
  await past.askAhead('window', async (caller) => {
    const button = at(caller, '/a');
    await Promise.allSettled([button.press(), button.grabFocus(), button.childAt({ x: 1, y: 1 }, 'screen')]);
  });
  expect(program.calls.splice(0)).toHaveLength(3);
  await past.askAhead('window', async () => expect(program.calls).toEqual([]));
});

class Table extends Caller {
  rows = 20;
  readonly members: string[] = [];

  async call<T>(_target: Target, member: string): Promise<T> {
    this.members.push(member);
    return { Get: this.rows, GetChildren: [] }[member] as T;
  }
}

test("a table's rows are asked for ahead only while it is still short", async () => {
  const table = new Table();
  const past = new PastQuestions(table);
  const walk = async (caller: Caller): Promise<boolean> => {
    const wasAskedAhead = table.members.includes('GetChildren');
    await at(caller, '/table').children();
    table.members.length = 0;
    return wasAskedAhead;
  };
  const asksAhead = () => past.askAhead('window', walk, () => [at(table, '/table')]);
  expect([await asksAhead(), await asksAhead()]).toEqual([false, true]);
  table.rows = 10_000;
  expect(await asksAhead()).toBe(false);
});

test("a page's long table that is out of view is not searched by hit tests", async () => {
  const table = new Table();
  const entry = { element: at(table, '/table'), placement: {}, node: { states: ['offscreen'] } };
  const shown = { x: 0, y: 1500, width: 300, height: 200_000 };
  const holder = { entry, role: 'table', kind: 'table', count: 10_000, shown } as Holder;
  const listing = {
    toolkit: 'Chromium 1.0',
    keepsHidden: true,
    room: () => 100,
    signal: new AbortController().signal,
  } as Listing;
  expect(await childrenOf(holder, listing)).toEqual([]);
  expect(table.members).not.toContain('GetAccessibleAtPoint');
});
