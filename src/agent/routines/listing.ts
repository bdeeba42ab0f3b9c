/** Routines in few tokens, for a model to read. */
import type { RoutineSummary } from '../../protocol/operations/routines.js';
import { quoted } from '../../util/quoted.js';

const namesAfter = (word: string, names: string[]): string | false =>
  names.length > 0 && `${word} ${names.map((name) => quoted(name)).join(', ')}`;

export function routineLine({ name, description, title, blanks, outputs, steps, error }: RoutineSummary): string {
  if (error) return `routine ${quoted(name)} is broken: ${quoted(error)}`;
  const parts = [
    `${steps} step${steps === 1 ? '' : 's'}${title === undefined ? '' : ` in ${quoted(title)}`}`,
    namesAfter('blanks', blanks),
    namesAfter('reads', outputs),
    description && quoted(description),
  ];
  return `routine ${quoted(name)}: ${parts.filter(Boolean).join('; ')}`;
}

export function listingLines(routines: readonly RoutineSummary[]): string[] {
  return routines.length > 0 ? routines.map(routineLine) : ['no routine has been saved'];
}
