import { messageOf, ScreenControlError } from '../../../protocol/errors.js';
import { ignore } from '../../../util/async.js';
import { type Plasma, plasmaVersion } from '../kde/services.js';
import { newToken, type Options, type Portal, portal } from './portal.js';

const DEVICES = { keyboard: 1, pointer: 2 };
const MONITORS = 1;
const UNTIL_REVOKED = 2;
/** The first version of the RemoteDesktop portal that can remember a consent. */
export const REMEMBERS_FROM = 2;

export interface Stream {
  /** Its number in PipeWire. */
  node: number;
  /** In the compositor's units. */
  position?: [number, number];
  size?: [number, number];
}

interface Grant {
  devices?: number;
  streams?: [number, Omit<Stream, 'node'>][];
  clipboard_enabled?: boolean;
  restore_token?: string;
}

/** The call that sends one input event. */
export function notification(session: string, event: string, signature: string, args: unknown[]) {
  return {
    ...portal('RemoteDesktop'),
    member: `Notify${event}`,
    signature: `oa{sv}${signature}`,
    body: [session, [], ...args],
  };
}

/** What the person has shared with us, for as long as they let it last. */
export class RemoteSession {
  readonly streams: Stream[];
  private ended = false;
  private readonly cleanUps: (() => void)[] = [];

  private constructor(
    readonly portal: Portal,
    readonly handle: string,
    readonly grant: Grant,
    readonly plasma: Plasma | undefined,
  ) {
    this.streams = (grant.streams ?? []).map(([node, place]) => ({ ...place, node }));
    portal.bus.onClose(() => this.end());
  }

  /** Shows the desktop's dialog, unless `restoreToken` stands for an earlier yes. `refused` is the person's no, and `ended` any other end. */
  static async ask(
    connection: Portal,
    restoreToken: string | undefined,
    onKde: boolean,
  ): Promise<RemoteSession | 'refused' | 'ended'> {
    const remote = portal('RemoteDesktop');
    const remembered: Options =
      ((await connection.version('RemoteDesktop')) ?? 0) < REMEMBERS_FROM
        ? {}
        : {
            persist_mode: ['u', UNTIL_REVOKED],
            ...(restoreToken && { restore_token: ['s', restoreToken] }),
          };
    const created = await connection.request<{ session_handle: string }>(remote, 'CreateSession', '', [], {
      session_handle_token: newToken(),
    });
    const handle = created.results.session_handle;
    if (created.code !== 0) throw new Error('it would not open a session');
    try {
      await connection.closeIfBackendExits();
      const types = DEVICES.keyboard | DEVICES.pointer;
      await connection.request(remote, 'SelectDevices', 'o', [handle], { types: ['u', types], ...remembered });
      const sources: Options = { types: ['u', MONITORS], multiple: ['b', true] };
      await connection.request(portal('ScreenCast'), 'SelectSources', 'o', [handle], sources);
      // Not every desktop's portal has a clipboard for its sessions. The answer to Start tells.
      await connection.bus.call(portal('Clipboard'), 'RequestClipboard', 'oa{sv}', [handle, []]).catch(ignore);
      const { code, results } = await connection.request<Grant>(remote, 'Start', 'os', [handle, ''], {});
      if (code === 0)
        return new RemoteSession(connection, handle, results, onKde ? await plasmaVersion(connection.bus) : undefined);
      if (connection.closed) throw new Error('it ended before the person had answered');
      await connection.endSession(handle);
      return code === 1 ? 'refused' : 'ended';
    } catch (error) {
      await connection.endSession(handle);
      throw error;
    }
  }

  get live(): boolean {
    return !this.ended;
  }

  get allowsInput(): boolean {
    const both = DEVICES.keyboard | DEVICES.pointer;
    return ((this.grant.devices ?? 0) & both) === both;
  }

  /** Sends one input event. */
  async notify(event: string, signature: string, ...args: unknown[]): Promise<void> {
    try {
      const call = notification(this.handle, event, signature, args);
      await this.portal.bus.call(call, call.member, call.signature, call.body);
      // The portal answers before it has passed the event on, and an order to KWin's script could overtake it.
      if (this.plasma) await plasmaVersion(this.portal.bus);
    } catch (error) {
      throw new ScreenControlError('INPUT_FAILED', `The desktop's portal refused the input: ${messageOf(error)}.`, {
        remediation: 'Check that the screen is still being shared, then retry.',
      });
    }
  }

  onEnd(cleanUp: () => void): void {
    if (this.ended) cleanUp();
    else this.cleanUps.push(cleanUp);
  }

  end(): void {
    this.ended = true;
    for (const cleanUp of this.cleanUps.splice(0)) cleanUp();
  }
}
