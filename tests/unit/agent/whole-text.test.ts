import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { bestOccurrences } from '../../../src/agent/read/search.js';
import type { Accessibility, AccessibleNode, NodeAction } from '../../../src/platform/accessibility.js';
import type { Gap, TextRange } from '../../../src/platform/document.js';
import { newRows } from '../../../src/platform/linux/atspi/document/merge-rows.js';
import { node, ocrLine, scene } from './scene.js';

const PAGE = node('page', 'document', '', { rect: { x: 10, y: 10, width: 120, height: 60 } });
const at = (x: number, y: number) => ({ x, y, width: 20, height: 8 });

/** A document whose tree has only its first paragraph. */
function documentScene(paragraphs: string[], gaps: Gap[] = []) {
  const stage = scene([PAGE, node('0', 'text', paragraphs[0] ?? '', { parent: 'page' })]);
  const program = { inView: '0', selected: undefined as [string, TextRange] | undefined, obeys: true };
  const abilities: Partial<Accessibility> = {
    readText: async () => ({
      passages: paragraphs.flatMap((text, index) => [
        ...(index > 0 ? [{ text: '\n' }] : []),
        { text, source: { node: String(index), start: 0 } },
      ]),
      gaps,
      titles: [],
    }),
    inspectText: async (id) => ({
      isInView: id === program.inView,
      hasFocus: undefined,
      selection: program.selected?.[0] === id ? program.selected[1] : undefined,
    }),
    async perform(_window, id, action: NodeAction) {
      if (action.do === 'revealText') program.inView = id;
      if (action.do === 'selectText' && program.obeys)
        program.selected = [id, { start: action.start, end: action.end }];
      return true;
    },
  };
  Object.assign(stage.desktop.backend.accessibility as object, abilities);
  return { ...stage, program };
}

function cutTree(nodes: AccessibleNode[]) {
  const stage = scene();
  const read = async () => ({ nodes: [node('root', 'window', ''), ...nodes], truncated: true });
  Object.assign(stage.desktop.backend.accessibility as object, { read });
  return stage;
}

const LETTER = ['Dear Sir', 'The 🙂 quiet keeper wrote it down.', 'The keeper left.'];
const gone = (label: string) => ({ do: 'wait', condition: 'text_gone', label, timeout: 0 });

describe('read', () => {
  test('with no target gives what is out of view too', async () => {
    const { steps } = await documentScene(LETTER).act([{ do: 'read' }]);
    expect(steps).toEqual([{ do: 'read', outcome: 'confirmed', value: LETTER.join('\n') }]);
  });

  test('gives a long text in parts that add up to it', async () => {
    const rows = Array.from({ length: 4000 }, (_, index) => `row 🙂\t${index}`);
    const { act } = documentScene(rows);
    const first = await act([{ do: 'read' }]);
    expect(first.text).toContain(`offset:${first.steps[0].more}`);
    const parts = [first.steps[0]];
    while (parts.at(-1).more) parts.push((await act([{ do: 'read', offset: parts.at(-1).more }])).steps[0]);
    expect(parts).toHaveLength(3);
    expect(parts.map(({ value }) => value).join('')).toBe(rows.join('\n'));
    expect((await act([{ do: 'read', offset: 99_999 }])).error).toContain('is beyond the text');
  });

  test("gives a field's value whole, and only the reply's text in parts", async () => {
    const value = 'a'.repeat(25_000);
    const { act } = scene([node('notes', 'textbox', 'Notes', { value, states: ['multiline'] })]);
    const { steps, text } = await act([{ do: 'read', label: 'Notes' }]);
    expect(steps).toEqual([{ do: 'read', outcome: 'confirmed', value }]);
    expect(text).toContain('offset:20000');
    expect((await act([{ do: 'read', label: 'Notes', offset: 20_000 }])).steps[0].value).toHaveLength(5000);
  });

  const table = [
    node('stock', 'table', 'Stock'),
    ...['Fig', '', '3', 'Plum', 'ripe', '4'].map((name, index) =>
      node(`cell${index}`, 'cell', name, { parent: 'stock', rect: at(20 + 30 * (index % 3), index < 3 ? 20 : 30) }),
    ),
  ];

  test('from a tree keeps empty cells, and gives no password', async () => {
    const pin = node('pin', 'textbox', 'PIN', { value: '1234', states: ['password'], rect: at(20, 50) });
    const { steps } = await scene([...table, pin]).act([{ do: 'read', label: 'Stock' }, { do: 'read' }]);
    expect(steps[0]).toEqual({ do: 'read', outcome: 'confirmed', value: 'Fig\t\t3\nPlum\tripe\t4' });
    expect(steps[1].value).toBe('Fig\t\t3\nPlum\tripe\t4\nPIN [•••]');
  });

  test.each([
    ['a tree that was cut short', () => cutTree(table)],
    [
      'a table that scrolls and tells only what shows',
      () => scene([...table, node('bar', 'scrollbar', '', { parent: 'stock' })]),
    ],
    ['rows that are not loaded', () => documentScene(LETTER, ['unloaded'])],
  ])('is not confirmed on %s', async (_, make) => {
    const { steps } = await make().act([{ do: 'read' }]);
    expect(steps[0]).toMatchObject({ outcome: 'sent', detail: expect.stringMatching(/part|more rows/) });
  });

  test('by a caption finds the field beside it, also where neither has a place', async () => {
    const away = { parent: 'box', rect: null, states: ['offscreen' as const] };
    const { act } = scene([
      node('box', 'group', '', { rect: null }),
      node('caption', 'text', 'Harbour', away),
      node('field', 'textbox', '', { ...away, value: 'Leith' }),
    ]);
    expect((await act([{ do: 'read', label: 'Harbour' }])).steps[0].value).toBe('Leith');
  });

  test('by OCR is only sent', async () => {
    const { act, shown } = scene();
    shown.lines = [ocrLine('one', 10, 30), ocrLine('two', 10, 45)];
    expect((await act([{ do: 'read' }])).steps[0]).toMatchObject({ outcome: 'sent', value: 'one\ntwo' });
  });
});

