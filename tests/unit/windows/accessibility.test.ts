import { expect, test } from 'vitest';
import type { NodeAction } from '../../../src/platform/accessibility.js';
import type { WindowInfo } from '../../../src/platform/types.js';
import { UIA_PROPERTIES } from '../../../src/platform/windows/accessibility/tables.js';
import type { Helper } from '../../../src/platform/windows/helper/client.js';
import * as c from '../../../src/platform/windows/native/constants.js';
import { ScreenControlError } from '../../../src/protocol/errors.js';
import { FakeWindows, type Loose, never, put } from './fake-windows.js';

const ELEMENT_NOT_AVAILABLE = 0x80040201 | 0;
const E_NOTIMPL = 0x80004001 | 0;
const VT_UNKNOWN = 13;
const LIMITS = { timeoutMs: 1000, maxNodes: 100 };

interface Element extends Partial<Record<(typeof UIA_PROPERTIES)[number][2], unknown>> {
  children?: Element[];
  vanishes?: boolean;
  /** The ids of the patterns that it has. Without it, all. */
  patterns?: number[];
}

const form = (): Element => ({
  type: 50032,
  name: 'Order',
  runtimeId: [42, 7],
  children: [
    { type: 50004, name: 'Password', password: true, value: 'hunter2', readonly: false },
    { type: 50033, name: 'Options', children: [{ type: 50002, name: 'Gift', toggle: 1, enabled: false }] },
    { type: 50013, name: 'Express', selected: false },
    { type: 50030, name: 'Notes', value: 'a\rb', readonly: false, focused: true },
    { type: 50015, name: 'Tip', number: 2.5, offscreen: true },
  ],
});

function writeVariant(fake: FakeWindows, variant: Buffer, value: unknown): void {
  const store = (type: number, bits: number): unknown => [
    variant.writeUInt16LE(type),
    variant.writeBigInt64LE(BigInt(bits), 8),
  ];
  if (typeof value === 'string') store(c.VT_BSTR, fake.place(Buffer.from(`${value}\0`, 'utf16le')));
  else if (typeof value === 'boolean') store(c.VT_BOOL, -value);
  else if (Array.isArray(value)) store(c.VT_ARRAY | c.VT_I4, fake.place(Buffer.from(value)));
  else if (Number.isInteger(value)) store(c.VT_I4, value as number);
  else if (typeof value === 'number') variant.writeUInt16LE(c.VT_R8, 0) && variant.writeDoubleLE(value, 8);
  else store(VT_UNKNOWN, 0);
}

