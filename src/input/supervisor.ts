import { EventEmitter } from 'node:events';
import type { Activity, Backend } from '../platform/types.js';
import { cancelledError, messageOf, type ScreenControlError } from '../protocol/errors.js';
import type { HeldState } from '../protocol/operations/system.js';
import { ignore, sleep } from '../util/async.js';
import type { Logger } from '../util/log.js';
import { FailsafeCorner, failsafeError } from './failsafe.js';
import { GameMode } from './game.js';
import { GiveWay } from './give-way.js';
import { HeldInput, type HeldSnapshot, type Owner, runAllThenThrow } from './held.js';
import { hotkeyListener } from './hotkeys.js';
import { displayName } from './key-names.js';
import { LastingHolds } from './lasting-holds.js';
import { type PauseFile, pausedError } from './pause.js';
import { Person } from './person.js';
import { InputQueue } from './queue.js';
import { Watchdog } from './watchdog.js';

const INSPECT_MS = 25;
/** Long enough for a cancelled job's last batch to go out, so that nothing arrives after a stop has replied. */
const STOP_WAIT_MS = 250;

export interface SupervisorOptions {
  backend: Backend;
  pauseFile: Pick<PauseFile, 'exists' | 'set'>;
  watchdogSeconds: number;
  /** The owner's `yield` setting. */
  yields(): boolean;
  recordHeld(held: HeldSnapshot): void;
  log: Logger;
}

interface InputRequest {
  signal: AbortSignal;
  owner: Owner;
  /** The person's own input while paused. */
  takeover: boolean;
}

export interface Stopped {
  released: string[];
  game_stopped?: true;
}

export type StopCause = 'failsafe' | 'watchdog' | 'escape' | 'focus_change' | 'pause_key' | 'resume_key';

interface Events {
  /** Something in `state()` may have changed. */
  change: [];
  /** The server or the person stopped or resumed input, without any request. */
  intervention: [cause: StopCause];
}

/** Decides whether input may run, and stops it: the queue, stop, pause, failsafe, watchdog and the end of game mode. */
export class Supervisor extends EventEmitter<Events> {
  readonly held: HeldInput;
  readonly game: GameMode;
  readonly corner: FailsafeCorner;
  readonly watchdog: Watchdog;
  readonly person = new Person();
  private readonly queue = new InputQueue();
  private readonly lastingHolds: LastingHolds;
  private paused: boolean;
  private pauseCount = 0;
  private timesKeptPaused = 0;
  private tripped = false;
  private isInspecting = false;
  private closed = false;

  constructor(private readonly options: SupervisorOptions) {
    super();
    const { backend } = options;
    this.setMaxListeners(0);
    this.paused = options.pauseFile.exists();
    this.game = new GameMode(backend);
    this.corner = new FailsafeCorner(backend);
    this.watchdog = new Watchdog(options.watchdogSeconds);
    this.held = new HeldInput(backend, (held) => {
      options.recordHeld(held);
      this.emit('change');
    });
    this.lastingHolds = new LastingHolds(this.held, options.watchdogSeconds * 1000);
    const onEscape = () => this.game.isOn && this.intervene('escape', this.stop(cancelledError('Esc ended game mode')));
    const onPauseChord = (): void =>
      this.paused ? this.intervene('resume_key', this.resume()) : this.intervene('pause_key', this.pause());
    const followHotkeys = hotkeyListener({ onEscape, onPauseChord });
    backend.physicalInput?.watch({
      activity: (activity) => this.noteActivity(activity),
      key: (key, isDown) => {
        this.person.noteKey(key);
        followHotkeys(key, isDown);
      },
      pauseShortcut: onPauseChord,
    });
  }

  get isPaused(): boolean {
    return this.paused;
  }

  get queueLength(): number {
    return this.queue.length;
  }

  state(): HeldState {
    const { keys, buttons } = this.held.mayBeDown;
    return {
      keys: [...keys.values()].map(({ key }) => displayName(key)).sort(),
      buttons: [...buttons.keys()].sort(),
      game_mode: this.game.isOn,
      paused: this.paused,
      pause_count: this.pauseCount,
      failsafe_tripped: this.tripped,
      ...this.watchdog.state(),
    };
  }

  /** Runs `job` in its turn, if input is allowed then. */
  async run<T>(job: (signal: AbortSignal, giveWay: GiveWay) => Promise<T>, request: InputRequest): Promise<T> {
    const { takeover } = request;
    const stopsBefore = this.person.stops;
    if (this.closed) throw cancelledError('the server is stopping');
    this.refuseIfPaused(takeover);
    this.watchdog.feed();
    const result = this.queue.run(async (signal) => {
      const giveWay = this.giveWay({ ...request, signal }, stopsBefore);
      try {
        this.lastingHolds.noteBetweenRequests();
        await this.checkFailsafe(true);
        this.refuseIfPaused(takeover);
        signal.throwIfAborted();
        return await job(signal, giveWay);
      } finally {
        this.lastingHolds.noteBetweenRequests();
        // The person's press came while the request ran, so it did not lift what the request now leaves down.
        if (giveWay.isOvertaken) await this.liftForPerson();
        this.watchdog.feed();
        this.emit('change');
      }
    }, request.signal);
    void this.inspectWhileActive();
    return result;
  }

  runRelease<T>(job: () => Promise<T>): Promise<T> {
    this.watchdog.feed();
    return this.queue.runRelease(job);
  }

  /** Skips the queue: cancels all input, lifts everything and ends game mode. */
  async stop(reason: ScreenControlError): Promise<Stopped> {
    this.queue.cancelAll(reason);
    this.lastingHolds.forget();
    const ended = this.queue.runningEnded(STOP_WAIT_MS);
    const stopped = await this.releaseEverything();
    await ended;
    return stopped;
  }

