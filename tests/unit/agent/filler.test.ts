/** Models that give every field of a tool a value. The fields and their types come from the tools as they are listed. */
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { STEP_NAMES } from '../../../src/agent/act/all-steps.js';
import { parseSteps } from '../../../src/agent/act/validate.js';
import { AGENT_TOOLS } from '../../../src/mcp/agent-tools.js';
import type { Property } from '../../../src/mcp/flat-schema.js';
import type { AnyStep } from '../../../src/protocol/operations/agent.js';
import type { Body } from '../../support/api.js';
import { filled, fillerOf } from '../../support/filler.js';
import { node, scene } from './scene.js';

const ACT_TOOL: Body = AGENT_TOOLS.find(({ name }) => name === 'act');
const STEP: Property = ACT_TOOL.fields.steps.items;
const frame = 'screen';

const BARE_STEPS: AnyStep[] = [
  { do: 'check', label: 'Gift', checked: true },
  { do: 'check', ref: 'e1', checked: false },
  { do: 'click', label: 'Save' },
  { do: 'click', label: 0, nth: 2, button: 'right', clicks: 2, modifiers: 'ctrl', timeout: 1 },
  { do: 'click', role: 'button', near: 'Total' },
  { do: 'click', x: 0, y: 7, frame },
  { do: 'close' },
  { do: 'close', hwnd: 2 },
  { do: 'copy', text: '' },
  { do: 'drag', label: 'A', to_label: 'B' },
  { do: 'drag', ref: 'e1', dx: 0, dy: 30 },
  { do: 'drag', ref: 'e1', to_x: 9, to_y: 0, frame },
  { do: 'drag', x: 5, y: 5, frame, dx: 30, dy: 0 },
  { do: 'drag', x: 5, y: 5, frame, to_x: 0, to_y: 9 },
  { do: 'focus', title: 'Notes' },
  { do: 'hold', keys: 'w', seconds: 0 },
  { do: 'key', keys: 'enter' },
  { do: 'launch', app: 'xterm' },
  { do: 'launch', url: 'https://example.test' },
  { do: 'menu', path: ['File', 'Save'] },
  { do: 'move', label: 'Help' },
  { do: 'read' },
  { do: 'read', label: 'Notes', offset: 40 },
  { do: 'read', source: 'clipboard' },
  { do: 'scroll' },
  { do: 'scroll', direction: 'up', until: 'Top' },
  { do: 'select', label: 'Volume', option: 0 },
  { do: 'select_text', text: 'word' },
  { do: 'select_text', text: 'word', caret: 'after' },
  { do: 'type', text: 'a' },
  { do: 'type', label: 'Name', text: '', replace: true },
  { do: 'type', label: 'Password', secret: 'bank' },
  { do: 'type', secret: 'bank', replace: true },
  { do: 'wait', condition: 'stable' },
  { do: 'wait', condition: 'text', label: 'Done' },
];

test('every kind of step has a case here', () => {
  expect([...new Set(BARE_STEPS.map((step) => step.do))].sort()).toEqual([...STEP_NAMES].sort());
});

test.each(BARE_STEPS)('%j is the same step with every other field filled', (bare) => {
  const others = Object.entries(STEP.properties ?? {}).filter(([name]) => !(name in bare));
  const anyFiller = Object.fromEntries(
    others.map(([name, property]) => [name, fc.constantFrom(fillerOf(property), null)]),
  );
  const isSame = (step: object): void => {
    expect(parseSteps([step as AnyStep])).toEqual(parseSteps([bare]));
  };
  isSame(filled(STEP, bare));
  // The tool's description offers this frame, which must not make a point of the 0,0 beside it.
  isSame(filled(STEP, { frame, ...bare }));
  fc.assert(
    fc.property(fc.record(anyFiller), (filler) => isSame({ ...filler, ...bare })),
    { seed: 16, numRuns: 30 },
  );
});

