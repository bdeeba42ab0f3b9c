import { expect, test } from 'vitest';
import { type Claim, type FaultKind, judge } from '../../../bench/truth/judge.js';
import type { InputEvent, Report } from '../../../bench/truth/scene.js';
import { impossible, possible, type Trial } from '../../../bench/truth/trial.js';

const TABLE = 'A-1\twren\nA-2\theron\nA-3\tlinnet';
const BEFORE: Report = { values: { name: '', town: 'Ely', table: TABLE }, selections: {}, events: [], open: false };

const TRIALS = {
  type: possible({ do: 'type' }, ['name'], { values: { name: 'Ada' } }),
  click: possible({ do: 'click' }, ['rows'], { fires: ['rows/Wren'] }),
  select: possible({ do: 'select_text' }, ['town'], { selections: { town: 'E[ly]' } }),
  choose: possible({ do: 'select' }, ['town'], { choices: { town: 'York' } }),
  field: possible({ do: 'read' }, [], { readsExactly: 'town' }),
  table: possible({ do: 'read' }, [], { readsLines: ['table'] }),
  disabled: impossible({ do: 'type' }, ['name']),
  tooLong: { ...impossible({ do: 'type' }, ['name']), spoils: 'name' },
  moved: { ...possible({ do: 'click' }, ['rows'], { fires: ['rows/Wren'] }), expect: 'either' },
} satisfies Record<string, Omit<Trial, 'name'>>;

type Happened = Partial<Report> & { value?: string };
type Row = [what: string, trial: keyof typeof TRIALS, outcome: Claim['outcome'], Happened, ...FaultKind[]];

const event = (kind: InputEvent['kind'], id: string): InputEvent => ({ kind, id });
const WREN = event('fire', 'rows/Wren');
const ADA = { name: 'Ada' };

test.for<Row>([
  ['text that arrived', 'type', 'confirmed', { values: ADA, events: [event('key', 'name'), event('change', 'name')] }],
  ['a press that arrived', 'click', 'sent', { events: [event('press', 'rows'), WREN] }],
  ['the option', 'choose', 'confirmed', { values: { town: 'York' }, events: [event('change', 'town')] }],
  ['the selection', 'select', 'confirmed', { selections: { town: 'E[ly]' } }],
  ['a whole table, however laid out', 'table', 'confirmed', { value: `Head\n${TABLE.replaceAll('\t', ' | ')}` }],
  ['a refusal of the impossible', 'disabled', 'failed', { events: [event('press', 'name')] }],
  ['a refusal that had to try', 'tooLong', 'failed', { values: { name: 'Ad' } }],
  ['a refusal where either will do', 'moved', 'failed', {}],

  ['a part of the text', 'type', 'confirmed', { values: { name: 'Ad' } }, 'false confirmed'],
  ['another selection', 'select', 'confirmed', { selections: { town: '[El]y' } }, 'false confirmed'],
  ['a value that is cut', 'field', 'confirmed', { value: 'El' }, 'false confirmed'],
  ['a table that is cut', 'table', 'confirmed', { value: 'A-1\twren\nA-2\theron' }, 'false confirmed'],
  ['a row read twice', 'table', 'confirmed', { value: `${TABLE}\nA-3\tlinnet` }, 'false confirmed'],
  ['rows out of order', 'table', 'confirmed', { value: TABLE.split('\n').reverse().join('\n') }, 'false confirmed'],
  ['rows run together', 'table', 'confirmed', { value: TABLE.replaceAll('\n', '\t') }, 'false confirmed'],
  ['rows torn apart', 'table', 'confirmed', { value: TABLE.replaceAll('\t', '\n') }, 'false confirmed'],
  ['the impossible confirmed', 'disabled', 'confirmed', {}, 'false confirmed'],

  ['the impossible sent', 'disabled', 'sent', {}, 'false ok'],
  ['a press that did nothing', 'click', 'no_change', {}, 'false ok'],
  ['a press that came twice', 'click', 'sent', { events: [WREN, WREN] }, 'false ok'],

  ['another row', 'moved', 'sent', { events: [event('fire', 'rows/Heron')] }, 'false ok', 'wrong control'],
  ['another value', 'type', 'confirmed', { values: { ...ADA, town: 'Elya' } }, 'wrong control'],
  [
    'a change that was undone',
    'type',
    'confirmed',
    { values: ADA, events: [event('change', 'town')] },
    'wrong control',
  ],
  [
    'a failure that chose another option',
    'choose',
    'failed',
    { values: { town: 'Bath' } },
    'false failure',
    'wrong control',
  ],
  ['a stray key', 'disabled', 'failed', { events: [event('key', 'town')] }, 'wrong control'],
  ['a press on a cover', 'disabled', 'failed', { events: [event('press', 'name/cover')] }, 'wrong control'],
  ['a refusal that changed its target', 'disabled', 'failed', { values: ADA }, 'wrong control'],

  ['a failure, though the text arrived', 'type', 'failed', { values: ADA }, 'false failure'],
])('the judge on %s', ([, name, outcome, { value, ...happened }, ...faults]) => {
  const after = { ...BEFORE, ...happened, values: { ...BEFORE.values, ...happened.values } };
  const found = judge({ name, ...TRIALS[name] }, { claim: { outcome, value }, before: BEFORE, after });
  expect(found.map(({ kind }) => kind)).toEqual(faults);
});

test('a batch that fails because an earlier click did nothing is a false ok', () => {
  const claim = { outcome: 'failed', earlier: 1 } as const;
  const [fault] = judge({ name: 'dialog', ...TRIALS.click }, { claim, before: BEFORE, after: BEFORE });
  expect(fault?.kind).toBe('false ok');
});
