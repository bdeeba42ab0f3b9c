/** The lines of `.apikeys`: hash, name, expiry, scopes and access, with tabs between. The original has the first four. */
import { messageOf } from '../../protocol/errors.js';
import { quote } from '../../protocol/operation.js';
import { ACCESS_LEVELS, SCOPES } from '../../protocol/operations/access.js';
import { EncodingError, linesOf } from '../../util/text-file.js';
import type { Scope } from '../caller.js';
import { parseExpiry } from './expiry.js';

export const KEY_FILE = '.apikeys';

export interface StoredKey {
  /** SHA-256 of the key's text, in lower-case hex. */
  hash: string;
  name: string;
  /** Milliseconds since the epoch. */
  expires: number | undefined;
  scopes: Scope[];
  access: (typeof ACCESS_LEVELS)[number];
}

/** A comment or a blank line has only `text`. A damaged line has `problem`, and as much of the rest as was legible. */
export interface KeyLine {
  text: string;
  hash?: string | undefined;
  name?: string;
  key?: StoredKey;
  problem?: string;
}

const HASH = /^[0-9a-f]{64}$/i;
const HAS_HASH = /[0-9a-f]{64}/i;

/** Spreadsheets put quotes round a field that has a comma. */
function unquoted(field: string): string {
  const text = field.trim();
  return /^"(?:[^"]|"")*"$/.test(text) ? text.slice(1, -1).replaceAll('""', '"').trim() : text;
}

function quotedIfNeeded(field: string): string {
  return field.startsWith('"') ? `"${field.replaceAll('"', '""')}"` : field;
}

function parseScopes(text: string): Scope[] {
  if (text === '') return [...SCOPES];
  const given: string[] = text.toLowerCase().match(/[^\s,;]+/g) ?? [];
  const scopes = SCOPES.filter((scope) => given.includes(scope));
  if (scopes.length > 0 && scopes.length === new Set(given).size) return scopes;
  throw new Error(`the scopes ${quote(text)} are not mcp, rest or both`);
}

function parseAccess(text: string): StoredKey['access'] {
  const access = ACCESS_LEVELS.find((level) => level === (text.toLowerCase() || 'control'));
  if (access) return access;
  throw new Error(`the access ${quote(text)} is not control or view`);
}

function parseLine(text: string): KeyLine {
  if (/^\s*(#|$)/.test(text)) return { text };
  const [first = '', given, expiry = '', scopes = '', access = '', ...more] = text.trim().split('\t').map(unquoted);
  const name = given || 'unnamed';
  // The field is not quoted in the message, as someone may have put the key itself there.
  if (!HASH.test(first)) {
    const hash = HAS_HASH.exec(text)?.[0].toLowerCase();
    return { text, hash, problem: 'it does not begin with a hash of 64 hex digits and a tab' };
  }
  const hash = first.toLowerCase();
  // A later release may add a field that narrows the key, so one that is not understood is never ignored.
  if (more.some(Boolean)) return { text, hash, name, problem: 'it has more than five fields' };
  try {
    const key = { hash, name, expires: parseExpiry(expiry), scopes: parseScopes(scopes), access: parseAccess(access) };
    return { text, hash, name, key };
  } catch (error) {
    return { text, hash, name, problem: messageOf(error) };
  }
}

export function parseKeyFile(bytes: Buffer): KeyLine[] {
  const texts = linesOf(bytes);
  if (texts.at(-1) === '') texts.pop();
  // UTF-16 without its mark can pass for UTF-8, with a zero beside every letter. Zeros beside a hash are mere damage.
  if (texts.some((text) => text.includes('\0')) && !texts.some((text) => HAS_HASH.test(text)))
    throw new EncodingError();
  return texts.map(parseLine);
}

export function lineOf(key: StoredKey): KeyLine {
  const { hash, name, expires, scopes, access } = key;
  const expiry = expires === undefined ? '' : new Date(expires).toISOString();
  return { text: [hash, quotedIfNeeded(name), expiry, scopes.join(','), access].join('\t'), hash, name, key };
}

export function formatKeyFile(lines: KeyLine[]): string {
  return lines.map(({ text }) => `${text}\n`).join('');
}

/** Of two lines with one hash the later counts, and neither does if one is damaged. */
export function usableKeys(lines: KeyLine[]): StoredKey[] {
  const damaged = new Set(lines.filter(({ problem }) => problem).map(({ hash }) => hash));
  const keys = lines.flatMap(({ key }) => (key && !damaged.has(key.hash) ? [key] : []));
  return [...new Map(keys.map((key) => [key.hash, key])).values()];
}

export function problemsOf(lines: KeyLine[]): string[] {
  return lines.flatMap(({ problem }, index) =>
    problem ? [`${KEY_FILE}, line ${index + 1}: ${problem}. That key is refused.`] : [],
  );
}

/** Where a `#` would turn the lines of these keys into comments, as byte offsets. In UTF-16, zeros part the digits. */
export function offsetsOf(bytes: Buffer, hashes: Set<string>): number[] {
  return [...bytes.toString('latin1').matchAll(/(?=((?:[0-9a-f]\0?){64}))/gi)]
    .filter(([, digits = '']) => hashes.has(digits.replaceAll('\0', '').toLowerCase()))
    .map(({ index }) => index);
}
