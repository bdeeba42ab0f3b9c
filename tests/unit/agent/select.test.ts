import { expect, test } from 'vitest';
import type { State } from '../../../src/platform/accessibility.js';
import type { Point } from '../../../src/util/geometry.js';
import { node, scene } from './scene.js';

const CHOOSE = { do: 'select', label: 'Country', option: 'Turkey' };

/** A drop-down list that the first click opens, and that ignores the next `dropped` clicks. */
function withDropDown(dropped: number, states: State[] = []) {
  const combo = node('combo', 'combobox', 'Country', { value: 'Choose' });
  const rect = { x: 20, y: 35, width: 60, height: 20 };
  const stage = scene([combo]);
  const { desktop, shown } = stage;
  const clicks = () => desktop.events.filter((event) => event === 'up left').length;
  const surfaces = async () => [
    ...(shown.nodes.length > 1 ? [{ id: 9, owner: 1, pid: 0, popup: true, rect }] : []),
    ...desktop.windows.map((each) => ({ ...each, popup: false })),
  ];
  Object.assign(desktop.backend.windows as object, { surfaces });
  desktop.onEvent = (event) => {
    if (event !== 'up left') return;
    if (clicks() === 1) shown.nodes = [combo, node('turkey', 'option', 'Turkey', { parent: 'combo', rect, states })];
    else if (clicks() > 1 + dropped) shown.nodes = [{ ...combo, value: 'Turkey' }];
  };
  return { ...stage, clicks };
}

test.each([0, 1])('an option is chosen from a list that drops %i clicks', async (dropped) => {
  const { act, clicks } = withDropDown(dropped);
  expect((await act([CHOOSE])).steps).toMatchObject([{ outcome: 'confirmed' }]);
  expect(clicks()).toBe(2 + dropped);
});

test('a list that takes no click fails the step after two, and is closed', async () => {
  const { act, clicks, desktop } = withDropDown(Infinity);
  expect((await act([CHOOSE])).steps).toMatchObject([{ outcome: 'failed', value: 'Choose' }]);
  expect(clicks()).toBe(3);
  expect(desktop.events).toContain('down Escape');
});

test.each(['unchecked', 'mixed'] as const)('an option that is %s is clicked only once', async (state) => {
  const { act, clicks } = withDropDown(Infinity, [state]);
  expect((await act([CHOOSE])).code).toBe('INPUT_FAILED');
  expect(clicks()).toBe(2);
});

test('an option that is ticked already is not clicked, which would untick it', async () => {
  const { act, clicks } = withDropDown(Infinity, ['checked']);
  expect((await act([CHOOSE])).steps).toMatchObject([{ outcome: 'confirmed' }]);
  expect(clicks()).toBe(1);
});

/** A drop-down list of plain text, in a window that has one of its options' words elsewhere too. */
function withPlainList(shows: string) {
  const text = (id: string, name: string, x: number, y: number) =>
    node(id, 'text', name, { rect: { x, y, width: 40, height: 10 } });
  const closed = (name: string) => [text(name, name, 20, 20), text('other', 'York', 80, 55)];
  const stage = scene(closed('Any'));
  const { desktop, shown } = stage;
  desktop.onEvent = (event) => {
    if (event !== 'up left') return;
    const options = [text('york', 'York', 20, 35), text('minster', 'York Minster', 20, 50)];
    shown.nodes = shown.nodes.length === 2 ? [...closed('Any'), ...options] : closed(shows);
  };
  return stage;
}

test.each([
  ['York', 'confirmed'],
  ['Town: York', 'confirmed'],
  ['York Minster', 'failed'],
  ['Any', 'failed'],
])('a home-made list that then shows %j is %s', async (shows, outcome) => {
  const { act } = withPlainList(shows);
  expect((await act([{ do: 'select', label: 'Any', option: 'York' }])).steps).toMatchObject([{ outcome }]);
});

