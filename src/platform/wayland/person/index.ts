import { messageOf } from '../../../protocol/errors.js';
import { ignore } from '../../../util/async.js';
import { Reconnecting } from '../../linux/dbus.js';
import type { BackendContext, PersonListener, PhysicalInput } from '../../types.js';
import { isKde } from '../kde/services.js';
import { gnomeShortcut } from './gnome-shortcut.js';
import { openIdleClock } from './idle-clock.js';
import { kdeShortcut } from './kde-shortcut.js';
import type { ShortcutBinder } from './shortcut.js';
import { swayShortcut } from './sway-shortcut.js';

/** How long after our call has ended the compositor may still be handling its events. */
const OWN_INPUT_MS = 500;
/** Longer than the wait before a held key repeats, which would otherwise resume what it has just paused. */
const REPEAT_MS = 1000;
const REBIND_MS = 5000;

function binderOf(context: BackendContext): ShortcutBinder {
  const { env } = context;
  if (env.SWAYSOCK) return swayShortcut(env.SWAYSOCK);
  if (isKde(env)) return kdeShortcut(env);
  if (/\bGNOME\b/.test(env.XDG_CURRENT_DESKTOP ?? '')) return gnomeShortcut(context);
  const refuse = (): Promise<never> => Promise.reject(new Error('This compositor lets no program bind keys.'));
  return { check: refuse, bind: refuse };
}

/** What a compositor lets us know of the person: that they are active, and that they pressed the pause shortcut. */
export class WaylandPerson implements PhysicalInput {
  private readonly binder: ShortcutBinder;
  private readonly clock = new Reconnecting(() => openIdleClock(this.context.env));
  private readonly shortcut = new Reconnecting(() => this.binder.bind(() => this.reportShortcut()));
  private listener: PersonListener | undefined;
  private bindTimer: NodeJS.Timeout | undefined;
  private callsUnderWay = 0;
  private sentAt = Number.NEGATIVE_INFINITY;
  private pressedAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly context: BackendContext) {
    this.binder = binderOf(context);
  }

  watch(listener: PersonListener): void {
    this.listener = listener;
    const bind = (): void => void this.shortcut.get().catch(ignore);
    // The desktop may come up after the server, or restart.
    this.bindTimer = setInterval(bind, REBIND_MS).unref();
    bind();
    this.clock.get().catch(ignore);
  }

  async catchUp(): Promise<void> {
    const mayBeOurs = (at: number): boolean => this.callsUnderWay > 0 || at < this.sentAt + OWN_INPUT_MS;
    if (mayBeOurs(performance.now())) return;
    const at = await (await this.clock.get()).lastInputAt();
    if (!mayBeOurs(at)) this.listener?.activity({ kind: 'unknown', agoMs: performance.now() - at });
  }

  /** Every call that may send input goes through this, so that it is not taken for the person's. */
  async whileSending<T>(work: () => Promise<T>): Promise<T> {
    this.callsUnderWay++;
    try {
      return await work();
    } finally {
      this.callsUnderWay--;
      this.sentAt = performance.now();
    }
  }

  /** Why the pause shortcut does not work here. A backend that is not watching only finds out whether it would. */
  shortcutProblem(): Promise<string | undefined> {
    return (this.listener ? this.shortcut.get() : this.binder.check()).then(ignore, messageOf);
  }

  async close(): Promise<void> {
    clearInterval(this.bindTimer);
    this.listener = undefined;
    await Promise.allSettled([this.clock.close(), this.shortcut.close()]);
  }

  private reportShortcut(): void {
    const isRepeat = performance.now() - this.pressedAt < REPEAT_MS;
    this.pressedAt = performance.now();
    if (!isRepeat) this.listener?.pauseShortcut();
  }
}
