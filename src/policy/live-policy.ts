import { EventEmitter } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import { ScreenControlError, toScreenControlError } from '../protocol/errors.js';
import { sleep } from '../util/async.js';
import { DEFAULT_POLICY, type Policy } from './policy.js';

/** How old the rules may be for work that outlasts its request, such as a stream. */
const FRESH_MS = 100;
/** While an editor saves, the file may be missing, empty or cut short. It is believed once it has stayed so this long. */
const SAVE_MS = 500;
const RETRY_MS = 10;

const privacyOf = (rules: Policy): unknown[] => [rules.privateWindows, rules.publicWindows, rules.onlyWindows];

/** The owner's rules as they are now. The file is read, as its size and time can stay the same through an edit. */
export class LivePolicy extends EventEmitter<{ privacyChange: [] }> {
  private rules: Policy;
  private mistake: ScreenControlError | undefined;
  private readAt = performance.now();
  private doubtedSince: number | undefined;

  /** `load` gives `DEFAULT_POLICY` itself if there is no file. There are no good rules to keep yet, so it may throw here. */
  constructor(private readonly load: () => Policy) {
    super();
    this.rules = load();
  }

  /** The last good rules. It is the same object for as long as they are the same. */
  get current(): Policy {
    if (performance.now() - this.readAt > FRESH_MS) this.read();
    return this.rules;
  }

  /** Reads the file. If it may be in the middle of a save, the promise resolves once that is known. */
  refresh(): Promise<void> | undefined {
    this.read();
    return this.mayBeSaving ? sleep(RETRY_MS).then(() => this.refresh()) : undefined;
  }

  /** The owner meant to change a rule, and it is not known to what. */
  refuseIfBroken(): void {
    if (!this.mistake) return;
    const { message, remediation, details } = this.mistake;
    throw new ScreenControlError('INPUT_BLOCKED', `No input is sent while the policy is broken. ${message}`, {
      remediation: `Ask the computer's owner to mend the file. ${remediation ?? ''}`.trim(),
      forPerson: remediation ?? 'Mend the file.',
      details,
    });
  }

  private get mayBeSaving(): boolean {
    return this.doubtedSince !== undefined && this.readAt - this.doubtedSince < SAVE_MS;
  }

  private adopt(rules: Policy): void {
    const isPrivacyChanged = !isDeepStrictEqual(privacyOf(rules), privacyOf(this.rules));
    this.rules = rules;
    if (isPrivacyChanged) this.emit('privacyChange');
  }

  private read(): void {
    this.readAt = performance.now();
    try {
      const rules = this.load();
      const isGone = rules === DEFAULT_POLICY && !isDeepStrictEqual(rules, this.rules);
      // A file that was broken and then goes missing may be in the middle of the save that mends it.
      if (this.mistake) this.doubtedSince = undefined;
      this.mistake = undefined;
      this.doubtedSince = isGone ? (this.doubtedSince ?? this.readAt) : undefined;
      if (this.mayBeSaving) return;
      this.doubtedSince = undefined;
      if (!isDeepStrictEqual(rules, this.rules)) this.adopt(rules);
    } catch (error) {
      if (!this.mistake) this.doubtedSince = this.readAt;
      this.mistake = toScreenControlError(error);
    }
  }
}
