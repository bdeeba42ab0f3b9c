/** What is kept of a secret that was typed and then removed: enough to know it in a text, and not to type it. */
import { createHash, randomBytes } from 'node:crypto';
import { z } from 'zod';
import type { TextRange } from '../../platform/document.js';

const KEPT_MS = 30 * 24 * 3600 * 1000;
/** The sum spares nearly every stretch of a text from being hashed. */
const SUMS = 256;

export const Fingerprint = z.strictObject({
  length: z.int().min(1),
  sum: z.int(),
  salt: z.string(),
  hash: z.string(),
  until: z.iso.datetime(),
});
export type Fingerprint = z.output<typeof Fingerprint>;

const hashOf = (salt: string, text: string): string => createHash('sha256').update(salt).update(text).digest('hex');

export function fingerprintOf(value: string): Fingerprint {
  const salt = randomBytes(16).toString('hex');
  const sum = value.split('').reduce((total, unit) => total + unit.charCodeAt(0), 0) % SUMS;
  const until = new Date(Date.now() + KEPT_MS).toISOString();
  return { length: value.length, sum, salt, hash: hashOf(salt, value), until };
}

export const isCurrent = ({ until }: Fingerprint): boolean => Date.parse(until) > Date.now();

export function findFingerprint(text: string, { length, sum, salt, hash }: Fingerprint): TextRange[] {
  const found: TextRange[] = [];
  let total = 0;
  for (let end = 1; end <= text.length; end++) {
    const start = end - length;
    total += text.charCodeAt(end - 1) - (start > 0 ? text.charCodeAt(start - 1) : 0);
    if (start >= 0 && total % SUMS === sum && hashOf(salt, text.slice(start, end)) === hash) found.push({ start, end });
  }
  return found;
}
