/** A server's side of secrets. It can type them and blank them. Only the command line can set or remove one. */
import type { Ocr } from '../../ocr/types.js';
import type { Host } from '../../platform/host.js';
import { keychainUnavailable } from '../../platform/keychain.js';
import type { Backend, WindowInfo } from '../../platform/types.js';
import { isSameWindow } from '../../platform/window.js';
import { ScreenControlError } from '../../protocol/errors.js';
import { ignore } from '../../util/async.js';
import type { Logger } from '../../util/log.js';
import { quoted } from '../../util/quoted.js';
import { blanked, MARK } from './blank.js';
import { blankError, blankFields } from './last-net.js';
import { describeRule, ruleAllows } from './rule.js';
import { Showing } from './showing.js';
import type { Secret, SecretStore } from './store.js';
import { TypedSecrets } from './typed.js';
import { isWindowOfPlace } from './typed-file.js';
import { type Blanker, blankBackend, blankReader } from './wrappers.js';

export interface SecretInfo {
  name: string;
  /** In words, such as `program "firefox" and title "Bank"`. */
  rule: string;
}

export interface SecretValue {
  account: string;
  value: string;
}

export class Secrets {
  readonly typed: TypedSecrets;
  readonly showing: Showing;
  private readonly blanker: Blanker;
  /** The last value that was fetched for each name. */
  private readonly fetched = new Map<string, SecretValue>();

  /** Nothing that is read from `unblanked` may reach a caller. */
  constructor(
    private readonly store: SecretStore,
    readonly unblanked: Backend,
    private readonly host: Pick<Host, 'process'>,
    log: Logger,
  ) {
    const typed = new TypedSecrets(store, log);
    const showing = new Showing({
      window: async (id) => unblanked.windows?.get(id),
      holdsSecret: (text) => typed.find(text).length > 0,
    });
    for (const place of typed.places) showing.expect(place);
    this.typed = typed;
    this.showing = showing;
    this.blanker = { typed, showing, requireKnown: () => this.requireKnown() };
  }

  /** Empty if the file cannot be read. `doctor`, and a step that names a secret, tell why. */
  list(): SecretInfo[] {
    try {
      return this.store.list().map(({ name, rule }) => ({ name, rule: describeRule(rule) }));
    } catch {
      return [];
    }
  }

  /** Asks the keychain now, so that a refusal or a prompt comes before a batch's first step. */
  async fetch(name: string, signal: AbortSignal): Promise<void> {
    const secret = this.store.named(name);
    this.fetched.set(name, { account: secret.account, value: await this.store.valueOf(secret, signal) });
  }

  /** The secret as it is set now, if its rule matches the window as that is now. */
  async valueFor(name: string, window: WindowInfo | undefined, signal: AbortSignal): Promise<SecretValue> {
    const secret = this.store.named(name);
    const fetched = this.fetched.get(name);
    const value = fetched?.account === secret.account ? fetched.value : await this.store.valueOf(secret, signal);
    await this.requireMatch(secret, window);
    return { account: secret.account, value };
  }

  blankBackend(backend: Backend): Backend {
    return blankBackend(backend, this.blanker);
  }

  blankOcr(ocr: Ocr): Ocr {
    return blankReader(ocr, this.blanker);
  }

  /** A text as it would be read from the screen. */
  blank(text: string, node?: string): string {
    return blanked(text, this.typed.find(text, node));
  }

  /** Whether a secret has been blanked in a text from the screen. */
  isMarkedIn(text: string): boolean {
    return !this.typed.isEmpty && text.includes(MARK);
  }

  blankReply<T>(reply: T): T {
    return this.typed.isEmpty ? reply : blankFields(reply, this.blankDistinctive);
  }

  blankError(error: ScreenControlError): ScreenControlError {
    return this.typed.isEmpty ? error : blankError(error, this.blankDistinctive);
  }

  private readonly blankDistinctive = (text: string): string => blanked(text, this.typed.findDistinctive(text));

  /** A dialog does not count as the window that owns it, as any program can put one over that. */
  private async requireMatch({ name, rule }: Secret, given: WindowInfo | undefined): Promise<void> {
    const window = given && (await this.unblanked.windows?.get(given.id));
    const program = window && window.pid > 0 ? await this.host.process(window.pid).catch(ignore) : undefined;
    if (window && isSameWindow(window, given) && ruleAllows(rule, { ...window, program })) return;
    const which = window
      ? `this window is ${quoted(this.blank(window.title), 80)} of ${program?.name ?? 'an unknown program'}`
      : 'no window can be named here';
    throw new ScreenControlError('INPUT_BLOCKED', `The secret ${name} is for ${describeRule(rule)}, and ${which}.`, {
      remediation: 'It was not typed. Go to the window that it is for. Only the person can change its rule.',
    });
  }

  private async mayShowUnknown(): Promise<boolean> {
    for (const { window } of this.typed.unknownPlaces) {
      if (isWindowOfPlace(window, await this.unblanked.windows?.get(window.id).catch(ignore))) return true;
    }
    return false;
  }

  private async requireKnown(): Promise<void> {
    await this.typed.loaded();
    if (!(await this.mayShowUnknown())) return;
    const failure = (await this.typed.retry()) ?? keychainUnavailable('it has not answered, and may be locked');
    if (!(await this.mayShowUnknown())) return;
    const problem = 'No text is read, as a secret was typed into a window that is still open, and cannot be blanked.';
    throw new ScreenControlError('KEYCHAIN_UNAVAILABLE', `${problem} ${failure.message}`, {
      remediation: `Ask the person to unlock the keychain, or to close the window that is listed as "[secret]".`,
      forPerson: 'Unlock the keychain, or close the window that is listed as "[secret]".',
    });
  }
}
