import { expect, test } from 'vitest';
import { isLaidOut } from '../../../src/agent/act/typing/laid-out.js';
import type { AccessibleNode, Role, State } from '../../../src/platform/accessibility.js';
import { node, ocrLine, scene } from './scene.js';

const at = (y: number, x = 20) => ({ rect: { x, y, width: 40, height: 10 } });

/** A focused field that passes what is typed through `keep`. */
function withField(keep: (typed: string) => string, more: Partial<AccessibleNode> = {}) {
  const field = node('field', 'textbox', 'Name', { value: '', states: ['focused'], ...more });
  const stage = scene([field]);
  stage.desktop.onEvent = (event) => {
    if (event.startsWith('text')) field.value = keep(stage.desktop.typed);
  };
  return stage;
}

/** An editor that closes each bracket that is keyed, steps over an indent at once, and leaves pasted text alone. */
function withEditor(old: string) {
  const field = node('field', 'textbox', 'Code', { value: old, states: ['focused', 'multiline'] });
  const stage = scene([field]);
  const { desktop } = stage;
  let [start, end] = [old.length, old.length];
  const put = (text: string, after = ''): void => {
    field.value = (field.value ?? '').slice(0, start) + text + after + (field.value ?? '').slice(end);
    start += text.length;
    end = start;
  };
  desktop.onEvent = (event) => {
    const text = event.startsWith('text ') ? event.slice(5) : '';
    if (event === 'down KeyV') put(desktop.clipboard);
    for (const character of text) put(character, character === '(' ? ')' : '');
    if (event === 'down End') start = end = field.value?.length ?? 0;
    if (event === 'down ArrowLeft') start -= field.value?.slice(0, start).endsWith('    ') ? 4 : 1;
    if (event === 'down KeyA') [start, end] = [0, field.value?.length ?? 0];
    if (event !== 'down Backspace') return;
    if (start === end) start -= 1;
    put('');
  };
  return { ...stage, field };
}

test.each([
  ['8', '08'],
  ['40718263', '407-182-63'],
  ['1234.5', '1,234.50'],
  ['1234,5', '1.234,50 €'],
  ['42', '42 px'],
  ['2.5cm', '2.50 cm'],
  ['ab12c', 'AB12C'],
  ['1/2/2024', '01/02/2024'],
  ['(555) 123-4567', '5551234567'],
  ['5551234567', '+1 (555) 123-4567'],
  ['4111 1111 1111 1111', '4111111111111111'],
  ['407', '407-___-__'],
])('%s is only laid out as %s', (text, value) => {
  expect(isLaidOut(value, text, false)).toBe(true);
});

test.each([
  ['-5', '5'],
  ['1.5', '15'],
  ['0.125', '125'],
  ['0,125', '125'],
  ['1.250', '1250'],
  ['1.250', '1,250'],
  ['1234', '12.34'],
  ['3.14159', '3.14'],
  ['01234', '1234'],
  ['2cm', '2 in'],
  ['abcdefg', 'abcd'],
  ['a1b2', '12'],
  ['Mary Ann', 'MaryAnn'],
  ['12 Mill Street', '12MillStreet'],
  ['a1@b.c', 'a1bc'],
  ['f(1)', 'f(1))'],
  ['f(1', 'f(1)'],
  ['1/12/2024', '11/2/2024'],
])('%s has lost something as %s', (text, value) => {
  expect(isLaidOut(value, text, false)).toBe(false);
});

test('a field that lays its text out is confirmed with its value, and the Enter after it is pressed', async () => {
  const { act, desktop } = withField((typed) => typed.padStart(2, '0'));
  expect((await act([{ do: 'type', text: '8\n' }])).steps).toMatchObject([{ outcome: 'confirmed', value: '08' }]);
  expect(desktop.events).toContain('down Enter');
});

