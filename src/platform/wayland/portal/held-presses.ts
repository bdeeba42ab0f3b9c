import { ScreenControlError } from '../../../protocol/errors.js';
import { CallsOnExit } from './calls-on-exit.js';
import { notification, type RemoteSession } from './session.js';

/** A key or a button, as the portal names it. */
export interface Press {
  event: 'KeyboardKeycode' | 'KeyboardKeysym' | 'PointerButton';
  code: number;
}

const idOf = ({ event, code }: Press): string => `${event} ${code}`;

/**
 * Releases held keys and buttons when a session ends on KDE. Other desktops do that themselves. Plasma 5 never does, and
 * Plasma 6 only when no other program has remote control, and then without telling the window about a button.
 */
export class HeldPresses {
  private readonly down = new Map<string, Press>();
  private callsOnExit: CallsOnExit | undefined;
  private latest: RemoteSession | undefined;

  /** Lifts what the last session left down. */
  async begin(session: RemoteSession): Promise<void> {
    if (!session.plasma) return;
    this.latest = session;
    await this.liftAll(session);
    const callsOnExit = new CallsOnExit(session.portal.socket.fd);
    this.callsOnExit = callsOnExit;
    session.onEnd(() => {
      this.callsOnExit = undefined;
      callsOnExit.close();
    });
  }

  async liftAll(session: RemoteSession): Promise<void> {
    for (const press of this.down.values()) await this.send(session, press, false);
  }

  async send(session: RemoteSession, press: Press, down: boolean): Promise<void> {
    if (down && session.plasma) {
      this.down.set(idOf(press), press);
      this.record(session);
    }
    await session.notify(press.event, 'iu', press.code, Number(down));
    if (!down && this.down.delete(idOf(press))) this.record(session);
  }

  /** For a release that there is no session to send. */
  async requireUp(press: Press): Promise<void> {
    if (!this.down.has(idOf(press))) return;
    if (press.event !== 'PointerButton' && (await this.desktopLiftedKeys())) return void this.down.delete(idOf(press));
    throw new ScreenControlError(
      'PERMISSION_REQUIRED',
      'The sharing has ended, and a key or button may still be down.',
      {
        remediation: 'Tell the person at the desk. It comes up when they next allow the sharing.',
        forPerson: 'It comes up when the sharing is next allowed at that computer.',
      },
    );
  }

  /** The portal does not tell which sessions have remote control, so any may. */
  private async desktopLiftedKeys(): Promise<boolean> {
    return this.latest?.plasma === 6 && !(await this.latest.portal.hasSessions().catch(() => true));
  }

  private record({ handle }: RemoteSession): void {
    const presses = [...this.down.values()].reverse();
    this.callsOnExit?.set(presses.map(({ event, code }) => notification(handle, event, 'iu', [code, 0])));
  }
}
