/** Rules between the fields of a step, for a record's `validate`. */
import { invalidArgument } from '../../protocol/errors.js';

export function givenFields<T>(step: T, names: (keyof T & string)[]): string[] {
  return names.filter((name) => step[name] !== undefined);
}

export function atMostOne<T>(step: T, names: (keyof T & string)[]): void {
  const found = givenFields(step, names);
  if (found.length > 1) throw invalidArgument(found.join(', '), 'give only one of these');
}

export function exactlyOne<T>(step: T, names: (keyof T & string)[]): void {
  atMostOne(step, names);
  if (givenFields(step, names).length === 0) throw invalidArgument(names.join(', '), 'one of these is required');
}