  /** Lifts everything, or all that one lease holds, and cancels nothing. */
  async releaseEverything(owner?: string): Promise<Stopped> {
    const endsGame = this.game.isOn && (!owner || this.game.owner === owner);
    let released: string[] = [];
    const lifting = runAllThenThrow([
      async () => {
        released = await this.held.releaseAll(owner);
      },
      () => (endsGame ? this.endGame() : undefined),
    ]);
    // Later input waits for it, or a click could meet a Ctrl that is still down.
    void this.queue.runRelease(() => lifting.catch(ignore));
    try {
      await lifting;
    } finally {
      this.emit('change');
    }
    return endsGame ? { released, game_stopped: true } : { released };
  }

  async pause(): Promise<Stopped> {
    this.markPaused();
    return this.stop(cancelledError('input was paused'));
  }

  /** For a caller who may pause agents, but not stop the person. What runs during a pause is the person's. */
  async pauseAgents(): Promise<Stopped> {
    if (!this.paused) return this.pause();
    this.timesKeptPaused++;
    return { released: [] };
  }

  /** What the person held down or queued while in control is not passed on to the agent. */
  async resume(): Promise<void> {
    if (!this.paused) return;
    const { pauseCount, timesKeptPaused } = this;
    await this.stop(cancelledError('input was resumed')).catch(ignore);
    // A pause that came meanwhile is the later word.
    if (this.pauseCount !== pauseCount || this.timesKeptPaused !== timesKeptPaused) return;
    this.options.pauseFile.set(false);
    this.paused = false;
    this.tripped = false;
    this.emit('change');
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.stop(cancelledError('the server is stopping'));
  }

  private get yields(): boolean {
    return !this.game.isOn && this.options.yields();
  }

  /** For one request, in its turn. `stopsBefore` is `person.stops` from when it came. */
  private giveWay({ signal, owner, takeover }: InputRequest, stopsBefore: number): GiveWay {
    return new GiveWay({
      person: this.person,
      stopsBefore,
      backend: this.options.backend,
      applies: () => !takeover && this.yields,
      throwIfOverruled: () => this.lastingHolds.throwIfLifted(owner),
      signal,
    });
  }

  private noteActivity(activity: Activity): void {
    const { presses } = this.person;
    this.person.note(activity);
    if (this.person.presses > presses) void this.liftForPerson();
  }

  /** While input is paused, whatever is held is the person's own. A release that fails is left to the watchdog. */
  private async liftForPerson(): Promise<void> {
    if (!this.held.isEmpty && !this.paused && this.yields) await this.lastingHolds.lift().catch(ignore);
  }

  private async endGame(): Promise<void> {
    await this.corner.adoptPosition().catch(ignore);
    await this.game.stop();
  }

  private markPaused(): void {
    this.paused = true;
    this.pauseCount++;
    this.emit('change');
    try {
      this.options.pauseFile.set(true);
    } catch (error) {
      this.options.log.error({ error: messageOf(error) }, 'Paused, but the pause would not outlive a restart');
    }
  }

  /** While the failsafe is tripped, its own check gives the answer, from the pointer's present place. */
  private refuseIfPaused(takeover: boolean): void {
    if (this.paused && !takeover && !this.tripped) throw pausedError();
  }

  /** Trips when there is input to cancel or refuse. The pause begins at once, and shows when the pointer leaves. */
  private async checkFailsafe(refuse: boolean): Promise<void> {
    const isInCorner = !this.game.isOn && (await this.corner.isHeldByPerson());
    const wasTripped = this.tripped;
    this.tripped = isInCorner && (wasTripped || this.isActive);
    if (this.tripped !== wasTripped) this.emit('change');
    if (!this.tripped) return;
    if (!wasTripped) {
      this.markPaused();
      this.intervene('failsafe', this.stop(failsafeError()));
    }
    if (refuse) throw failsafeError();
  }

  private intervene(cause: StopCause, work: Promise<unknown>): void {
    const { log } = this.options;
    this.emit('intervention', cause);
    // Only afterwards: writing to a Windows console halts the process for as long as text in it is selected.
    work.then(
      () => log.warn({ cause }, 'Input was stopped or resumed'),
      (error: unknown) => log.error({ cause, error: messageOf(error) }, 'Could not lift input'),
    );
  }

  private get isActive(): boolean {
    return this.queue.isBusy || !this.held.isEmpty || this.game.isOn;
  }

  /** Runs only while there is something to guard, so an idle server does no work. */
  private async inspectWhileActive(): Promise<void> {
    if (this.isInspecting) return;
    this.isInspecting = true;
    do {
      await sleep(INSPECT_MS);
      if (this.isActive || this.tripped) await this.inspect();
    } while (!this.closed && (this.isActive || this.tripped));
    this.isInspecting = false;
  }

  private async inspect(): Promise<void> {
    // A pointer or focus that cannot be read, as on a locked desktop, is no reason to stop or to skip the watchdog.
    await this.checkFailsafe(false).catch(ignore);
    if (await this.game.hasLostFocus().catch(ignore)) {
      this.intervene('focus_change', this.stop(cancelledError('the game lost the focus')));
    }
    if (this.watchdog.isDue && this.isActive && !this.queue.isBusy) await this.fireWatchdog();
  }

  private async fireWatchdog(): Promise<void> {
    try {
      this.watchdog.record((await this.releaseEverything()).released);
      this.intervene('watchdog', Promise.resolve());
      this.emit('change');
    } catch (error) {
      // The keys stay on record, and are tried again until the desktop takes the release.
      this.options.log.debug({ error: messageOf(error) }, 'Release failed');
      await sleep(1000);
    }
  }
}
