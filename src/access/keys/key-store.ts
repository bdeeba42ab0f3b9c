import { EventEmitter } from 'node:events';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, ScreenControlError } from '../../protocol/errors.js';
import { quote } from '../../protocol/operation.js';
import { ignore, Mutex, poll } from '../../util/async.js';
import { removeDrafts, writeAtomically } from '../../util/files.js';
import { tryLock } from '../../util/lock.js';
import { EncodingError, readBytesIfExists } from '../../util/text-file.js';
import { hashOf, newSecret } from '../secrets.js';
import {
  formatKeyFile,
  KEY_FILE,
  type KeyLine,
  lineOf,
  offsetsOf,
  parseKeyFile,
  problemsOf,
  type StoredKey,
  usableKeys,
} from './key-file.js';

const LOCK_MS = 20_000;
const RETRY_MS = 2000;
const MOST_KEYS = 1000;
const NO_BYTES = Buffer.alloc(0);

export type NewKey = Omit<StoredKey, 'hash' | 'name'> & { name?: string | undefined };

export interface IssuedKey extends StoredKey {
  secret: string;
}

function freeName(lines: KeyLine[]): string {
  const names = lines.flatMap(({ name }) => name ?? []);
  let number = names.length + 1;
  while (names.includes(`key-${number}`)) number++;
  return `key-${number}`;
}

/**
 * The keys of one data folder. The file is the truth: it is read at each use and changed under a lock, so that the
 * server, the command line and a person's editor can all work on it.
 */
export class KeyStore extends EventEmitter<{ revoked: []; problem: [message: string] }> {
  private readonly path: string;
  private readonly changes = new Mutex();
  /** Hashes that are revoked but may still be in the file. */
  private readonly unsaved = new Set<string>();
  /** Keys that end with this process, and so are never written. */
  private temporary: StoredKey[] = [];
  private last = { bytes: NO_BYTES as Buffer, lines: [] as KeyLine[], keys: [] as StoredKey[] };
  private knownProblems: string[] = [];
  private retry: NodeJS.Timeout | undefined;

  constructor(
    private readonly dataDir: string,
    private readonly restrict?: (path: string) => Promise<void>,
  ) {
    super();
    this.path = join(dataDir, KEY_FILE);
  }

  /** The keys as they are now, expired ones too. A file that cannot be read has none. */
  list(): { keys: StoredKey[]; problems: string[] } {
    const { keys, problems } = this.readSafely();
    for (const problem of problems) if (!this.knownProblems.includes(problem)) this.emit('problem', problem);
    this.knownProblems = problems;
    return { keys: [...keys.filter(({ hash }) => !this.unsaved.has(hash)), ...this.temporary], problems };
  }

  /** Resolves only once the key is on the disk. A `secret` that is there already stays as it is. */
  create(terms: NewKey, secret = newSecret()): Promise<IssuedKey> {
    const hash = hashOf(secret);
    return this.locked('The key was not made', async () => {
      const lines = this.survivingLines();
      const existing = usableKeys(lines).find((key) => key.hash === hash);
      if (existing) return { ...existing, secret };
      if (lines.filter(({ key }) => key).length >= MOST_KEYS) {
        throw new ScreenControlError('RESOURCE_LIMIT', `There are ${MOST_KEYS} keys already.`, {
          remediation: 'Revoke those that are no longer used.',
        });
      }
      const key = { ...terms, hash, name: terms.name || freeName(lines) };
      await this.save([...lines, lineOf(key)]);
      return { ...key, secret };
    });
  }

  createTemporary(terms: Omit<StoredKey, 'hash'>): IssuedKey {
    const secret = newSecret();
    const key = { ...terms, hash: hashOf(secret) };
    this.temporary.push(key);
    return { ...key, secret };
  }

  revokeTemporary(isMeant: (key: StoredKey) => boolean): boolean {
    const hadOne = this.temporary.some(isMeant);
    this.temporary = this.temporary.filter((key) => !isMeant(key));
    this.emit('revoked');
    return hadOne;
  }

