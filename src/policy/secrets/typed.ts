/** The secrets that have been typed, by this server or an earlier one, and so are blanked. */
import { isDeepStrictEqual } from 'node:util';
import type { TextRange } from '../../platform/document.js';
import { hasCode, messageOf, type ScreenControlError, toScreenControlError } from '../../protocol/errors.js';
import { ignore, Mutex, withDeadline } from '../../util/async.js';
import type { Logger } from '../../util/log.js';
import { isSubsequence } from '../../util/subsequence.js';
import { findMisread } from './misread.js';
import { expectationOf, IN_ITS_FIELD, Needle, SHORT } from './needle.js';
import type { SecretStore } from './store.js';
import type { Place, Typing } from './typed-file.js';

const MOST_PLACES = 8;
/** How long a reading waits for the keychain. */
const LOAD_MS = 8000;

interface Entry {
  typing: Typing;
  /** Absent until the keychain has given the value. */
  needle?: Needle;
  /** What the last field that changed it has made of it. */
  remains?: Needle;
}

const isIn = ({ typing }: Entry, node: string | undefined): boolean =>
  node !== undefined && typing.places.some((place) => place.isOwn && place.node === node);

export class TypedSecrets {
  /** Why the value of a typed secret is not known. */
  private failure: ScreenControlError | undefined;
  private readonly entries = new Map<string, Entry>();
  private saved: Typing[] = [];
  private readonly saving = new Mutex();
  private readonly closing = new AbortController();
  private isLoading = false;
  private wait: Promise<void> | undefined;

  constructor(
    private readonly store: SecretStore,
    private readonly log: Logger,
  ) {
    for (const typing of this.readEarlier()) this.entries.set(typing.account, { typing });
    this.load();
  }

  get isEmpty(): boolean {
    return this.entries.size === 0;
  }

  get places(): Place[] {
    return [...this.entries.values()].flatMap(({ typing }) => typing.places);
  }

  /** Where those went that cannot be blanked, as the keychain has not given them. */
  get unknownPlaces(): Place[] {
    return [...this.entries.values()].flatMap(({ needle, typing }) => (needle ? [] : typing.places));
  }

  /** Resolves once the keychain has answered, or has had its time. */
  async loaded(): Promise<void> {
    await this.wait;
  }

  /** Asks the keychain again, which may have been unlocked. Gives what went wrong the last time. */
  async retry(): Promise<ScreenControlError | undefined> {
    this.load();
    await this.wait;
    return this.failure;
  }

  close(): void {
    this.closing.abort();
  }

  /** Call it before the first key. It has reached the disk when it resolves. */
  add(account: string, value: string, place: Place, isShown: boolean): Promise<void> {
    const entry: Entry = this.entries.get(account) ?? { typing: { account, wasShown: false, places: [] } };
    const others = entry.typing.places.filter(
      ({ window, node }) => window.id !== place.window.id || node !== place.node,
    );
    const places = [...others, place].slice(-MOST_PLACES);
    entry.typing = { ...entry.typing, wasShown: entry.typing.wasShown || isShown, places };
    entry.needle ??= new Needle(value);
    this.entries.set(account, entry);
    return this.save();
  }

  /** Only its first `length` characters may be showing. */
  noteCut(account: string, length: number): Promise<void> {
    const entry = this.entries.get(account) as Entry;
    entry.typing = { ...entry.typing, cutAt: Math.min(length, entry.typing.cutAt ?? length) };
    return this.save();
  }

  /** A field holds `text` for it: a part, or another layout. */
  noteRemains(account: string, text: string): Promise<void> {
    const entry = this.entries.get(account) as Entry;
    if (text.trim().length >= SHORT) entry.remains = new Needle(text);
    entry.typing = { ...entry.typing, wasAltered: true };
    return this.save();
  }

  /** From now on, a small part of a secret in these fields is taken for ordinary text. */
  async disown(nodes: string[]): Promise<void> {
    const own = this.places.filter(({ isOwn, node }) => isOwn && nodes.includes(node as string));
    for (const place of own) place.isOwn = false;
    if (own.length > 0) await this.save().catch(ignore);
  }

