import { z } from 'zod';
import { quoted } from '../../util/quoted.js';
import { matches, type WindowFacts } from '../privacy/rules.js';

/** Wildcards or unseen characters alone would match every window. */
export const RuleText = z
  .string()
  .trim()
  .max(200)
  .regex(/[^\s*\p{Cf}]/u, 'names no window')
  .regex(/^[^\p{Cc}\uFFFD]*$/u, 'holds a control character, or has lost one');

/** The windows that a secret may be typed in: those that match all that it names. `for` is a program or a title. */
export const SecretRule = z
  .strictObject({ for: RuleText.optional(), process: RuleText.optional(), title: RuleText.optional() })
  .refine((rule) => Object.values(rule).some(Boolean), 'names no window');
export type SecretRule = z.output<typeof SecretRule>;

export function ruleAllows({ for: either, ...strict }: SecretRule, window: WindowFacts): boolean {
  const isNamed = !either || matches({ process: either }, window) || matches({ title: either }, window);
  return isNamed && matches(strict, window);
}

export function describeRule({ for: either, process, title }: SecretRule): string {
  const parts = { 'program or title': either, program: process, title };
  return Object.entries(parts)
    .flatMap(([what, text]) => (text ? `${what} ${quoted(text)}` : []))
    .join(' and ');
}
