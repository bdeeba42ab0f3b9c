/** An agent's input gives way to the person: it waits until they are still, and stops when they press something. */
import type { Backend, WindowId } from '../platform/types.js';
import { ScreenControlError } from '../protocol/errors.js';
import { abortable, ignore, poll } from '../util/async.js';
import type { Person } from './person.js';

/** The longest that one request waits, over all its steps. */
const PATIENCE_MS = 10_000;

export interface GiveWayOptions {
  person: Person;
  /** `person.stops` when the request came. */
  stopsBefore: number;
  backend: Pick<Backend, 'physicalInput' | 'windows'>;
  /** False for the person's own input, in game mode, and where the owner has turned it off. */
  applies(): boolean;
  /** Throws if the person has ended something that this caller still counts on. */
  throwIfOverruled(): void;
  signal: AbortSignal;
}

export function personActive(message: string, details: Record<string, unknown> = {}): ScreenControlError {
  return new ScreenControlError('PERSON_ACTIVE', message, {
    remediation:
      'Look at the screen, as they may have changed it, then send what is left. If they keep working, ask them.',
    details,
  });
}

export type PersonCheck = Pick<GiveWay, 'throwIfPersonActed'>;

/** One request's deference to the person. */
export class GiveWay {
  /** The person's count of presses when the request's input began. */
  private pressesAtStart: number | undefined;
  private waitedMs = 0;
  private hasFocusMoved = false;

  constructor(private readonly options: GiveWayOptions) {}

  /** Whether the person has pressed something since the request's input began. */
  get isOvertaken(): boolean {
    return this.pressesAtStart !== undefined && this.options.person.presses !== this.pressesAtStart;
  }

  /** Call it before choosing where input goes, as the person may change the screen meanwhile. */
  async awaitStill(): Promise<void> {
    const { person, applies, throwIfOverruled } = this.options;
    if (!applies()) return;
    // It was sent in the belief that those before it would run, as an Enter that follows a text is.
    if (person.stops !== this.options.stopsBefore) {
      throw personActive('Not sent, as the person stopped a request that was queued before it.', { sent: 0 });
    }
    await this.throwIfPersonActed();
    if (!person.isStill) await this.wait();
    throwIfOverruled();
    this.pressesAtStart ??= person.presses;
  }

  /** Call it before each piece of input. Only the request's first one waits. */
  async beforeInput(): Promise<void> {
    await (this.pressesAtStart === undefined ? this.awaitStill() : this.throwIfPersonActed());
  }

  /** Input that names no window was meant for the one that was in front when the request came. */
  throwIfFocusMoved(): void {
    if (!this.hasFocusMoved) return;
    throw this.stop('The person went to another window while this request waited for them.', { sent: 0 });
  }

  async throwIfPersonActed(message = 'Stopped, as the person used the keyboard or mouse.'): Promise<void> {
    if (!this.options.applies()) return;
    await this.catchUp();
    if (this.isOvertaken) throw this.stop(message);
  }

  /** For what can be left undone. It neither waits for the person nor stops the request. */
  async isPersonWorking(): Promise<boolean> {
    const { person, applies } = this.options;
    if (!applies()) return false;
    await this.catchUp();
    return person.isWorking;
  }

  /** For background input. The person may come into its way, or leave it, while it runs. */
  onlyWhile(isInTheirWay: () => Promise<boolean>): PersonCheck {
    const { person, applies } = this.options;
    let { presses } = person;
    const throwIfPersonActed = async (): Promise<void> => {
      if (!applies()) return;
      await this.catchUp();
      const hasActed = person.isWorking || person.presses !== presses;
      ({ presses } = person);
      if (hasActed && (await isInTheirWay())) throw this.stop('Stopped, as the person is working in that program.');
    };
    return { throwIfPersonActed };
  }

  private stop(message: string, details?: Record<string, unknown>): ScreenControlError {
    this.options.person.stops++;
    return personActive(message, details);
  }

  private async catchUp(): Promise<void> {
    const { backend, signal } = this.options;
    await abortable(Promise.resolve(backend.physicalInput?.catchUp?.().catch(ignore)), signal);
  }

  private async wait(): Promise<void> {
    const { person, signal } = this.options;
    const [start, focusedBefore] = [performance.now(), await this.focused()];
    let hasWorked = false;
    const isStill = async (): Promise<boolean> => {
      await this.throwIfPersonActed();
      hasWorked ||= person.isWorking;
      return person.isStill;
    };
    const hasStopped = await poll(isStill, { timeoutMs: PATIENCE_MS - this.waitedMs, signal });
    this.waitedMs += performance.now() - start;
    // Mere motion only delays: a mouse that drifts must not lock agents out.
    if (!hasWorked) return;
    if (!hasStopped) {
      const details = this.pressesAtStart === undefined ? { sent: 0 } : {};
      throw this.stop(`The person has been using the keyboard or mouse for ${PATIENCE_MS / 1000} s.`, details);
    }
    this.hasFocusMoved ||= (await this.focused()) !== focusedBefore;
  }

  private async focused(): Promise<WindowId | null | undefined> {
    const { backend, signal } = this.options;
    return backend.windows && abortable(backend.windows.focused().catch(ignore), signal);
  }
}
