/** Wayland hides the person's keys and mouse, but tells screen savers when any device was last used. Ours count too. */
import { Bus, sessionSocket } from '../../linux/dbus.js';
import { connect } from '../connect.js';
import type { Connection, WaylandObject } from '../wire/connection.js';

const MUTTER = 'org.gnome.Mutter.IdleMonitor';
const IDLE_MONITOR = { destination: MUTTER, path: '/org/gnome/Mutter/IdleMonitor/Core', interface: MUTTER };
/** The shortest that KWin takes. */
const IDLE_AFTER_MS = 500;
/** A video can keep the desktop from ever falling idle. Nobody types for this long without a short break. */
const LONGEST_BURST_MS = 20_000;

export interface IdleClock {
  readonly closed: boolean;
  /** A `performance.now()` at or after which some device was used. */
  lastInputAt(): Promise<number>;
  close(): void;
}

class MutterClock implements IdleClock {
  constructor(private readonly bus: Bus) {}

  get closed(): boolean {
    return this.bus.closed;
  }

  async lastInputAt(): Promise<number> {
    const askedAt = performance.now();
    return askedAt - Number(await this.bus.call(IDLE_MONITOR, 'GetIdletime'));
  }

  close(): void {
    this.bus.close();
  }
}

/** It hears only when a burst of input begins and when it has ended. */
class NotifiedClock implements IdleClock {
  private burst = { start: Number.NEGATIVE_INFINITY, idleAt: Number.NEGATIVE_INFINITY };

  constructor(
    private readonly connection: Connection,
    notification: WaylandObject,
  ) {
    notification.on('resumed', () => {
      this.burst = { start: performance.now(), idleAt: Number.POSITIVE_INFINITY };
    });
    notification.on('idled', () => {
      this.burst.idleAt = performance.now();
    });
  }

  get closed(): boolean {
    return this.connection.closed;
  }

  async lastInputAt(): Promise<number> {
    const askedAt = performance.now();
    await this.connection.roundTrip();
    const { start, idleAt } = this.burst;
    return Math.max(start, Math.min(Math.min(askedAt, idleAt) - IDLE_AFTER_MS, start + LONGEST_BURST_MS));
  }

  close(): void {
    this.connection.close();
  }
}

function notificationOf(connection: Connection): WaylandObject | undefined {
  const seat = connection.bind('wl_seat');
  const version = connection.find('ext_idle_notifier_v1')?.version;
  if (version) {
    // The later request takes no notice of videos.
    const request = version >= 2 ? 'get_input_idle_notification' : 'get_idle_notification';
    return connection.bind('ext_idle_notifier_v1', 2).create(request, 'idle_notification', IDLE_AFTER_MS, seat.id);
  }
  if (!connection.find('org_kde_kwin_idle')) return undefined;
  return connection.bind('org_kde_kwin_idle').create('get_idle_timeout', 'idle_notification', seat.id, IDLE_AFTER_MS);
}

export async function openIdleClock(env: NodeJS.ProcessEnv): Promise<IdleClock> {
  const connection = await connect(env);
  let notification: WaylandObject | undefined;
  try {
    notification = notificationOf(connection);
  } finally {
    if (!notification) connection.close();
  }
  if (notification) return new NotifiedClock(connection, notification);
  return new MutterClock(new Bus({ socket: sessionSocket(env) }));
}