test('a field that cuts its text fails soon, and nothing is pasted past its limit', async () => {
  const { act, desktop } = withField((typed) => typed.slice(0, 4));
  const start = performance.now();
  const reply = await act([{ do: 'type', text: 'abcdefg' }], { reply: 'none' });
  expect(reply.steps).toMatchObject([{ outcome: 'failed', value: 'abcd' }]);
  expect(performance.now() - start).toBeLessThan(3000);
  expect(desktop.typed).toBe('abcdefg');
});

test.each([
  ['', false, 'f(x) + g(y)'],
  ['old(1)\n', false, 'old(1)\nf(x) + g(y)'],
  ['old', true, 'f(x) + g(y)'],
])('an editor that holds %j and mangles keys is given a paste (replace: %s)', async (old, replace, value) => {
  const { act, desktop, field } = withEditor(old);
  const reply = await act([{ do: 'type', label: 'Code', text: 'f(x) + g(y)', replace }]);
  expect(reply.steps).toMatchObject([{ outcome: 'confirmed' }]);
  expect([field.value, desktop.clipboard]).toEqual([value, 'before']);
});

test('the old text is whole after deeply indented text was taken back', async () => {
  const { act, field } = withEditor('keep this');
  const text = `${' '.repeat(16)}f(x)`;
  expect((await act([{ do: 'type', label: 'Code', text }])).steps).toMatchObject([{ outcome: 'confirmed' }]);
  expect(field.value).toBe(`keep this${text}`);
});

test('the Enter after a message that had to be pasted is pressed', async () => {
  const { act, desktop } = withEditor('');
  await act([{ do: 'type', label: 'Code', text: 'see (1)\n' }]);
  expect(desktop.events).toContain('down Enter');
});

test('nothing is pasted over a secret in the clipboard, or against the method that was asked for', async () => {
  const { act, desktop, field } = withEditor('');
  expect((await act([{ do: 'type', text: '(x)', method: 'keys' }])).code).toBe('INPUT_FAILED');
  desktop.concealed = ['clipboard'];
  expect((await act([{ do: 'type', text: '(x)', replace: true }])).code).toBe('INPUT_FAILED');
  expect(field.value).toBe('(x))');
});

test('a message is read back before the Enter that sends it off, and is not sent twice', async () => {
  const { act, desktop, shown } = withField((typed) => typed, { states: ['focused', 'multiline'] });
  const type = desktop.onEvent;
  desktop.onEvent = (event) =>
    event === 'down Enter' ? Object.assign(shown.nodes[0] ?? {}, { value: '' }) : type(event);
  expect((await act([{ do: 'type', text: 'hi\n' }])).steps).toMatchObject([{ outcome: 'confirmed' }]);
  expect(desktop.typed).toBe('hi\n');
});

test.each(['columnheader', 'cell', 'text'] as const)('a label that names a %s gets no text', async (role) => {
  const page = node('page', 'document', 'Shop', { states: ['focused', 'readonly'] });
  const { act, desktop } = scene([page, node('head', role, 'Quantity', { parent: 'page' })]);
  expect((await act([{ do: 'type', label: 'Quantity', text: '4' }])).code).toBe('TARGET_NOT_FOUND');
  expect(desktop.typed).toBe('');
});

test.each<[Role, State[], boolean]>([
  ['button', [], false],
  ['textbox', ['readonly'], false],
  ['document', ['readonly'], false],
  ['document', ['editable'], true],
  ['terminal', [], true],
  ['canvas', [], true],
  ['listitem', [], true],
])('text with no target, for a focused %s %j, is sent: %s', async (role, states, isSent) => {
  const { act, desktop } = scene([node('a', role, 'A', { states: ['focused', ...states] })]);
  await act([{ do: 'type', text: 'a b' }]);
  expect(desktop.typed).toBe(isSent ? 'a b' : '');
});

test('a focused button takes Enter, and does not keep text from the canvas that fills its window', async () => {
  const { act, desktop, shown } = scene([node('start', 'button', 'Start', { states: ['focused'] })]);
  await act([{ do: 'type', text: '\n' }]);
  shown.nodes.push(node('game', 'canvas', '', { rect: { x: 10, y: 30, width: 120, height: 40 } }));
  await act([{ do: 'type', text: 'wasd' }]);
  expect(desktop.typed).toBe('\nwasd');
});