test('a filled step may have any choice, or the default, in the fields of other steps', () => {
  const step = {
    do: 'key',
    keys: 'a',
    button: 'right',
    direction: 'up',
    source: 'clipboard',
    clicks: 1,
    checked: true,
  };
  expect(parseSteps([filled(STEP, step)])).toEqual([{ do: 'key', keys: ['a'], repeat: 1 }]);
});

test.each([
  { do: 'click', label: 'Save', timeout: 0 },
  { do: 'read', label: 'Notes', offset: 0 },
  { do: 'wait', condition: 'stable', seconds: 0 },
  { do: 'drag', label: 'A', dx: 0, dy: 0 },
  { do: 'click', x: 0, y: 0, frame },
])('the zero in %j is meant, also beside nulls', (step) => {
  expect(parseSteps([step, { ...step, ref: null, text: null }])).toMatchObject([step, step]);
});

test('a filled act and a filled look do what the bare ones do', async () => {
  const { act, look, desktop } = scene([node('save', 'button', 'Save')]);
  const blanks = { hwnd: 0, title: '' };
  const lookFiller = { screen: false, region: '', find: '', boxes: false, image: false, marks: false, max_elements: 0 };
  const seen = await look();
  expect(seen.text).toContain('Save');
  expect(await look({ ...blanks, ...lookFiller })).toEqual(seen);
  expect(await look({ hwnd: 1, title: '', region: '0,0,0,0' })).toEqual(seen);
  expect(await look({ max_elements: 0 })).toMatchObject({ elements: [] });

  const steps = [filled(STEP, { do: 'click', label: 'Save' }), { do: 'click', label: 'Save', x: 0, y: 0 }];
  await act([...steps, filled(STEP, { do: 'key', keys: 'a' })], { ...blanks, reply: '', background: false });
  const clicks = desktop.events.filter((event) => !event.startsWith('move'));
  expect(clicks).toEqual(['down left', 'up left', 'down left', 'up left', 'down KeyA', 'up KeyA']);
  expect(desktop.pointer).toEqual({ x: 40, y: 25 });
});

test.each([
  [{ do: 'click', label: 'Save', x: 30, y: 0, frame }, 'label, x'],
  [{ do: 'click', label: 'Save', text: 'hello' }, 'text'],
  [{ do: 'key', keys: 'a', label: 'Save' }, 'label'],
  [{ do: 'key', keys: 'a', clicks: 2 }, 'clicks'],
  [{ do: 'key', keys: 'a', button: 'fourth' }, 'button'],
  [{ do: 'read', label: 'Save', source: 'clipboard' }, 'label, source'],
  [{ do: 'focus', hwnd: 1, title: 'Notes' }, 'hwnd, title'],
  [{ do: 'click', label: 'Save', lable: '' }, 'lable'],
  [{ do: 'click' }, 'ref, label, x'],
  [{ do: 'drag', label: 'Save' }, 'to_ref, to_label, to_x, dy'],
  [{ do: 'drag', x: 5, y: 5, frame }, 'to_ref, to_label, to_x, dy'],
  [{ do: 'key', keys: 'a', x: 5, y: 5, frame }, 'x'],
  [{ do: 'key' }, 'keys[0]'],
])('the filled step %j is still refused for %s', async (step, field) => {
  const { act, desktop } = scene([node('save', 'button', 'Save')]);
  expect(await act([filled(STEP, step)])).toMatchObject({ code: 'INVALID_ARGUMENT', field: `steps[0].${field}` });
  expect(desktop.events).toEqual([]);
});

test("another step's choice is refused where nothing shows it to be filler, and so is an unknown name", async () => {
  const { act, look } = scene();
  expect(await act([{ do: 'move', label: 'A', button: 'right' }])).toMatchObject({ field: 'steps[0].button' });
  expect(await look({ titel: '' })).toMatchObject({ field: 'titel' });
});
