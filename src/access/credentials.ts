import { randomUUID } from 'node:crypto';
import { EventEmitter, setMaxListeners } from 'node:events';
import { ScreenControlError } from '../protocol/errors.js';
import { RESERVED_CALLERS } from '../protocol/operations/access.js';
import type { Caller, Scope } from './caller.js';
import { hasExpired } from './keys/expiry.js';
import type { StoredKey } from './keys/key-file.js';
import type { KeyStore } from './keys/key-store.js';
import { hashOf, newSecret, sameSecret } from './secrets.js';
import { WrongTokenDelay } from './wrong-token-delay.js';

/** How soon the streams of a key end once its line is edited away, or the clock jumps past its expiry. */
const REVIEW_MS = 1000;

/** A credential as it was presented. */
export interface PresentedCredential {
  secret: string | undefined;
  scope: Scope;
  /** It came in the URL's path, where it leaks into logs. */
  inUrl?: boolean;
}

/** A credential that is known but will not do. The audit log names it. */
export class CredentialRefused extends ScreenControlError {
  constructor(
    readonly callerName: string,
    ...error: ConstructorParameters<typeof ScreenControlError>
  ) {
    super(...error);
  }
}

const SESSION: Caller = { id: 'session', name: 'session', level: 'session', scopes: ['rest', 'mcp'] };
const NEW_KEY = "Ask the computer's owner for a new one: `screen-control keys create`.";

/** The key file can be written by hand, and its names must not pass for those that the audit log gives others. */
function callerNameOf({ name }: StoredKey): string {
  return RESERVED_CALLERS.test(name) ? `key ${name}` : name;
}

function unauthorized(message: string): ScreenControlError {
  return new ScreenControlError('UNAUTHORIZED', message, {
    remediation: 'Send a key, or what `screen-control token` prints, as X-Auth-Token. The token is new at each start.',
  });
}

/** Not 401, which tells clients that nothing has run and that they may send it again. */
function endedError(why: string): ScreenControlError {
  return new ScreenControlError('CANCELLED', `Cancelled: the key ${why}.`, { remediation: NEW_KEY });
}

function checkKey(key: StoredKey, { scope, inUrl }: PresentedCredential): void {
  const options = { remediation: NEW_KEY };
  if (hasExpired(key)) {
    throw new CredentialRefused(
      callerNameOf(key),
      inUrl ? 'FORBIDDEN' : 'UNAUTHORIZED',
      'The key has expired.',
      options,
    );
  }
  if (!key.scopes.includes(scope)) {
    throw new CredentialRefused(callerNameOf(key), 'FORBIDDEN', `The key lacks the scope ${scope}.`, options);
  }
}

/** Tells who is calling, and ends what a key has begun once the key itself ends. */
export class Credentials extends EventEmitter<{ ended: [Caller] }> {
  /** No secret. It tells this start of the server, and so its token, from another. */
  readonly run = randomUUID();
  private readonly wrongTokenDelay = new WrongTokenDelay();
  private readonly inUse = new Map<string, { key: StoredKey; caller: Caller; end: AbortController }>();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    readonly keys: KeyStore,
    readonly sessionToken = newSecret(),
  ) {
    super();
    keys.on('revoked', () => this.review());
  }

  /** A right credential never waits, so requests keep their order and wrong ones lock nobody out. */
  async authenticate(presented: PresentedCredential): Promise<Caller> {
    if (presented.secret === undefined) throw unauthorized('No token was sent.');
    if (sameSecret(presented.secret, this.sessionToken)) {
      if (!presented.inUrl) return SESSION;
      throw new CredentialRefused(SESSION.name, 'FORBIDDEN', 'The session token must not travel in a URL.', {
        remediation: 'Send it as X-Auth-Token, or create a key.',
      });
    }
    const hash = hashOf(presented.secret);
    const [key] = this.review().filter((each) => sameSecret(hash, each.hash));
    if (!key) {
      await this.wrongTokenDelay.afterFailure();
      throw unauthorized('The token is wrong or has expired.');
    }
    checkKey(key, presented);
    return this.inUse.get(hash)?.caller ?? this.begin(key);
  }

  async close(): Promise<void> {
    clearTimeout(this.timer);
    await this.keys.saveRevocations();
  }

  private begin(key: StoredKey): Caller {
    const end = new AbortController();
    setMaxListeners(0, end.signal);
    const caller = {
      id: `key ${key.hash}`,
      name: callerNameOf(key),
      level: key.access,
      scopes: key.scopes,
      ended: end.signal,
    };
    this.inUse.set(key.hash, { key, caller, end });
    this.scheduleReview();
    return caller;
  }

  /** Ends the keys in use that have gone, changed or expired, and gives all keys. */
  private review(): StoredKey[] {
    const { keys } = this.keys.list();
    for (const [hash, { key, caller, end }] of this.inUse) {
      const now = keys.find((each) => each.hash === hash);
      if (!hasExpired(key) && JSON.stringify(now) === JSON.stringify(key)) continue;
      this.inUse.delete(hash);
      end.abort(endedError(hasExpired(key) ? 'expired' : 'was revoked or changed'));
      this.emit('ended', caller);
    }
    return keys;
  }

  private scheduleReview(): void {
    clearTimeout(this.timer);
    if (this.inUse.size === 0) return;
    const waits = [...this.inUse.values()].map(({ key }) => (key.expires ?? Number.POSITIVE_INFINITY) - Date.now());
    const wait = Math.max(1, Math.min(REVIEW_MS, ...waits));
    this.timer = setTimeout(() => {
      this.review();
      this.scheduleReview();
    }, wait).unref();
  }
}
