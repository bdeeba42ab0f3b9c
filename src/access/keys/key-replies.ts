/** The three requests about keys, as the API answers them. The command line uses them too, when no server runs. */
import type { InputOf, ReplyOf } from '../../protocol/index.js';
import { type KeyTerms, SCOPES } from '../../protocol/operations/access.js';
import { hasExpired, hoursFromNow, localTime } from './expiry.js';
import type { StoredKey } from './key-file.js';
import type { KeyStore } from './key-store.js';

export function termsOf({ name, scopes, access, expires }: StoredKey): KeyTerms {
  if (expires === undefined) return { name, scopes, access, expires_at: null, expires_utc: null };
  return { name, scopes, access, expires_at: localTime(expires), expires_utc: new Date(expires).toISOString() };
}

export function listKeys(store: KeyStore): ReplyOf<'listKeys'> {
  const { keys, problems } = store.list();
  const listed = keys.map((key) => ({ ...termsOf(key), hash: key.hash.slice(0, 8), expired: hasExpired(key) }));
  return { keys: listed, count: listed.length, problems };
}

export async function createKey(store: KeyStore, input: InputOf<'createKey'>): Promise<ReplyOf<'createKey'>> {
  const scopes = SCOPES.filter((scope) => input.scopes.includes(scope));
  const { name, access } = input;
  const issued = await store.create({ name, access, scopes, expires: hoursFromNow(input.expires_in_hours) });
  return { key: issued.secret, ...termsOf(issued), message: 'Store this key now. It cannot be shown again.' };
}
