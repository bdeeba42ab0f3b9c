import { requireDevice } from '../platform/require.js';
import type { Backend, BackgroundDevices, Pointer, WindowId } from '../platform/types.js';
import { ignore } from '../util/async.js';
import type { Point } from '../util/geometry.js';
import type { GiveWay } from './give-way.js';
import { HeldInput, type Owner } from './held.js';
import { type Job, throwIfInterrupted } from './job.js';
import { ANY_KEYS, type KeyGuard } from './key-guard.js';
import { refuseSecretPaste } from './secret-paste.js';
import type { Supervisor } from './supervisor.js';
import { type Trace, traced } from './trace.js';

/** Two frames at 60 Hz, with room for a late timer. */
const GAME_TAP_MS = 40;

/** What input needs to know of the request that it serves. */
export interface RequestScope {
  signal: AbortSignal;
  owner: Owner;
  trace?: Trace;
  /** Set for a request that is queued as input. */
  giveWay?: GiveWay;
  /** The person has taken control, and this input is theirs. */
  isPersons?: boolean;
}

/** Makes the `Job` for a request whose turn has come. */
export class Jobs {
  private readonly pointer: Pointer;

  constructor(
    private readonly backend: Backend,
    private readonly supervisor: Supervisor,
    private readonly agentRules: KeyGuard,
  ) {
    const { corner, game } = supervisor;
    this.pointer = {
      position: () => backend.pointer.position(),
      moveBy: (dx, dy) => backend.pointer.moveBy(dx, dy),
      button: (...event) => backend.pointer.button(...event),
      scroll: (...turn) => backend.pointer.scroll(...turn),
      moveTo: (point) => {
        const allowed = game.keepInside(point);
        corner.notePlaced(allowed);
        return backend.pointer.moveTo(allowed);
      },
    };
  }

  /** The key rules bind agents only. */
  keyRules({ isPersons }: RequestScope): KeyGuard {
    return isPersons ? ANY_KEYS : this.agentRules;
  }

  /** The real keyboard and pointer. With `expected`, that window must have the focus now and throughout. */
  async foreground(scope: RequestScope, expected?: WindowId, { sendsKeys = true } = {}): Promise<Job> {
    const { signal, owner, giveWay, trace = { points: [] } } = scope;
    await giveWay?.beforeInput();
    if (expected === undefined) giveWay?.throwIfFocusMoved();
    const { keyboard, windows, clipboard } = this.backend;
    const { held, game } = this.supervisor;
    const guarded = expected !== undefined;
    const target = guarded ? ((await requireDevice(this.backend, 'windows').get(expected))?.root ?? expected) : null;
    const tapMs = game.isOn ? GAME_TAP_MS : 0;
    const policy = this.keyRules(scope);
    // A game cannot spare the time that it takes to ask which window is where.
    const asked = guarded || game.isOn ? undefined : windows;
    const pointing = traced(this.pointer, trace, asked);
    const devices = { keyboard, ...pointing, held, windows, clipboard };
    const job = { ...devices, policy, signal, owner, target, guarded, giveWay, tapMs };
    trace.window = target ?? undefined;
    await throwIfInterrupted(job);
    // For the pointer, the window on record is the one under each press.
    const receiver = sendsKeys ? asked?.focused().catch(ignore) : undefined;
    const [focused] = await Promise.all([receiver, this.backend.checkInput?.(target)]);
    trace.window ??= focused ?? undefined;
    const checkPoint = async (point: Point): Promise<void> => {
      game.requireInside(point);
      await this.backend.checkPoint?.(point);
    };
    const checkPaste = this.pasteCheck(scope);
    return { ...job, focusedAtStart: focused, checkPoint, checkPaste, watchesPointer: !game.isOn };
  }

  /** Text stays with the window in which it began, whether or not the caller named one. */
  async forText(scope: RequestScope, expected?: WindowId): Promise<Job> {
    const job = await this.foreground(scope, expected);
    if (job.guarded) return job;
    const target = await job.windows?.focused().catch(ignore);
    return target === undefined ? job : { ...job, target, guarded: true };
  }

  /** Devices aimed at one window for the length of `work`. Nothing on them stays down. */
  async inBackground<T>(
    scope: RequestScope,
    target: WindowId,
    work: (job: Job, devices: BackgroundDevices) => Promise<T>,
  ): Promise<T> {
    const { signal, owner, trace = { points: [] } } = scope;
    await this.backend.checkInput?.(target);
    const devices = await requireDevice(this.backend, 'background').open(target, signal);
    const { keyboard } = devices;
    const pointing = traced(devices.pointer, trace);
    trace.window = target;
    const { windows } = this.backend;
    const held = new HeldInput(devices);
    const common = { keyboard, ...pointing, held, policy: this.keyRules(scope), windows, signal, owner, target };
    try {
      return await work(
        { ...common, clipboard: undefined, checkPaste: this.pasteCheck(scope), guarded: false, tapMs: 0 },
        devices,
      );
    } finally {
      await held.releaseAll().finally(() => devices.close());
    }
  }

  private pasteCheck({ isPersons, signal }: RequestScope): NonNullable<Job['checkPaste']> {
    return (selections) => refuseSecretPaste(this.backend.clipboard, isPersons ? [] : selections, signal);
  }
}
