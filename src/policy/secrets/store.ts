/** The secrets of one data folder. The file is read at each use, so a running server sees a change at once. */
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { z } from 'zod';
import { findKeychain, keychainUnavailable, type Vault } from '../../platform/keychain.js';
import { invalidArgument, ScreenControlError } from '../../protocol/errors.js';
import { ignore, poll } from '../../util/async.js';
import { tryLock } from '../../util/lock.js';
import { fileVault } from './file-vault.js';
import { JsonFile, type Restrict } from './json-file.js';
import { describeRule, SecretRule } from './rule.js';
import { type TypedFile, typedFile } from './typed-file.js';

/** Windows keeps no more than 1280 UTF-16 units. */
export const LONGEST_SECRET = 1000;
const NAME = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.@-]{0,63}$/u;
/** Another command may be waiting for the keychain to be unlocked. */
const LOCK_MS = 120_000;

const Secret = z.strictObject({
  name: z.string().regex(NAME),
  rule: SecretRule,
  store: z.enum(['keychain', 'file']),
  /** New for each value, so that no two data folders share one, and a failed change leaves the old value whole. */
  account: z.string().regex(/ [0-9a-f]{16}$/),
});
export type Secret = z.output<typeof Secret>;

const Contents = z.strictObject({ secrets: z.array(Secret).default([]) });

export interface StoreOptions {
  restrict?: Restrict;
  keychain?: () => Promise<Vault | undefined>;
}

export function checkName(name: string): void {
  if (!NAME.test(name)) throw invalidArgument('name', 'must be up to 64 letters, digits and _ . @ -');
}

function checkValue(value: string): void {
  if (value.trim() === '') throw invalidArgument('value', 'is empty');
  if (/[\n\r\u2028\u2029]/.test(value)) throw invalidArgument('value', 'has more than one line');
  if (/[\p{Cc}\p{Cs}]/u.test(value)) throw invalidArgument('value', 'holds a control character, such as a tab');
  if (value.length > LONGEST_SECRET) throw invalidArgument('value', `is longer than ${LONGEST_SECRET} characters`);
}

export class SecretStore {
  readonly typed: TypedFile;
  readonly file: Vault;
  readonly keychain: () => Promise<Vault | undefined>;
  private readonly index: JsonFile<typeof Contents>;

  constructor(
    private readonly dataDir: string,
    { restrict, keychain = findKeychain }: StoreOptions = {},
  ) {
    this.index = new JsonFile(join(dataDir, 'secrets.json'), Contents, restrict);
    this.typed = typedFile(dataDir, restrict);
    this.file = fileVault(dataDir, restrict);
    this.keychain = keychain;
  }

  list(): Secret[] {
    return this.index.read().secrets;
  }

  /** The error does not repeat `name`, which may be a password given by mistake. */
  named(name: string): Secret {
    const secrets = this.list();
    const found = secrets.find((secret) => secret.name === name);
    if (found) return found;
    const known = secrets.map((secret) => `${secret.name} (for ${describeRule(secret.rule)})`).join(', ');
    throw invalidArgument(
      'secret',
      `there is none of that name. ${known ? `The secrets are: ${known}.` : 'None has been set.'}`,
      'The person can add one with `screen-control secrets set NAME --for RULE`.',
    );
  }

  async valueOf(secret: Secret, signal?: AbortSignal): Promise<string> {
    const vault = await this.vaultOf(secret);
    const value = await vault.get(secret.account, signal);
    if (value === undefined) {
      throw new ScreenControlError('NOT_FOUND', `The value of the secret ${secret.name} is not in ${vault.place}.`, {
        remediation: 'The person must set it again, with `screen-control secrets set`.',
      });
    }
    // The keychain's own tools can put a line break into it, which would be typed as Enter.
    checkValue(value);
    return value;
  }

  /** `stuck` is why an earlier value of that name could not be deleted. */
  async set(name: string, rule: SecretRule, value: string, { inFile = false } = {}) {
    checkName(name);
    checkValue(value);
    const vault = (inFile ? undefined : await this.keychain()) ?? this.file;
    const account = `${name} ${randomBytes(8).toString('hex')}`;
    const secret: Secret = { name, rule, store: vault === this.file ? 'file' : 'keychain', account };
    return this.locked(async () => {
      const old = this.list().find((each) => each.name === name);
      await vault.set(account, value);
      try {
        await this.replace(name, secret);
      } catch (error) {
        await vault.delete(account).catch(ignore);
        throw error;
      }
      const stuck = old && (await this.deleteValue(old).then(ignore, (error: unknown) => error));
      return { place: vault.place, wasReplaced: old !== undefined, stuck };
    });
  }

  /** With `leavesValue`, the name goes without a word to the keychain. */
  remove(name: string, { leavesValue = false } = {}): Promise<void> {
    return this.locked(async () => {
      const secret = this.named(name);
      if (!leavesValue) await this.deleteValue(secret);
      await this.replace(name);
    });
  }

  private async vaultOf({ store }: Secret): Promise<Vault> {
    const vault = store === 'file' ? this.file : await this.keychain();
    if (vault) return vault;
    throw keychainUnavailable('none runs in this session, or its optional package is not installed').with({
      remediation: 'Ask the person to log in to their desktop, which starts it, or to set the secret again.',
      forPerson: 'Do this in your desktop session.',
    });
  }

  private async deleteValue(secret: Secret): Promise<void> {
    await (await this.vaultOf(secret)).delete(secret.account);
  }

  private replace(name: string, secret?: Secret): Promise<void> {
    const secrets = [...this.list().filter((each) => each.name !== name), ...(secret ? [secret] : [])];
    secrets.sort((a, b) => a.name.localeCompare(b.name));
    return this.index.write({ secrets });
  }

  private async locked<T>(work: () => Promise<T>): Promise<T> {
    const lock = await poll(() => tryLock(this.dataDir, 'secrets'), { timeoutMs: LOCK_MS });
    if (!lock) throw new ScreenControlError('STORAGE_FAILED', 'Another command is still changing the secrets.');
    return work().finally(() => lock.release());
  }
}
