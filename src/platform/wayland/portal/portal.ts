import { randomBytes } from 'node:crypto';
import { ignore } from '../../../util/async.js';
import { BUS_DAEMON, Bus, sessionSocket, type Target } from '../../linux/dbus.js';
import { FdSocket } from '../wire/socket.js';

export const PORTAL = 'org.freedesktop.portal.Desktop';
const BACKEND_PREFIX = 'org.freedesktop.impl.portal.desktop.';
const REMOTE_CONTROL_BACKEND = {
  path: '/org/freedesktop/portal/desktop',
  interface: 'org.freedesktop.impl.portal.RemoteDesktop',
};
export const SESSIONS = '/org/freedesktop/portal/desktop/session';

/** Each value with its D-Bus type. */
export type Options = Record<string, [signature: string, value: unknown]>;

interface Answer<T> {
  /** 0 is yes, 1 is the person's no, and 2 is any other end. */
  code: number;
  results: T;
}

export function portal(name: string, path = '/org/freedesktop/portal/desktop'): Target {
  return { destination: PORTAL, path, interface: `org.freedesktop.portal.${name}` };
}

export function newToken(): [string, string] {
  return ['s', `screen_control_${randomBytes(8).toString('hex')}`];
}

/** A connection to the desktop's portal, through which programs ask for what Wayland itself does not give them. */
export class Portal {
  /** By session, the last signal about who owns the clipboard. It comes as a session starts, and cannot be asked for. */
  readonly clipboardOwners = new Map<string, Record<string, unknown>>();
  private readonly pending = new Map<string, (answer: Answer<never>) => void>();
  private readonly sessions = new Map<string, () => void>();
  /** The programs without which no session works. */
  private readonly requiredServices = new Set([PORTAL]);

  readonly bus: Bus;

  private constructor(readonly socket: FdSocket) {
    this.bus = new Bus({ stream: socket });
  }

  static async open(env: NodeJS.ProcessEnv): Promise<Portal> {
    const opened = new Portal(new FdSocket(sessionSocket(env)));
    await opened.listen().catch((error) => {
      opened.close();
      throw error;
    });
    return opened;
  }

  get closed(): boolean {
    return this.bus.closed;
  }

  /** Undefined when this desktop's portal lacks the interface. */
  version(name: string): Promise<number | undefined> {
    return this.bus.get<number>(portal(name), 'version').catch(ignore);
  }

  /** For the calls that are answered later, perhaps after a dialog. They all end with options. */
  async request<T>(target: Target, member: string, signature: string, args: unknown[], options: Options) {
    const token = newToken();
    const answer = new Promise<Answer<T>>((resolve) => this.pending.set(token[1], resolve));
    try {
      const all = Object.entries({ ...options, handle_token: token });
      await this.bus.call(target, member, `${signature}a{sv}`, [...args, all]);
      return await answer;
    } finally {
      this.pending.delete(token[1]);
    }
  }

  /**
   * The portal hands remote control on to a program of the desktop's. If that one crashes, the portal keeps the session
   * and goes on taking input for it.
   */
  async closeIfBackendExits(): Promise<void> {
    const running = (await this.bus.call<string[]>(BUS_DAEMON, 'ListNames')).filter((name) =>
      name.startsWith(BACKEND_PREFIX),
    );
    const note = async (destination: string): Promise<void> => {
      await this.bus.get({ ...REMOTE_CONTROL_BACKEND, destination }, 'version');
      this.requiredServices.add(destination);
    };
    await Promise.all(running.map((name) => note(name).catch(ignore)));
  }

  /** For when the desktop ends a session. */
  onClosed(session: string, listener: () => void): void {
    this.sessions.set(session, listener);
  }

  async endSession(session: string): Promise<void> {
    this.sessions.delete(session);
    await this.bus.call(portal('Session', session), 'Close').catch(ignore);
  }

  /** Whether any program has a session of any kind. */
  async hasSessions(): Promise<boolean> {
    const sessions = { destination: PORTAL, path: SESSIONS, interface: 'org.freedesktop.DBus.Introspectable' };
    return (await this.bus.call<string>(sessions, 'Introspect')).includes('<node name=');
  }

  close(): void {
    this.bus.close();
  }

  private async listen(): Promise<void> {
    this.bus.onClose(() => {
      for (const answer of this.pending.values()) answer({ code: 2, results: {} as never });
    });
    await this.bus.subscribe(portal('Request'), ({ path = '', body = [] }) => {
      this.pending.get(path.slice(path.lastIndexOf('/') + 1))?.({ code: body[0] as number, results: body[1] as never });
    });
    await this.bus.subscribe(portal('Session'), ({ path = '' }) => this.sessions.get(path)?.());
    await this.bus.subscribe(portal('Clipboard'), ({ member, body: [session, owner] = [] }) => {
      if (member === 'SelectionOwnerChanged') this.clipboardOwners.set(session as string, owner as never);
    });
    // A portal that crashes takes its sessions with it, and says nothing.
    await this.bus.onOwnerLost((name) => this.requiredServices.has(name) && this.close());
  }
}