test('an option that a list lacks fails with those that it has', async () => {
  const { act } = withPlainList('Any');
  const { error } = await act([{ do: 'select', label: 'Any', option: 'Bath', timeout: 0 }]);
  expect(error).toContain('The list has "York", "York Minster".');
});

test.each<[State[], boolean, string[]]>([
  [['multiple'], true, ['confirmed', 'confirmed']],
  [[], true, ['confirmed', 'confirmed']],
  [['multiple'], false, ['confirmed', 'failed']],
])('a second choice in a list %j that adds (%s) gives %j', async (states, adds, outcomes) => {
  const birds = ['Heron', 'Wren'].map((name, index) =>
    node(name, 'option', name, { parent: 'list', rect: { x: 20, y: 20 + 20 * index, width: 40, height: 10 } }),
  );
  const { act, desktop } = scene([node('list', 'listbox', 'Birds', { states }), ...birds]);
  desktop.onEvent = (event) => {
    if (event !== 'up left') return;
    if (!adds || !desktop.down.has('ControlLeft')) for (const bird of birds) bird.states = [];
    Object.assign(birds[(desktop.pointer as Point).y < 35 ? 0 : 1] ?? {}, { states: ['selected'] });
  };
  const { steps } = await act(birds.map(({ name }) => ({ do: 'select', label: 'Birds', option: name })));
  expect(steps).toMatchObject(outcomes.map((outcome) => ({ outcome })));
  expect(birds[0]?.states).toEqual(adds ? ['selected'] : []);
});

test.each<[State[]]>([[[]], [['multiline']]])(
  'a field %j that offers no such option keeps its text',
  async (states) => {
    const field = node('town', 'textbox', 'Town', { value: 'Leith', states: ['focused', ...states] });
    const { act, desktop } = scene([field]);
    desktop.onEvent = (event) => {
      if (event === 'down KeyA') field.value = '';
      if (event.startsWith('text ')) field.value += event.slice(5);
    };
    expect((await act([{ do: 'select', label: 'Town', option: 'Bath', timeout: 0 }])).code).toBe('TARGET_NOT_FOUND');
    expect(field.value).toBe('Leith');
  },
);

test.each([
  ['a plain list that takes several', 1, true, 'added to "Heron"'],
  ['a plain list that takes one', 1, false, 'in place of "Heron"'],
  ['a table of records', 2, true, 'in place of "Heron"'],
])(
  'a choice in %s, which does not say so, is kept or said to be lost',
  async (_name, columns, takesSeveral, detail) => {
    const cell = (name: string, x: number, y: number) =>
      node(name, 'cell', name, { parent: 'list', rect: { x, y, width: 40, height: 10 } });
    const [heron, wren] = [cell('Heron', 20, 20), cell('Wren', 20, 40)];
    heron.states = ['selected'];
    const list = node('list', 'table', 'Birds', { rect: { x: 20, y: 20, width: 90, height: 40 } });
    const { act, desktop } = scene([list, heron, wren, ...(columns > 1 ? [cell('Small', 70, 40)] : [])]);
    desktop.onEvent = (event) => {
      if (event !== 'up left') return;
      const hadFocus = list.states.includes('focused');
      list.states = ['focused'];
      // GTK spends such a click on taking the focus.
      if (!hadFocus && desktop.down.has('ControlLeft')) return;
      if (!takesSeveral || !desktop.down.has('ControlLeft')) heron.states = [];
      wren.states = ['selected'];
    };
    const { steps } = await act([{ do: 'select', label: 'Birds', option: 'Wren' }]);
    expect(steps).toMatchObject([{ outcome: 'confirmed', detail }]);
  },
);

