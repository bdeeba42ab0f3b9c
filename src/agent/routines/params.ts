/** Turns the values that one run used into blanks. */
import { isDeepStrictEqual } from 'node:util';
import { invalidArgument } from '../../protocol/errors.js';
import { quote } from '../../protocol/operation.js';
import type { AnyStep, Routine } from '../../protocol/routine.js';
import { fold, holdsWords, joinsWord } from '../see/fold.js';
import { blanksIn, mapRoutineTexts, type Piece, piecesOf, templateOf } from './blanks.js';
import { tickOf, type Values } from './fill.js';
import { blanksOf } from './format.js';

/** A shorter value, such as a quantity of 2, stands in other texts by chance. */
const LEAST_DISTINCT = 3;

/** Where a value stands. `isAlone` if it is the whole text, or all that goes into one field. */
interface Place {
  field: string;
  step: AnyStep | undefined;
  isAlone: boolean;
}
type Filter = (place: Place) => boolean;

/** Texts on the screen are sought in any case, and an address has its values encoded. */
function patternFor(value: string, { field, step }: Omit<Place, 'isAlone'>): RegExp {
  const forms = field === 'url' ? [value, encodeURIComponent(value), value.replaceAll(' ', '+')] : [value];
  const isSought = field.endsWith('near') || step?.do === 'wait' || step?.do === 'read';
  return new RegExp(forms.map((form) => form.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')).join('|'), isSought ? 'gi' : 'g');
}

function withBlank(routine: Routine, blank: string, value: string, accepts: Filter): Routine {
  const isEdge = (each: string | undefined): boolean => each === undefined || /[\r\n\t]/.test(each);
  const split = (text: string, field: string, step: AnyStep | undefined): Piece[] => {
    const pieces: Piece[] = [];
    let from = 0;
    for (const { 0: found, index } of text.matchAll(patternFor(value, { field, step }))) {
      const [before, after] = [text[index - 1], text[index + found.length]];
      if (joinsWord(before, found[0]) || joinsWord(found.at(-1), after)) continue;
      if (!accepts({ field, step, isAlone: isEdge(before) && isEdge(after) })) continue;
      pieces.push(text.slice(from, index), { blank });
      from = index + found.length;
    }
    return [...pieces, text.slice(from)];
  };
  return mapRoutineTexts(routine, (template, field, step) =>
    templateOf(piecesOf(template).flatMap((each) => (typeof each === 'string' ? split(each, field, step) : each))),
  );
}

const isAnswer = (value: string): boolean => /^(yes|no|on|off|true|false)$/i.test(value);

/** A field's own name, a dialog's Yes and a number within other words say the same as a value only by chance. */
function isLikely(value: string, { field, step, isAlone }: Place): boolean {
  if (field === 'label' && isAlone && (['type', 'select'].includes(step?.do ?? '') || step?.condition === 'cleared'))
    return false;
  if (isAnswer(value)) return isAlone && step?.do !== 'click' && step?.do !== 'menu';
  return isAlone || value.length >= LEAST_DISTINCT;
}

/** Whether the blank is called after the step's field, as `gift_wrap` is after "Gift wrap?". */
function isCalledAfter(step: AnyStep | undefined, blank: string): boolean {
  const words = (text: unknown): string => fold(String(text ?? '').replace(/[_-]/g, ' '));
  return [step?.label, step?.near].some((text) => holdsWords(words(text), words(blank)));
}

/** The value as it was entered in the field that the blank is called after. */
function inOwnField(blank: string): Filter {
  return ({ field, step, isAlone }) =>
    isAlone &&
    isCalledAfter(step, blank) &&
    (step?.do === 'check' ? field === 'label' : ['text', 'option'].includes(field));
}

/** A box's state has no text to find, so the box is told by its label, or by being the only one with that state. */
function withTick(routine: Routine, blank: string, value: string, mustBeNamed: boolean): Routine {
  const boxes = routine.steps.filter(
    ({ do: kind, role, label, checked = true }) =>
      kind === 'check' && role !== 'radio' && label !== value && String(checked) === tickOf(value),
  );
  const [box, another] = mustBeNamed ? boxes.filter((step) => isCalledAfter(step, blank)) : boxes;
  const steps = routine.steps.map((step) => (step === box && !another ? { ...step, checked: `{{${blank}}}` } : step));
  return { ...routine, steps };
}

/** The surest way first. Values that are the same are told apart only by the names of their fields. */
function withParam(routine: Routine, blank: string, value: string, hasTwin: boolean): Routine | undefined {
  const whereLikely = (): Routine => withBlank(routine, blank, value, (place) => isLikely(value, place));
  // Steps that were given with this blank have said where it belongs, but for texts that tell of the value.
  if (blanksOf(routine).includes(blank)) return hasTwin || isAnswer(value) ? routine : whereLikely();
  const ways = [
    withTick(routine, blank, value, true),
    ...(hasTwin || isAnswer(value) ? [withBlank(routine, blank, value, inOwnField(blank))] : []),
    ...(hasTwin
      ? []
      : [whereLikely(), withBlank(routine, blank, value, () => true), withTick(routine, blank, value, false)]),
  ];
  return ways.find((each) => blanksOf(each).includes(blank));
}

function sameValue(names: string[]): Error {
  const advice = 'Call each blank after the label of its field, or do the work once with values that differ.';
  return invalidArgument('params', `${names.map(quote).join(' and ')} have the same value`, advice);
}

/** The longest value goes first, as it may hold a shorter one. */
export function withParams(given: Routine, params: Values): Routine {
  let routine = given;
  for (const value of [...new Set(Object.values(params))].sort((a, b) => b.length - a.length)) {
    const names = Object.keys(params).filter((name) => params[name] === value);
    for (const name of names) {
      if (blanksIn(`{{${name}}}`)[0] !== name)
        throw invalidArgument('params', `${quote(name)} cannot be a blank's name`);
      if (value.trim() === '') throw invalidArgument(`params.${name}`, 'is empty');
      const changed = withParam(routine, name, value, names.length > 1);
      if (!changed && names.length > 1) throw sameValue(names);
      const advice = 'Give it just as the steps have it. To see them, save without it.';
      if (!changed) throw invalidArgument(`params.${name}`, 'its value is in no step', advice);
      routine = changed;
    }
    // Nothing tells whose a further place is.
    const further = withBlank(routine, 'any', value, (place) => isLikely(value, place));
    if (names.length > 1 && !isDeepStrictEqual(further, routine)) throw sameValue(names);
  }
  return routine;
}

/** A row has several texts that tell it from the rest. The one that is to become a blank is the one that is meant. */
export function withRowsNamedBy(steps: AnyStep[], rows: ReadonlyMap<number, string[]>, params: Values): AnyStep[] {
  // What the steps have put into the row does not name it.
  const entered = steps.slice(Math.min(...rows.keys())).map(({ text, option }) => String(text ?? option ?? ''));
  const values = Object.values(params).filter((value) => !entered.some((text) => holdsWords(text, value)));
  return steps.map((step, index) => {
    if (values.some((value) => holdsWords(fold(String(step.near)), fold(value)))) return step;
    const key = values.find((value) => rows.get(index)?.includes(fold(value)));
    return key === undefined ? step : { ...step, near: templateOf([key]) };
  });
}
