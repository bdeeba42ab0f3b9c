/** Where a routine's blanks may stand, and how they are written: `{{name}}`, with `{{{{` for two plain braces. */
import type { AnyStep, Routine } from '../../protocol/routine.js';

const BLANK = /\{\{\{\{|\{\{\s*([^{}\s][^{}\n]{0,99}?)\s*\}\}/g;

/** Not those that say what is done, such as `do`, `keys`, `app` and `secret`: a value is only ever text. */
export const BLANKABLE = [
  ...['text', 'option', 'checked', 'url', 'file', 'args'],
  ...['label', 'near', 'to_label', 'to_near', 'until', 'path', 'title'],
];

export type Piece = string | { blank: string };

export function piecesOf(template: string): Piece[] {
  const pieces: Piece[] = [];
  let [plain, from] = ['', 0];
  for (const { 0: whole, 1: blank, index } of template.matchAll(BLANK)) {
    plain += template.slice(from, index);
    from = index + whole.length;
    if (blank !== undefined) pieces.push(plain, { blank });
    plain = blank === undefined ? `${plain}{{` : '';
  }
  return [...pieces, plain + template.slice(from)].filter((piece) => piece !== '');
}

export function templateOf(pieces: readonly Piece[]): string {
  return pieces
    .map((each) => (typeof each === 'string' ? each.replaceAll('{{', '{{{{') : `{{${each.blank}}}`))
    .join('');
}

export function blanksIn(value: unknown): string[] {
  const templates = [value].flat().filter((each) => typeof each === 'string');
  return templates.flatMap(piecesOf).flatMap((piece) => (typeof piece === 'string' ? [] : piece.blank));
}

/** A copy with each text changed in which a blank may stand. */
export function mapTexts(step: AnyStep, change: (text: string, field: string) => string): AnyStep {
  const changed = Object.entries(step).map(([field, value]) => {
    const one = (each: unknown): unknown => (typeof each === 'string' ? change(each, field) : each);
    return [field, BLANKABLE.includes(field) ? (Array.isArray(value) ? value.map(one) : one(value)) : value];
  });
  return Object.fromEntries(changed) as AnyStep;
}

/** The window's title is treated as one more step's. */
export function mapRoutineTexts(
  routine: Routine,
  change: (text: string, field: string, step?: AnyStep) => string,
): Routine {
  const steps = routine.steps.map((step) => mapTexts(step, (text, field) => change(text, field, step)));
  return { ...routine, ...(routine.title !== undefined && { title: change(routine.title, 'title') }), steps };
}