describe('text beyond the view', () => {
  test('is found with the words round it, awaited and scrolled to', async () => {
    const { look, act, program, desktop } = documentScene(LETTER);
    expect((await look({ find: 'QUIET keeper' })).text).toContain('"The 🙂 quiet keeper wrote it down."');
    expect((await look({ find: 'zebra' })).text).toContain('nothing holds "zebra"');
    const { steps } = await act([
      { do: 'wait', condition: 'text', label: 'keeper left' },
      { do: 'scroll', until: 'wrote it' },
    ]);
    expect(steps[0].detail).toContain('out of view');
    expect([program.inView, desktop.events]).toEqual(['1', []]);
  });

  test('has not gone', async () => {
    const { act } = documentScene(LETTER);
    expect((await act([gone('keeper left')])).code).toBe('OPERATION_TIMEOUT');
    expect((await act([gone('zebra')])).steps[0].outcome).toBe('confirmed');
  });

  test('is not text that a tree keeps while it is hidden', async () => {
    const { act } = scene([
      node('saved', 'text', 'Saved', { rect: null, states: ['offscreen'] }),
      node('end', 'text', 'The end', { rect: at(20, 900), states: ['offscreen'] }),
    ]);
    const come = (label: string) => [{ ...gone(label), condition: 'text' }];
    expect((await act(come('Saved'))).code).toBe('OPERATION_TIMEOUT');
    expect((await act([gone('Saved')])).code).toBeUndefined();
    expect((await act(come('The end'))).steps).toMatchObject([{ outcome: 'confirmed', detail: 'out of view' }]);
  });

  test('is not denied after a reading of a part', async () => {
    const { act, look } = cutTree([node('stop', 'button', 'Stop')]);
    expect((await act([gone('zebra')])).error).toContain('is not known to have gone');
    expect((await look({ find: 'zebra' })).text).not.toContain('nothing holds');
  });

  test('may be in rows that are not loaded', async () => {
    expect((await documentScene(LETTER, ['unloaded']).act([gone('zebra')])).steps[0].outcome).toBe('sent');
  });
});

