/** Puts values into a routine's blanks. It needs no desktop, so every row of a table can be checked before the first runs. */
import { checkText } from '../../input/text.js';
import { invalidArgument } from '../../protocol/errors.js';
import { quote } from '../../protocol/operation.js';
import type { AnyStep, Routine } from '../../protocol/routine.js';
import { withInertBreaks } from '../act/typing/value-breaks.js';
import { parseSteps } from '../act/validate.js';
import { mapRoutineTexts, piecesOf } from './blanks.js';
import { blanksOf } from './format.js';

export type Values = Readonly<Record<string, string>>;

const TICKS = new Map([
  ...['true', 'yes', 'y', '1', 'x', 'on'].map((word) => [word, 'true'] as const),
  ...['false', 'no', 'n', '0', '', 'off'].map((word) => [word, 'false'] as const),
]);

interface Place {
  blank: string;
  field: string;
  step: AnyStep | undefined;
  isFirst: boolean;
}

const unusable = (blank: string, problem: string): Error => invalidArgument(`with.${blank}`, problem);

/** Spaces alone would press a button, and a cell often ends in a line break that nobody meant. */
function asTyped(value: string): string {
  return value.trim() === '' ? '' : withInertBreaks(value.replace(/^[\r\n\t]+|[\r\n\t]+$/g, ''));
}

export const tickOf = (value: string): string | undefined => TICKS.get(value.trim().toLowerCase());

function asTick(value: string, blank: string): string {
  const tick = tickOf(value);
  if (tick === undefined) throw unusable(blank, `${quote(value)} is neither yes nor no`);
  return tick;
}

function suitedTo(value: string, { blank, field, step, isFirst }: Place): string {
  if (field === 'text') return step?.do === 'type' ? asTyped(value) : value;
  if (field === 'checked') return asTick(value, blank);
  // A label that lacked its value would fit some other row.
  if (value.trim() === '') throw unusable(blank, `is empty, and is needed for ${field}`);
  if (field === 'url') return isFirst ? value.trim() : encodeURIComponent(value);
  if (field === 'args' && isFirst && /^[-+]/.test(value)) throw unusable(blank, 'would be taken for an option');
  return field === 'args' || field === 'file' ? value : value.trim().replace(/\s+/g, ' ');
}

function requireEachBlank(routine: Routine, values: Values): void {
  const blanks = blanksOf(routine);
  const advice = blanks.length > 0 ? `Its blanks are: ${blanks.join(', ')}.` : 'It has no blanks.';
  const stray = Object.keys(values).find((name) => !blanks.includes(name));
  if (stray !== undefined) throw invalidArgument('with', `${quote(stray)} is not a blank of the routine`, advice);
  const missing = blanks.filter((name) => !Object.hasOwn(values, name));
  if (missing.length > 0) throw invalidArgument('with', `lacks ${missing.map(quote).join(', ')}`, advice);
  for (const name of blanks) checkText(values[name] as string, `with.${name}`);
}

/** The window's title and the steps, checked as those of any batch are. */
export function fillRoutine(routine: Routine, values: Values): Pick<Routine, 'title' | 'steps'> {
  requireEachBlank(routine, values);
  const { title, steps } = mapRoutineTexts(routine, (template, field, step) =>
    piecesOf(template)
      .map((piece, index) => {
        if (typeof piece === 'string') return piece;
        return suitedTo(values[piece.blank] as string, { blank: piece.blank, field, step, isFirst: index === 0 });
      })
      .join(''),
  );
  return { title, steps: parseSteps(steps) };
}
