import { requireDevice } from '../platform/require.js';
import type { Backend, BackgroundDevices, Pointer, WindowId } from '../platform/types.js';
import { ignore } from '../util/async.js';
import type { Point } from '../util/geometry.js';
import { HeldInput, type Owner } from './held.js';
import { type Job, throwIfInterrupted } from './job.js';
import type { KeyGuard } from './key-guard.js';
import type { Supervisor } from './supervisor.js';
import { type Trace, traced } from './trace.js';

/** Two frames at 60 Hz, with room for a late timer. */
const GAME_TAP_MS = 40;

/** What input needs to know of the request that it serves. */
export interface RequestScope {
  signal: AbortSignal;
  owner: Owner;
  trace?: Trace;
}

/** Makes the `Job` for a request whose turn has come. */
export class Jobs {
  private readonly pointer: Pointer;

  constructor(
    private readonly backend: Backend,
    private readonly supervisor: Supervisor,
    readonly policy: KeyGuard,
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

  /** The real keyboard and pointer. With `expected`, that window must have the focus now and throughout. */
  async foreground(
    { signal, owner, trace = { points: [] } }: RequestScope,
    expected?: WindowId,
    { sendsKeys = true } = {},
  ): Promise<Job> {
    const { keyboard, windows, clipboard } = this.backend;
    const { held, game } = this.supervisor;
    const guarded = expected !== undefined;
    const target = guarded ? ((await requireDevice(this.backend, 'windows').get(expected))?.root ?? expected) : null;
    const tapMs = game.isOn ? GAME_TAP_MS : 0;
    const { policy } = this;
    // A game cannot spare the time that it takes to ask which window is where.
    const asked = guarded || game.isOn ? undefined : windows;
    const pointing = traced(this.pointer, trace, asked);
    const job = { keyboard, ...pointing, held, policy, windows, clipboard, signal, owner, target, guarded, tapMs };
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
    return { ...job, checkPoint, watchesPointer: !game.isOn };
  }

  /** Devices aimed at one window for the length of `work`. Nothing on them stays down. */
  async inBackground<T>(
    { signal, owner, trace = { points: [] } }: RequestScope,
    target: WindowId,
    work: (job: Job, devices: BackgroundDevices) => Promise<T>,
  ): Promise<T> {
    await this.backend.checkInput?.(target);
    const devices = await requireDevice(this.backend, 'background').open(target, signal);
    const { keyboard } = devices;
    const pointing = traced(devices.pointer, trace);
    trace.window = target;
    const { windows } = this.backend;
    const held = new HeldInput(devices);
    const common = { keyboard, ...pointing, held, policy: this.policy, windows, signal, owner, target };
    try {
      return await work({ ...common, clipboard: undefined, guarded: false, tapMs: 0 }, devices);
    } finally {
      await held.releaseAll().finally(() => devices.close());
    }
  }
}