  /** Takes effect before the disk is touched. If it cannot be saved it rejects, and the key stays refused here. */
  async revoke(name: string): Promise<void> {
    const isMeant = (key: { name?: string }): boolean => key.name?.normalize() === name.trim().normalize();
    const hadTemporary = this.revokeTemporary(isMeant);
    const hashes = this.readOrExplain().flatMap((line) => (line.hash && isMeant(line) ? [line.hash] : []));
    if (hashes.length === 0 && hadTemporary) return;
    if (hashes.length === 0) {
      throw new ScreenControlError('NOT_FOUND', `No key is named ${quote(name)}.`, { remediation: 'List the keys.' });
    }
    for (const hash of hashes) this.unsaved.add(hash);
    this.emit('revoked');
    await this.saveRevocations().catch((error: ScreenControlError) => {
      this.retry ??= setInterval(() => this.saveRevocations().catch(ignore), RETRY_MS).unref();
      throw error.with({ details: { saved: false } });
    });
  }

  async saveRevocations(): Promise<void> {
    if (this.unsaved.size === 0) return;
    await this.locked('The revocation was not saved', () =>
      this.save(this.survivingLines()).catch((error: unknown) => this.commentOut().catch(() => Promise.reject(error))),
    );
  }

  private read(): typeof this.last {
    const bytes = readBytesIfExists(this.path) ?? NO_BYTES;
    if (bytes.equals(this.last.bytes)) return this.last;
    const lines = parseKeyFile(bytes);
    this.last = { bytes, lines, keys: usableKeys(lines) };
    return this.last;
  }

  private readSafely(): { keys: StoredKey[]; problems: string[] } {
    try {
      const { keys, lines } = this.read();
      return { keys, problems: problemsOf(lines) };
    } catch (error) {
      const advice = error instanceof EncodingError ? `. ${error.advice}` : '';
      return {
        keys: [],
        problems: [`${KEY_FILE} cannot be read, so its keys are refused: ${messageOf(error)}${advice}`],
      };
    }
  }

  private readOrExplain(): KeyLine[] {
    try {
      return this.read().lines;
    } catch (error) {
      throw this.storageFailed('The key file cannot be read', error);
    }
  }

  private survivingLines(): KeyLine[] {
    return this.read().lines.filter(({ hash }) => !hash || !this.unsaved.has(hash));
  }

  private async save(lines: KeyLine[]): Promise<void> {
    // Another revocation may come while this is being written.
    const saved = [...this.unsaved].filter((hash) => lines.every((line) => line.hash !== hash));
    await writeAtomically(this.path, formatKeyFile(lines), this.restrict);
    for (const hash of saved) this.unsaved.delete(hash);
  }

  /** A full disk has no room for a new file, but lets a byte of the old one be changed. */
  private async commentOut(): Promise<void> {
    const hashes = new Set(this.unsaved);
    const file = await open(this.path, 'r+');
    try {
      for (const offset of offsetsOf(await file.readFile(), hashes)) await file.write('#', offset);
      await file.sync();
    } finally {
      await file.close();
    }
    for (const hash of hashes) this.unsaved.delete(hash);
  }

  private locked<T>(failure: string, work: () => Promise<T>): Promise<T> {
    return this.changes
      .run(async () => {
        const lock = await poll(() => tryLock(this.dataDir, 'keys'), { timeoutMs: LOCK_MS });
        if (!lock) throw new Error('another process has been changing the keys for too long');
        try {
          await removeDrafts(this.path).catch(ignore);
          return await work();
        } finally {
          lock.release();
        }
      })
      .catch((error: unknown) => {
        throw error instanceof ScreenControlError ? error : this.storageFailed(failure, error);
      });
  }

  private storageFailed(what: string, error: unknown): ScreenControlError {
    return new ScreenControlError('STORAGE_FAILED', `${what}: ${messageOf(error)}.`, {
      remediation:
        error instanceof EncodingError
          ? `The file is ${this.path}. ${error.advice} Then do this again.`
          : `Free some space or fix the permissions of ${this.path}, then do it again.`,
    });
  }
}
