/** Routines in few tokens, for a model to read. */
import type { SecretInfo } from '../../policy/secrets/index.js';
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

/** The MCP tools leave this to the replies, as every conversation pays for their descriptions. */
export const HOW_TO_RUN = 'run one with act: {"routine":NAME,"with":{BLANK:VALUE}}';

export function listingLines(routines: readonly RoutineSummary[], secrets: readonly SecretInfo[]): string[] {
  return [
    ...(routines.length > 0 ? [...routines.map(routineLine), HOW_TO_RUN] : ['no routine has been saved']),
    ...secrets.map(({ name, rule }) => `secret ${quoted(name)}: for ${rule}`),
  ];
}
