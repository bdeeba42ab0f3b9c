import { expect, test } from 'vitest';
import { STEP_NAMES } from '../../../src/agent/act/all-steps.js';
import type { AnyStep, Routine } from '../../../src/protocol/routine.js';
import { stepInWords } from '../../../web/src/panels/routines/step-words.js';
import { namingProblem, valuesOf, withBlanks } from '../../../web/src/panels/routines/values.js';

const routine: Routine = {
  version: 1,
  steps: [
    { do: 'type', label: 'Name: *', text: 'a{{{{b}}\t{{password}}\n' },
    { do: 'type', label: 'Nights', text: '2' },
    { do: 'select', label: 'Beds', option: '2' },
    { do: 'check', label: 'Paid' },
    { do: 'click', label: 'Add' },
  ],
};
const values = valuesOf(routine, ['password']);
const named = (...names: (string | undefined)[]) => Object.fromEntries(values.map(({ id }, at) => [id, names[at]]));

test('typed and chosen values are offered under the labels of their fields', () => {
  expect(values.map(({ suggestion, text }) => `${suggestion}=${text}`)).toEqual([
    'Name=a{{b}}',
    'Nights=2',
    'Beds=2',
    'Paid=true',
  ]);
});

test('a blank takes only its own field where another had the same value, and leaves Tab and Enter', () => {
  const { steps, params } = withBlanks(routine, values, named(' who ', undefined, 'beds', 'paid'));
  expect(steps).toMatchObject([
    { text: '{{who}}\t{{password}}\n' },
    { text: '2' },
    { option: '{{beds}}' },
    { checked: '{{paid}}' },
    {},
  ]);
  expect(params).toEqual({ who: 'a{{b}}' });
});

test.each([
  [named('a', 'b', 'b'), undefined],
  [named('a', 'a'), expect.stringContaining('Two different values')],
  [named('password'), expect.stringContaining('Two different values')],
  [named(' '), expect.stringContaining('needs a name')],
  [named('a}}{{b'), expect.stringContaining('needs a name')],
])('the names of blanks are checked: %#', (names, problem) => {
  expect(namingProblem(values, names, ['password'])).toEqual(problem);
});

test('every kind of step has words of its own', () => {
  const sample = (kind: string): AnyStep => ({ do: kind, title: 'T', text: 'x', option: 'o', app: 'a' });
  expect(STEP_NAMES.filter((kind) => !/^[A-Z]/.test(stepInWords(sample(kind))))).toEqual([]);
});
