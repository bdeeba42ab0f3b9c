/** The values that a routine's steps type or choose, and how those that are ticked become blanks. */
import { blanksIn, piecesOf } from '../../../../src/agent/routines/blanks.js';
import type { AnyStep, Routine } from '../../../../src/protocol/routine.js';

export interface Value {
  /** The same for as long as the value is in the routine, whichever batches are added around it. */
  id: string;
  stepIndex: number;
  partIndex: number;
  text: string;
  /** A name for its blank that no other has. */
  suggestion: string;
}

/** By the `id` of each value that is ticked. */
export type BlankNames = Record<string, string | undefined>;

const VALUE_FIELDS: Record<string, string> = { type: 'text', select: 'option', check: 'checked' };
const LONGEST_SUGGESTION = 40;

/** Enter and Tab are parts of their own, as they lead to the next field, and must stay out of any blank. */
function partsOf(step: AnyStep): string[] {
  const field = VALUE_FIELDS[step.do];
  if (step.do === 'check') return [String(step.checked ?? true)];
  return field && typeof step[field] === 'string' ? step[field].split(/([\r\n\t]+)/) : [];
}

function nameFor({ do: kind, label, near }: AnyStep): string {
  const words = String(label ?? near ?? '').replace(/[^\p{L}\p{M}\p{N}]+/gu, ' ');
  return [...words.trim()].slice(0, LONGEST_SUGGESTION).join('').trim() || (kind === 'type' ? 'Text' : 'Choice');
}

function claim(stem: string, taken: Set<string>): string {
  let name = stem;
  for (let count = 2; taken.has(name); count++) name = `${stem} ${count}`;
  taken.add(name);
  return name;
}

/** `blanks` are those that the routine has already, such as a password's. */
export function valuesOf({ steps }: Routine, blanks: readonly string[]): Value[] {
  const [names, ids] = [new Set(blanks), new Set<string>()];
  return steps.flatMap((step, stepIndex) =>
    partsOf(step).flatMap((part, partIndex) => {
      if (part.trim() === '' || blanksIn(part).length > 0) return [];
      const [text, stem] = [piecesOf(part).join(''), nameFor(step)];
      return {
        id: claim(JSON.stringify([stem, text]), ids),
        stepIndex,
        partIndex,
        text,
        suggestion: claim(stem, names),
      };
    }),
  );
}

/** Why these names cannot be used, if they cannot. Values that are the same may share a blank. */
export function namingProblem(values: Value[], names: BlankNames, blanks: readonly string[]): string | undefined {
  const texts = new Map<string, string | undefined>(blanks.map((name) => [name, undefined]));
  for (const { id, text } of values) {
    const name = names[id]?.trim();
    if (name === undefined) continue;
    if (blanksIn(`{{${name}}}`)[0] !== name) return 'Each blank needs a name, with no { or } in it.';
    if (texts.has(name) && texts.get(name) !== text) return `Two different values have the name “${name}”.`;
    texts.set(name, text);
  }
  return undefined;
}

/**
 * The fields of a request to save. `params` alone could not tell apart two fields that had the same value, so each
 * blank is put in its own step. `params` then finds the value elsewhere, as in the label of a row to click.
 */
export function withBlanks({ title, steps }: Routine, values: Value[], names: BlankNames) {
  const nameOf = ({ id }: Value): string | undefined => names[id]?.trim();
  const ticked = values.filter((value) => nameOf(value) !== undefined);
  const blanked = steps.map((step, index) => {
    const own = ticked.filter(({ stepIndex }) => stepIndex === index);
    const parts = partsOf(step);
    for (const value of own) parts[value.partIndex] = `{{${nameOf(value)}}}`;
    return own.length > 0 ? { ...step, [VALUE_FIELDS[step.do] as string]: parts.join('') } : step;
  });
  const distinct = ticked.filter(
    (value) =>
      steps[value.stepIndex]?.do !== 'check' &&
      values.every((other) => other.text !== value.text || nameOf(other) === nameOf(value)),
  );
  return { title, steps: blanked, params: Object.fromEntries(distinct.map((value) => [nameOf(value), value.text])) };
}
