/** Comparing the names that people give programs with those that the system reports. */

import type { ProcessInfo } from '../platform/host.js';
import { caseless } from '../util/caseless.js';
import type { PrivateRule } from './policy.js';

type Program = Pick<ProcessInfo, 'name' | 'executable'>;

const bare = (name: string): string => caseless(name).replace(/\.exe$/, '');

export function sameProgram(a: string, b: string): boolean {
  return bare(a) === bare(b);
}

/**
 * For rules that protect, where a miss does more harm than a match too many. Packagers rename programs, so `firefox`
 * covers `firefox-esr`, `firefox.real` and Nix's `.firefox-wrapped`, also when started by a link such as `x-www-browser`.
 */
export function ruleCovers(rule: string, { name, executable = name }: Program): boolean {
  const wanted = bare(rule);
  const spellings = [name, executable].map(bare).flatMap((each) => [each, each.replace(/^\./, '')]);
  return spellings.some((each) => each.startsWith(wanted) && /^($|[-.])/.test(each.slice(wanted.length)));
}

export function namesProgram(rules: PrivateRule[], program: Program): boolean {
  return rules.some(({ process }) => process && ruleCovers(process, program));
}