/** UI Automation over `root`. As in Windows, only what a request asked for can be read from its result. */
function withAutomation(root: Element) {
  const fake = new FakeWindows();
  const give = (result: number[], object: unknown): number => put(result, fake.open(object), 0);
  const anyVanishes = (element: Element): boolean => element.vanishes || (element.children ?? []).some(anyVanishes);
  const build = (element: Element, request: Loose, result: number[]): number => {
    const whole = request.scope === c.TreeScope_Subtree;
    if (whole ? anyVanishes(element) : element.vanishes) return ELEMENT_NOT_AVAILABLE;
    return give(result, { element, request, depth: whole ? 99 : 1 });
  };
  const methods: Record<string, (self: Loose, ...args: Loose[]) => unknown> = {
    CreateCacheRequest: (_, result) => give(result, { properties: [] }),
    AddProperty: (request, id) => void request.properties.push(id),
    put_TreeScope: (request, scope) => put(request, { scope }, 0),
    ElementFromHandleBuildCache: (_, _hwnd, request, result) => build(root, fake.handles.get(request), result),
    BuildUpdatedCache: ({ element }, request, result) => build(element, fake.handles.get(request), result),
    GetCachedChildren: ({ element, request, depth }, result) => {
      if (depth === 0) throw new Error('Those children were not cached.');
      return (
        element.children &&
        give(
          result,
          element.children.map((child: Element) => ({ element: child, request, depth: depth - 1 })),
        )
      );
    },
    get_Length: (array, result) => put(result, array.length, 0),
    GetElement: (array, index, result) => give(result, array[index]),
    GetCachedPropertyValueEx: ({ element, request }, id, _ignoreDefault, variant) => {
      const name = UIA_PROPERTIES.find((row) => row[1] === id && request.properties.includes(id))?.[2];
      writeVariant(fake, variant, name && element[name]);
    },
    get_CachedBoundingRectangle: (_, edges) => put(edges, { left: -100, top: 35, right: 75, bottom: 70 }, 0),
    GetCurrentPatternAs: ({ element }, pattern, _iid, result) =>
      element.patterns?.includes(pattern) === false ? 0 : give(result, element),
    QueryInterface: (self, _iid, result) => give(result, self),
    ScrollIntoView: (element) => put(element, { offscreen: false }, 0),
  };
  Object.assign(fake.calls, {
    CoCreateInstance: (...args: Loose[]) => give(args[4], {}),
    invoke: (object: number, method: string, ...args: unknown[]) => {
      if (!fake.handles.has(object)) throw new Error(`${method} on a released object.`);
      if (method === 'IUnknown.Release') return fake.handles.delete(object);
      return methods[method.split('.')[1] as string]?.(fake.handles.get(object), ...args);
    },
    SysAllocString: (text: string) => fake.open(text),
    SysFreeString: (bstr: number) => fake.handles.delete(bstr),
    SysStringLen: (bstr: number) => fake.view(bstr, 999).length / 2 - 1,
    SafeArrayGetUBound: (array: number, _dimension: number, last: number[]) =>
      put(last, fake.view(array, 99).length - 1, 0),
    SafeArrayGetElement: (array: number, [index = 0]: number[], item: number[]) =>
      put(item, fake.view(array, 99)[index] ?? 0, 0),
  });
  const { id, className, pid } = fake.add();
  const window = { id, root: id, className, pid } as WindowInfo;
  const roundTrips = (): number => fake.callsTo('invoke').filter(([, method]) => /Build/.test(method)).length;
  return { fake, window, methods, roundTrips, accessibility: fake.backend().accessibility };
}

test('one cached request gives roles, values and states, in order, and no password', async () => {
  const { accessibility, window, roundTrips } = withAutomation(form());
  const { nodes, truncated } = await accessibility.read(window, LIMITS, never);
  expect(nodes.map(({ role, name, value, states }) => [role, name, value, ...states])).toEqual([
    ['window', 'Order', undefined],
    ['textbox', 'Password', undefined, 'password'],
    ['group', 'Options', undefined],
    ['checkbox', 'Gift', undefined, 'disabled', 'checked'],
    ['radio', 'Express', undefined, 'unchecked'],
    ['textbox', 'Notes', 'a\nb', 'focused', 'multiline'],
    ['slider', 'Tip', '2.5', 'offscreen'],
  ]);
  expect(nodes[0]).toMatchObject({ id: 'uia:42.7', parent: null, rect: { x: -100, y: 35, width: 175, height: 35 } });
  expect([nodes[3]?.parent, truncated, roundTrips()]).toEqual([nodes[2]?.id, false, 1]);
});

test('an element that vanishes mid-walk costs only what was inside it', async () => {
  const root = form();
  Object.assign(root.children?.[1] ?? {}, { vanishes: true });
  const { accessibility, window } = withAutomation(root);
  const { nodes, truncated } = await accessibility.read(window, LIMITS, never);
  expect([nodes.map(({ name }) => name).join(' '), truncated]).toEqual([
    'Order Password Options Express Notes Tip',
    true,
  ]);
});

test('a tree is cut at the limit, and repeated reads hold on to no more objects', async () => {
  const { accessibility, window, fake } = withAutomation(form());
  const read = () => accessibility.read(window, { ...LIMITS, maxNodes: 3 }, never);
  expect(await read()).toMatchObject({ nodes: { length: 3 }, truncated: true });
  const held = fake.handles.size;
  await read();
  expect(fake.handles.size).toBe(held);
});

