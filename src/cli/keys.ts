/** `keys create`, `list` and `revoke`: through the running server, which acts at once, or else on the file. */
import { createKey, listKeys } from '../access/keys/key-replies.js';
import { KeyStore } from '../access/keys/key-store.js';
import type { Fields } from '../client/request.js';
import { loadHost } from '../platform/select.js';
import { hasCode, invalidArgument } from '../protocol/errors.js';
import type { ReplyOf } from '../protocol/index.js';
import { parseInput, quote } from '../protocol/operation.js';
import { accessOperations, type KeyTerms, SCOPES } from '../protocol/operations/access.js';
import { prepareDataFolder } from '../server/data-folder.js';
import { dataFolder } from '../util/data-folder.js';
import { runningServers } from '../util/former-folders.js';
import { ask } from './ask.js';
import type { FolderFlags } from './options.js';
import { print, tableLines, tell } from './output.js';

const SHORT_KEY = 20;

interface KeysFlags extends FolderFlags {
  json?: boolean;
}

interface CreateFlags extends KeysFlags {
  expiresInHours?: string;
  scopes?: string;
  access?: string;
}

async function openStore(dataDir: string): Promise<KeyStore> {
  const host = await loadHost();
  await prepareDataFolder(dataDir, host);
  return new KeyStore(dataDir, (path) => host.restrictToOwner(path));
}

async function request<Reply>(
  flags: FolderFlags,
  fields: Fields,
  onFile: (store: KeyStore) => Reply | Promise<Reply>,
): Promise<Reply> {
  const dataDir = dataFolder(flags.dataDir);
  const [server] = await runningServers(dataDir);
  try {
    if (server) return await ask<Reply>(server.dataDir, server.runtime, 'POST /api/keys', fields);
  } catch (error) {
    // A server that hangs reads the file again when it wakes. It might then also make the key, so that is not repeated.
    if (!hasCode(error, 'SERVER_UNREACHABLE') || fields.action === 'create') throw error;
  }
  return onFile(await openStore(dataDir));
}

function printJson(reply: object): void {
  print(JSON.stringify({ ok: true, ...reply }, null, 2));
}

const expiryOf = ({ expires_at }: KeyTerms): string => expires_at?.replace('T', ' ') ?? 'never';

/** The key alone goes to stdout, for `KEY=$(screen-control keys create)`. */
export async function create(name: string | undefined, flags: CreateFlags): Promise<void> {
  const scopes = flags.scopes?.split(/[\s,]+/).filter(Boolean);
  const fields = { name, scopes, access: flags.access, expires_in_hours: flags.expiresInHours };
  const input = parseInput(accessOperations.createKey.input, fields);
  const reply = await request(flags, { action: 'create', ...input }, (store) => createKey(store, input));
  if (flags.json) return printJson(reply);
  print(reply.key);
  tell(`Key ${quote(reply.name)}: ${reply.access}, for ${reply.scopes.join(' and ')}, expires ${expiryOf(reply)}.`);
  tell(reply.message);
}

function tableOf({ keys }: ReplyOf<'listKeys'>): string[] {
  const rows = keys.map((key) => {
    const expiry = key.expired ? 'expired' : expiryOf(key);
    return [key.hash, key.access, key.scopes.join(','), expiry, key.name];
  });
  return tableLines([['HASH', 'ACCESS', 'SCOPES', 'EXPIRES', 'NAME'], ...rows], [8, 7, 8, 19]);
}

export async function list(flags: KeysFlags): Promise<void> {
  const reply = await request(flags, { action: 'list' }, listKeys);
  if (flags.json) return printJson(reply);
  print(...(reply.count > 0 ? tableOf(reply) : ['There are no keys.']));
  for (const problem of reply.problems) tell(problem);
}

export async function revoke(name: string, flags: FolderFlags): Promise<void> {
  await request(flags, { action: 'revoke', name }, (store) => store.revoke(name));
  print(`Revoked ${quote(name)}.`);
}

/** For `--api-key`. It is saved here, so that it never stands on the command line of a server in the background. */
export async function saveGivenKey(dataDir: string, secret: string): Promise<void> {
  if (!/^[!-~]([ -~]*[!-~])?$/.test(secret)) {
    throw invalidArgument('--api-key', 'must be ASCII text that a header can carry, with no space at either end');
  }
  const store = await openStore(dataDir);
  const key = await store.create(
    { name: 'cli-provided', scopes: [...SCOPES], access: 'control', expires: undefined },
    secret,
  );
  if (secret.length < SHORT_KEY) tell('warn: That --api-key is short enough to guess. `keys create` makes a safe one.');
  if (key.name !== 'cli-provided')
    tell(`That --api-key is the key ${quote(key.name)}, and keeps its rights and expiry.`);
}
