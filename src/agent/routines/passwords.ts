import type { Routine } from '../../protocol/routine.js';
import { piecesOf } from './blanks.js';
import { blanksOf } from './format.js';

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