test('an element of the last read can be scrolled into view', async () => {
  const { accessibility, window } = withAutomation(form());
  const last = async () => (await accessibility.read(window, LIMITS, never)).nodes.at(-1);
  expect(await accessibility.perform?.(window, (await last())?.id ?? '', { do: 'reveal' }, never)).toBe(true);
  expect((await last())?.states).toEqual([]);
  expect(await accessibility.perform?.(window, 'unknown', { do: 'reveal' }, never)).toBe(false);
});

test('a provider that never answers costs the timeout and no more, and gives what was read by then', async () => {
  const { fake, window } = withAutomation(form());
  const attempts: [string, number][] = [];
  const run: Loose = async (_job: string, [{ route }]: Loose, { timeoutMs, onNodes }: Loose) => {
    attempts.push([route, timeoutMs]);
    if (route === 'stepwise') onNodes([{ id: 'root', name: '<b>Order</b>' }]);
    throw new ScreenControlError('OPERATION_TIMEOUT', 'Late.');
  };
  const { accessibility } = fake.backend({ run, close: () => undefined } satisfies Helper);
  expect(await accessibility.read(window, LIMITS, never)).toEqual({
    nodes: [{ id: 'root', name: 'Order' }],
    truncated: true,
  });
  await accessibility.read(window, LIMITS, never);
  expect(attempts).toEqual([
    ['whole', 600],
    ['stepwise', 400],
    ['stepwise', 1000],
  ]);
});

test("LibreOffice's windows are not asked through UI Automation", async () => {
  const { accessibility, window, roundTrips } = withAutomation(form());
  const { nodes } = await accessibility.read({ ...window, className: 'SALSUBFRAME' }, LIMITS, never);
  expect([nodes[0]?.id, roundTrips()]).toEqual([`hwnd:${window.id}`, 0]);
});

test.each(['put_TreeScope', 'AddProperty'])('if %s is refused, the child controls are read instead', async (method) => {
  const { accessibility, window, methods, fake } = withAutomation(form());
  methods[method] = () => E_NOTIMPL;
  const held = fake.handles.size;
  const { nodes } = await accessibility.read(window, LIMITS, never);
  expect([nodes[0]?.id, fake.handles.size]).toEqual([`hwnd:${window.id}`, held]);
});

/** A window with one control, which has these patterns. `calls` lists the methods that acted, in order. */
async function withControl(patterns: number[]) {
  const stage = withAutomation({ type: 50032, runtimeId: [1], children: [{ runtimeId: [2], patterns }] });
  const { accessibility, window, fake, methods } = stage;
  await accessibility.read(window, LIMITS, never);
  const texts: unknown[] = [];
  methods.SetValue = (_, value) => void texts.push(fake.handles.get(value) ?? value);
  const perform = (action: NodeAction) => accessibility.perform?.(window, 'uia:2', action, never);
  const calls = (): string[] =>
    fake
      .callsTo('invoke')
      .filter(([, method]) => /Pattern\.|AutoSetFocus/.test(method))
      .map(
        ([, method, value]) => method.replace(/^IUIAutomation2?\.?/, '') + (/Focus/.test(method) ? ` ${value}` : ''),
      );
  return { ...stage, perform, calls, texts };
}

