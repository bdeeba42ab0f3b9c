import { expect, test } from 'vitest';
import { PastQuestions } from '../../../src/platform/linux/atspi/asked-ahead.js';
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