describe('select_text', () => {
  const select = (text: string, more: object = {}) => [{ do: 'select_text', text, timeout: 0, ...more }];

  test.each([
    [{ text: 'quiet keeper' }, ['1', { start: 7, end: 19 }]],
    [{ text: 'keeper', nth: 2 }, ['2', { start: 4, end: 10 }]],
    [{ text: 'quiet', caret: 'before' }, ['1', { start: 7, end: 7 }]],
    [{ text: 'quiet', caret: 'after' }, ['1', { start: 12, end: 12 }]],
  ])('%j selects and shows its words', async (step, selected) => {
    const { act, program } = documentScene(LETTER);
    expect((await act(select(step.text, step))).steps[0].outcome).toBe('confirmed');
    expect(program).toMatchObject({ selected, inView: selected[0] });
  });

  test('refuses words that occur twice or not at all, and fails if nothing was selected', async () => {
    const { act, program } = documentScene(LETTER);
    expect(await act(select('keeper'))).toMatchObject({ code: 'AMBIGUOUS_TARGET', remediation: 'Add nth.' });
    expect((await act(select('zebra'))).code).toBe('TARGET_NOT_FOUND');
    expect(program.selected).toBeUndefined();
    program.obeys = false;
    expect((await act(select('quiet'))).code).toBe('INPUT_FAILED');
  });

  test('selects nothing once the person has pressed a key while the text was read', async () => {
    const { act, desktop, program } = documentScene(LETTER);
    const accessibility = desktop.backend.accessibility as Required<Accessibility>;
    const { readText } = accessibility;
    accessibility.readText = (...args) => {
      desktop.tapPhysically('KeyZ');
      return readText(...args);
    };
    expect((await act(select('quiet'))).code).toBe('PERSON_ACTIVE');
    expect(program.selected).toBeUndefined();
  });

  test('uses keys in a field that cannot be asked', async () => {
    const { act, desktop } = scene([
      node('name', 'textbox', 'Name', { value: '🙂 red and green', states: ['focused'] }),
    ]);
    expect((await act(select('red', { label: 'Name' }))).steps[0].outcome).toBe('sent');
    const presses = desktop.events.filter((event) => event.startsWith('down')).join();
    expect(presses).toMatch(/^down Home(,down ArrowRight){2}(,down ShiftLeft,down ArrowRight){3}$/);
  });

  test('drags over what OCR read', async () => {
    const { act, desktop, shown } = scene();
    shown.lines = [ocrLine('bravo', 10, 35)];
    expect((await act(select('bravo'))).steps[0].outcome).not.toBe('confirmed');
    const { events } = desktop;
    expect([events[events.indexOf('down left') - 1], ...events.slice(-2)]).toEqual([
      'move 20,51',
      'move 60,51',
      'up left',
    ]);
  });

  test("ends an editor's selection before it drags there", async () => {
    const { act, desktop, shown } = scene([node('body', 'textbox', '', { rect: PAGE.rect, states: ['focused'] })]);
    shown.lines = [ocrLine('bravo', 10, 35)];
    await act(select('bravo'));
    const presses = desktop.events.flatMap((event, at, all) => (event === 'down left' ? all[at - 1] : []));
    expect(presses).toEqual(['move 60,51', 'move 20,51']);
  });

  test.each([
    ['concatenate a cat', 'cat', ['cat'], 14],
    ['The cat', 'the', ['The'], 0],
    ['one\n  two ', 'one two ', ['one\n  two '], 0],
    ['soft\u00adly isn’t', "softly isn't", ['soft\u00adly isn’t'], 0],
  ])('in %j, %j is found', (text, wanted, taken, start) => {
    const found = bestOccurrences(text, wanted);
    expect(found.map((range) => text.slice(range.start, range.end))).toEqual(taken);
    expect(found[0]?.start).toBe(start);
  });
});

test('readings of a list that overlap are joined with no row lost or doubled', () => {
  fc.assert(
    fc.property(fc.integer({ min: 2, max: 9 }), fc.nat(8), fc.boolean(), (size, step, isFramed) => {
      const rows = Array.from({ length: 30 }, (_, index) => `row ${index}`);
      const framed = (part: string[]): string[] => (isFramed ? ['heading', ...part, 'footer'] : part);
      const known = framed(rows.slice(0, size));
      const stride = 1 + (step % (size - 1));
      for (let start = stride; start + size - stride < rows.length; start += stride) {
        const next = framed(rows.slice(start, start + size));
        const added = newRows(known, next);
        known.splice(added?.at ?? 0, 0, ...next.slice(added?.start, added?.end));
      }
      expect(known).toEqual(framed(rows));
    }),
  );
  expect(newRows(['a', 'b'], ['d', 'e'])).toBeUndefined();
  expect(newRows(['a', 'x', 'x'], ['x', 'x', 'b'])).toBeUndefined();
});

describe('a reading may scroll', () => {
  /** `answers` has what each reading of the tree or of the text was told. */
  function askingScene() {
    const stage = documentScene(LETTER);
    const accessibility = stage.desktop.backend.accessibility as Required<Accessibility>;
    const { read, readText } = accessibility;
    const answers = { tree: new Set<boolean>(), text: new Set<boolean>() };
    accessibility.read = async (window, limits, signal) => {
      answers.tree.add((await limits.mayScroll?.()) ?? false);
      return read(window, limits, signal);
    };
    accessibility.readText = async (window, id, limits, signal) => {
      answers.text.add((await limits.mayScroll?.()) ?? false);
      return readText(window, id, limits, signal);
    };
    return { ...stage, answers };
  }

  test('never for a look', async () => {
    const { look, answers } = askingScene();
    await look({ find: 'keeper' });
    expect([...answers.tree, ...answers.text]).toEqual([false, false]);
  });

  test('through a list for read, and not for wait', async () => {
    const { act, answers } = askingScene();
    await act([gone('zebra')]);
    expect([...answers.text]).toEqual([false]);
    await act([{ do: 'read' }]);
    expect([...answers.text]).toEqual([false, true]);
  });

  test('not while the person works in the window, which neither delays nor stops the batch', async () => {
    const { act, answers, desktop } = askingScene();
    desktop.tapPhysically('KeyZ');
    await act([{ do: 'read' }], { reply: 'none' });
    expect([...answers.tree, ...answers.text]).toEqual([false, false]);
  });
});