test('a popup that was open before is not taken for the list, which comes late', async () => {
  const combo = node('combo', 'combobox', 'Country', { value: 'Choose' });
  const rect = { x: 20, y: 35, width: 60, height: 20 };
  const { act, desktop, shown } = scene([combo]);
  const popup = { owner: 1, pid: 0, popup: true };
  const surfaces = async () => [
    { ...popup, id: 8, rect: { x: 100, y: 10, width: 30, height: 20 } },
    ...(shown.nodes.length > 1 ? [{ ...popup, id: 9, rect }] : []),
    ...desktop.windows.map((each) => ({ ...each, popup: false })),
  ];
  Object.assign(desktop.backend.windows as object, { surfaces });
  desktop.onEvent = (event) => {
    if (event !== 'up left') return;
    if (shown.nodes.length > 1) shown.nodes = [{ ...combo, value: 'Turkey' }];
    else setTimeout(() => shown.nodes.push(node('turkey', 'option', 'Turkey', { rect })), 600);
  };
  expect((await act([CHOOSE])).steps).toMatchObject([{ outcome: 'confirmed' }]);
  expect(desktop.events.filter((event) => event.startsWith('scroll'))).toEqual([]);
});

test.each([
  ['document', 4],
  ['group', 0],
] as const)('a short list in a %s that lacks the option gets %i turns of the wheel', async (role, count) => {
  const birds = ['Heron', 'Wren'].map((name, index) =>
    node(name, 'option', name, { parent: 'list', rect: { x: 20, y: 20 + 20 * index, width: 40, height: 10 } }),
  );
  const { act, desktop } = scene([
    node('holder', role, ''),
    node('list', 'listbox', 'Birds', { parent: 'holder' }),
    ...birds,
  ]);
  const turns = () => desktop.events.filter((event) => event.startsWith('scroll')).length;
  desktop.paint = () => (turns() % 2 ? 0 : 0xffffff);
  expect((await act([{ do: 'select', label: 'Birds', option: 'Kite', timeout: 0 }])).code).toBe('TARGET_NOT_FOUND');
  expect(turns()).toBe(count);
});

test('in a table of records, a choice adds to the one before it only within a batch', async () => {
  const cell = (name: string, x: number, y: number) =>
    node(name, 'cell', name, { parent: 'list', rect: { x, y, width: 40, height: 10 } });
  const files = ['a.txt', 'b.txt', 'c.txt'].map((name, index) => cell(name, 20, 20 + 12 * index));
  const list = node('list', 'table', 'Files', { states: ['focused'], rect: { x: 20, y: 20, width: 90, height: 40 } });
  const { act, desktop } = scene([list, ...files, cell('2 kB', 70, 20)]);
  desktop.onEvent = (event) => {
    for (const file of event === 'up left' ? files : []) {
      if (desktop.events.findLast((each) => each.startsWith('move')) === `move 40,${(file.rect?.y ?? 0) + 5}`)
        file.states = ['selected'];
      else if (!desktop.down.has('ControlLeft')) file.states = [];
    }
  };
  const select = (...options: string[]) => act(options.map((option) => ({ do: 'select', label: 'Files', option })));
  await select('a.txt');
  await select('b.txt', 'c.txt');
  expect(files.map(({ states }) => states)).toEqual([[], ['selected'], ['selected']]);
});

test('a plain list whose rows are all out of view keeps its selection too', async () => {
  const option = (name: string, y: number, ...states: State[]) =>
    node(name, 'option', name, {
      parent: 'list',
      states: ['offscreen', ...states],
      rect: { x: 20, y, width: 40, height: 10 },
    });
  const [heron, wren] = [option('Heron', 20, 'selected'), option('Wren', 40)];
  const { act, desktop } = scene([
    node('list', 'listbox', 'Birds', { rect: { x: 20, y: 20, width: 90, height: 40 } }),
    heron,
    wren,
  ]);
  Object.assign(desktop.backend.accessibility as object, {
    perform: async () => !!Object.assign(wren, { states: [] }),
  });
  desktop.onEvent = (event) => {
    if (event !== 'up left') return;
    if (!desktop.down.has('ControlLeft')) heron.states = [];
    wren.states = ['selected'];
  };
  const { steps } = await act([{ do: 'select', label: 'Birds', option: 'Wren' }]);
  expect(steps).toMatchObject([{ outcome: 'confirmed', detail: 'added to "Heron"' }]);
});