  readonly find = (text: string, node?: string): TextRange[] =>
    [...this.entries.values()].flatMap((entry) => {
      const { needle, typing, remains } = entry;
      if (!needle) return [];
      const isOwn = isIn(entry, node);
      if (isOwn && isRemnant(text, needle.value, typing)) return [{ start: 0, end: text.length }];
      const expected = isOwn ? IN_ITS_FIELD : expectationOf(typing.wasShown, typing.cutAt);
      return [...needle.find(text, expected), ...(remains?.findWhole(text) ?? [])];
    });

  readonly findInOcr = (text: string): TextRange[] => {
    const values = [...this.entries.values()].flatMap(({ needle, typing, remains }) => {
      const start = typing.cutAt === undefined ? [] : [needle?.value.slice(0, typing.cutAt)];
      return [needle?.value, ...start, remains?.value];
    });
    return [...this.find(text), ...values.flatMap((value) => (value ? findMisread(text, value) : []))];
  };

  /** A part that was selected and copied has no field, and nothing round it. */
  readonly findInClipboard = (text: string): TextRange[] => {
    const part = text.trim();
    const isPart = ({ needle, typing }: Entry): boolean => typing.wasShown && !!needle?.value.includes(part);
    const isCopied = part.length >= SHORT && [...this.entries.values()].some(isPart);
    return isCopied ? [{ start: 0, end: text.length }] : this.find(text);
  };

  /** Only the secrets that no word or number of a reply could be by chance. */
  readonly findDistinctive = (text: string): TextRange[] =>
    [...this.entries.values()].flatMap(({ needle }) =>
      needle && isDistinctive(needle.value) ? needle.findWhole(text) : [],
    );

  /** If it is not known which were typed, all may have been. */
  private readEarlier(): Typing[] {
    try {
      this.saved = this.store.typed.read().typed;
    } catch (error) {
      this.log.warn({}, messageOf(error));
      const accounts = this.accounts();
      if (accounts) return accounts.map((account) => ({ account, wasShown: true, places: [] }));
    }
    return structuredClone(this.saved);
  }

  private accounts(): string[] | undefined {
    try {
      return this.store.list().map(({ account }) => account);
    } catch {
      return undefined;
    }
  }

  private load(): void {
    const missing = [...this.entries.values()].filter(({ needle }) => !needle);
    if (this.isLoading || missing.length === 0) return;
    this.isLoading = true;
    const loading = this.loadEach(missing).finally(() => {
      this.isLoading = false;
    });
    this.wait = withDeadline(loading, LOAD_MS, () => new Error('late')).catch(ignore);
  }

  /** One at a time, as each might raise a prompt of its own. After one refusal, the keychain is left alone. */
  private async loadEach(missing: Entry[]): Promise<void> {
    let isRefused = false;
    for (const entry of missing) {
      const { account } = entry.typing;
      try {
        const secret = this.store.list().find((each) => each.account === account);
        if (!secret) this.entries.delete(account);
        else if (secret.store === 'file' || !isRefused) {
          entry.needle = new Needle(await this.store.valueOf(secret, this.closing.signal));
        }
      } catch (error) {
        if (this.closing.signal.aborted) return;
        isRefused ||= hasCode(error, 'KEYCHAIN_UNAVAILABLE');
        this.failure = toScreenControlError(error);
        this.log.warn({ reason: messageOf(error) }, 'A secret that was typed earlier cannot be blanked');
      }
    }
  }

  private save(): Promise<void> {
    return this.saving.run(async () => {
      const accounts = this.accounts();
      const typed = [...this.entries.values()]
        .map(({ typing }) => typing)
        .filter(({ account }) => accounts?.includes(account) ?? true);
      if (isDeepStrictEqual(typed, this.saved)) return;
      await this.store.typed.write({ typed });
      this.saved = structuredClone(typed);
    });
  }
}

const bare = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();

/** All of a field's value is the secret's start, or a stretch of it in another case or layout. */
function isRemnant(text: string, value: string, { wasAltered }: Typing): boolean {
  const part = bare(text);
  if (wasAltered && part !== '' && isSubsequence(part, bare(value))) return true;
  return part.length >= SHORT ? bare(value).includes(part) : text !== '' && value.startsWith(text);
}

function isDistinctive(value: string): boolean {
  return value.length >= 8 && /\p{L}/u.test(value) && /[^\p{L}\s_]/u.test(value);
}
