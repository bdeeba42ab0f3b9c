import { expect, test } from 'vitest';
import { withParams } from '../../../src/agent/routines/params.js';
import type { AnyStep } from '../../../src/protocol/routine.js';
import { type } from './form.js';

const blanked = (steps: AnyStep[], params: Record<string, string>) => withParams({ version: 1, steps }, params).steps;
const radio = (near: string, label: string) => ({ do: 'check', label, role: 'radio', near, checked: true });
const box = (label: string, checked: unknown) => ({ do: 'check', label, checked });
const YES = { do: 'click', label: 'Yes' };

test("an answer in a form is not a dialog's button, nor the answer to another question", () => {
  expect(blanked([radio('Lunch', 'Yes'), YES], { meal: 'Yes' })).toEqual([radio('Lunch', '{{meal}}'), YES]);
  expect(blanked([radio('Lunch', 'Yes'), radio('Terms', 'Yes')], { lunch: 'Yes' })).toEqual([
    radio('Lunch', '{{lunch}}'),
    radio('Terms', 'Yes'),
  ]);
  expect(blanked([YES], { answer: 'Yes' })).toEqual([{ ...YES, label: '{{answer}}' }]);
});

test('equal values are told apart by the labels that their blanks are called after, or are refused', () => {
  const steps = [type('Adults:', '2'), type('Hotel nights', '2')];
  expect(blanked(steps, { hotel_nights: '2', adults: '2' })).toEqual([
    type('Adults:', '{{adults}}'),
    type('Hotel nights', '{{hotel_nights}}'),
  ]);
  expect(() => blanked(steps, { a: '2', adults: '2' })).toThrow('the same value');
  expect(() => blanked([...steps, { ...YES, near: '2' }], { nights: '2', adults: '2' })).toThrow('the same value');
});

test("a box's state becomes a blank", () => {
  const steps = [box('Gift wrap', true), box('Terms', true), box('News', false)];
  expect(blanked(steps, { gift: 'true', mail: 'no' })).toEqual([
    box('Gift wrap', '{{gift}}'),
    steps[1],
    box('News', '{{mail}}'),
  ]);
  expect(() => blanked(steps, { either: 'true' })).toThrow('in no step');
});

test.each([
  [type('Count of Ada King', '2'), { label: 'Count of {{who}}' }],
  [{ do: 'read', label: 'Ada King' }, { label: '{{who}}' }],
  [{ do: 'click', label: 'Pay', near: 'ADA KING' }, { near: '{{who}}' }],
  [{ do: 'launch', url: 'https://a.test/?q=Ada%20King' }, { url: 'https://a.test/?q={{who}}' }],
  [type('Ada King', '2'), { label: 'Ada King' }],
])('a value that was typed is also sought in %j', (step, expected) => {
  expect(blanked([type('Search', 'Ada King'), step], { who: 'Ada King' })[1]).toMatchObject(expected);
});

test('a blank that the steps have already is not put where its value stands by chance', () => {
  const steps = [type('Count', '{{count}}'), type('Lunch', '{{lunch}}'), { ...YES, near: 'Room 2' }];
  expect(blanked(steps, { count: '2', lunch: 'Yes' })).toEqual(steps);
});