test.each<[NodeAction, number[], string, unknown?]>([
  [{ do: 'press' }, [c.UIA_InvokePatternId, c.UIA_TogglePatternId], 'InvokePattern.Invoke'],
  [{ do: 'press' }, [c.UIA_TogglePatternId], 'TogglePattern.Toggle'],
  [{ do: 'press' }, [c.UIA_SelectionItemPatternId], 'SelectionItemPattern.Select'],
  [{ do: 'select' }, [c.UIA_InvokePatternId, c.UIA_SelectionItemPatternId], 'SelectionItemPattern.Select'],
  [{ do: 'expand' }, [c.UIA_ExpandCollapsePatternId], 'ExpandCollapsePattern.Expand'],
  [{ do: 'collapse' }, [c.UIA_ExpandCollapsePatternId], 'ExpandCollapsePattern.Collapse'],
  [{ do: 'setText', text: 'Ayşe 😀' }, [c.UIA_ValuePatternId], 'ValuePattern.SetValue', 'Ayşe 😀'],
  [{ do: 'setNumber', number: 2.5 }, [c.UIA_RangeValuePatternId], 'RangeValuePattern.SetValue', 2.5],
])('%j with patterns %j is %s, once the focus is known to be left alone', async (action, patterns, method, value) => {
  const { perform, calls, texts, fake } = await withControl(patterns);
  const held = fake.handles.size;
  expect(await perform(action)).toBe(true);
  expect(calls()).toEqual(['put_AutoSetFocus 0', method]);
  expect([texts[0], fake.handles.size, fake.input]).toEqual([value, held, []]);
});

test('nothing is done without the pattern, or where UI Automation would move the focus', async () => {
  expect(await (await withControl([])).perform({ do: 'press' })).toBe(false);
  const { perform, calls, methods } = await withControl([c.UIA_InvokePatternId]);
  methods.put_AutoSetFocus = () => E_NOTIMPL;
  expect([await perform({ do: 'press' }), calls()]).toEqual([false, ['put_AutoSetFocus 0']]);
});

test("a node is acted on after another caller's read has taken its place", async () => {
  const { perform, calls, accessibility, window } = await withControl([c.UIA_InvokePatternId]);
  await accessibility.read({ ...window, className: 'SALFRAME' }, LIMITS, never);
  expect([await perform({ do: 'press' }), calls().at(-1)]).toEqual([true, 'InvokePattern.Invoke']);
});

test('a press that is never answered counts as made, so that it is not made again', async () => {
  const { fake, window } = withAutomation(form());
  const run: Loose = () => Promise.reject(new ScreenControlError('OPERATION_TIMEOUT', 'Late.'));
  const { accessibility } = fake.backend({ run, close: () => undefined });
  expect(await accessibility.perform?.(window, 'uia:2', { do: 'press' }, never)).toBe(true);
});

test.each<[NodeAction, string]>([
  [{ do: 'press' }, 'IAccessible.accDoDefaultAction'],
  [{ do: 'select' }, 'IAccessible.accSelect'],
  [{ do: 'setText', text: 'Ada' }, 'IAccessible.put_accValue'],
])('where MSAA is the reader, %j is %s', async (action, method) => {
  const { accessibility, window, fake, methods } = withAutomation(form());
  const [object, invoke] = [fake.open({}), fake.calls.invoke as Loose];
  let references = 0;
  methods.get_accRole = (_, _which, variant) => writeVariant(fake, variant, 43);
  Object.assign(fake.calls, {
    AccessibleObjectFromWindow(_hwnd: number, part: number, _iid: Buffer, result: number[]) {
      if (part !== c.OBJID_CLIENT) return E_NOTIMPL;
      references++;
      return put(result, object, 0);
    },
    invoke(self: number, name: string, ...args: unknown[]) {
      if (self !== object || !name.startsWith('IUnknown')) return invoke(self, name, ...args);
      references += name === 'IUnknown.AddRef' ? 1 : -1;
    },
  });
  const office = { ...window, className: 'SALFRAME' };
  await accessibility.read(office, LIMITS, never);
  const { nodes } = await accessibility.read(office, LIMITS, never);
  expect(await accessibility.perform?.(office, nodes[1]?.id ?? '', action, never)).toBe(true);
  expect([fake.callsTo('invoke').at(-1)?.slice(0, 2), references]).toEqual([[object, method], 1]);
});
