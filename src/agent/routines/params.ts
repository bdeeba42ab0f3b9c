/** Turns the values that one run used into blanks. */
import { invalidArgument } from '../../protocol/errors.js';
import { quote } from '../../protocol/operation.js';
import type { AnyStep, Routine } from '../../protocol/routine.js';
import { joinsWord } from '../see/fold.js';
import { blanksIn, mapRoutineTexts, type Piece, piecesOf, templateOf } from './blanks.js';
import type { Values } from './fill.js';
import { blanksOf } from './format.js';

/** A shorter value, such as a quantity of 2, stands in other texts by chance. */
const LEAST_DISTINCT = 3;

/** The label of a field is what the value goes into, whatever the value says. */
function mayHoldValue(field: string, step: AnyStep | undefined): boolean {
  return field !== 'checked' && !(field === 'label' && ['type', 'select', 'read'].includes(step?.do ?? ''));
}

/** `isAlone`: only where it is the whole text, or all that goes into one field. */
function placesOf(value: string, text: string, isAlone: boolean): number[] {
  const places: number[] = [];
  for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + value.length)) {
    const [before, after] = [text[at - 1], text[at + value.length]];
    const isEdge = (each: string | undefined): boolean => each === undefined || /[\r\n\t]/.test(each);
    const isApart = !joinsWord(before, value[0]) && !joinsWord(value.at(-1), after);
    if (isAlone ? isEdge(before) && isEdge(after) : isApart) places.push(at);
  }
  return places;
}

function withBlank(routine: Routine, blank: string, value: string, isAlone: boolean): Routine {
  const split = (text: string): Piece[] => {
    const places = placesOf(value, text, isAlone);
    const starts = [0, ...places.map((at) => at + value.length)];
    return starts.flatMap((start, index) => [...(index > 0 ? [{ blank }] : []), text.slice(start, places[index])]);
  };
  return mapRoutineTexts(routine, (template, field, step) => {
    if (!mayHoldValue(field, step)) return template;
    return templateOf(piecesOf(template).flatMap((piece) => (typeof piece === 'string' ? split(piece) : piece)));
  });
}

function checkParam(name: string, value: string, params: Values): void {
  if (blanksIn(`{{${name}}}`)[0] !== name) throw invalidArgument('params', `${quote(name)} cannot be a blank's name`);
  if (value.trim() === '') throw invalidArgument(`params.${name}`, 'is empty');
  const twin = Object.keys(params).find((other) => other !== name && params[other] === value);
  if (twin === undefined) return;
  const advice = 'Do the work once with values that differ, or give steps with {{blanks}} in them.';
  throw invalidArgument('params', `${quote(name)} and ${quote(twin)} have the same value`, advice);
}

/** The longest value goes first, as it may hold a shorter one. */
export function withParams(given: Routine, params: Values): Routine {
  let routine = given;
  for (const [name, value] of Object.entries(params).sort(([, a], [, b]) => b.length - a.length)) {
    checkParam(name, value, params);
    if (value.length < LEAST_DISTINCT) routine = withBlank(routine, name, value, true);
    if (value.length >= LEAST_DISTINCT || !blanksOf(routine).includes(name)) {
      routine = withBlank(routine, name, value, false);
    }
    if (blanksOf(routine).includes(name)) continue;
    throw invalidArgument(`params.${name}`, 'its value is in no step', 'Give it just as the steps have it.');
  }
  return routine;
}

/** No file should keep a password, so what is left of such a step's text becomes a blank too. */
export function withoutPasswords(routine: Routine, passwords: ReadonlyMap<number, string>): Routine {
  const taken = new Set(blanksOf(routine));
  const newBlank = (field: string): string => {
    const stem =
      field
        .replace(/[^\p{L}\p{N}]+/gu, ' ')
        .trim()
        .toLowerCase()
        .slice(0, 40) || 'password';
    let name = stem;
    for (let count = 2; taken.has(name); count++) name = `${stem} ${count}`;
    taken.add(name);
    return `{{${name}}}`;
  };
  const steps = routine.steps.map((step, index) => {
    const field = passwords.get(index);
    if (field === undefined) return step;
    const hide = (part: string): string =>
      piecesOf(part).some((each) => typeof each === 'string') ? newBlank(field) : part;
    return { ...step, text: String(step.text).replace(/[^\r\n\t]+/g, hide) };
  });
  return { ...routine, steps };
}