test("a page's field that still claims the focus is clicked while the address bar has the keys", async () => {
  const bar = node('bar', 'textbox', 'Address', { value: '', states: ['focused'] });
  const field = node('field', 'textbox', 'Name', { parent: 'page', value: '', states: ['focused'], ...at(50) });
  const { act, desktop } = scene([bar, node('page', 'document', '', at(50)), field]);
  desktop.onEvent = (event) => {
    if (event === 'up left') bar.states = [];
    if (event.startsWith('text')) (bar.states.length > 0 ? bar : field).value = desktop.typed;
  };
  expect((await act([{ do: 'type', label: 'Name', text: 'Ada' }])).steps).toMatchObject([{ outcome: 'confirmed' }]);
  expect([bar.value, field.value]).toEqual(['', 'Ada']);
});

test('a spin button that brings its number into range when it is left fails the step', async () => {
  const { act, desktop, shown } = withField((typed) => typed, { role: 'spinbutton' });
  const type = desktop.onEvent;
  const leave = () => Object.assign(shown.nodes[0] ?? {}, { value: '59', states: [] });
  desktop.onEvent = (event) => (event === 'down Tab' ? leave() : type(event));
  const { steps } = await act([{ do: 'type', label: 'Name', text: '99', replace: true }]);
  expect(steps).toMatchObject([{ outcome: 'failed', value: '59' }]);
});

test.each([
  ['pear\t3\n', ['pear', '3'], 'confirmed'],
  ['pear\t=1+2\n', ['pear', '3'], 'sent'],
  ['teh\t3\n', ['the', '3'], 'failed'],
  ['pear\t3\n', ['pear', ''], 'failed'],
])('the block %j, which a sheet shows as %j, is %s', async (text, values, outcome) => {
  const cursor = { states: ['focused', 'editable'] as State[] };
  const { act, desktop, shown } = scene([node('A1', 'cell', 'A1', cursor)]);
  desktop.onEvent = (event) => {
    if (event !== 'down Enter') return;
    const cells = ['A1', 'B1'].map((name, index) => node(name, 'cell', name, { value: values[index] }));
    shown.nodes = [...cells, node('A2', 'cell', 'A2', cursor)];
  };
  expect((await act([{ do: 'type', text }])).steps).toMatchObject([{ outcome }]);
});

test('text is read back from whichever of two paragraphs that claim the focus has taken it', async () => {
  const claim = { parent: 'slide', value: 'a', states: ['focused', 'multiline'] as State[] };
  const first = node('first', 'textbox', '', claim);
  const slide = node('slide', 'document', '', { states: ['editable'] });
  const { act, desktop } = scene([slide, first, node('second', 'textbox', '', { ...claim, ...at(50) })]);
  desktop.onEvent = () => Object.assign(first, { value: `a${desktop.typed}` });
  expect((await act([{ do: 'type', text: 'b' }])).steps).toMatchObject([{ outcome: 'confirmed' }]);
});

test('where places are hidden, the field that already has the focus is typed in by its caption', async () => {
  const { act, shown } = withField((typed) => typed, { rect: null });
  shown.lines = [ocrLine('Name', 10, 35)];
  expect((await act([{ do: 'type', label: 'Name', text: 'Ada' }])).steps).toMatchObject([{ outcome: 'confirmed' }]);
});

test('old text that begins like the new, and is told of late, is not taken for a suggestion', async () => {
  const field = node('field', 'textbox', 'Minutes', { value: '30', states: ['focused'] });
  const { act, desktop } = scene([field]);
  desktop.onEvent = (event) => {
    if (event === 'text 3') setTimeout(() => Object.assign(field, { value: '03' }), 1500);
  };
  const { steps } = await act([{ do: 'type', label: 'Minutes', text: '3', replace: true }]);
  expect(steps[0]).toMatchObject({ outcome: 'confirmed', value: '03' });
  expect(desktop.events.slice(desktop.events.indexOf('text 3'))).not.toContain('down Backspace');
});
