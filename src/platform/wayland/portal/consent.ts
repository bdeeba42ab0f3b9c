import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, ScreenControlError } from '../../../protocol/errors.js';
import { ignore, sleep, withDeadline } from '../../../util/async.js';
import { readIfExists, writeAtomically } from '../../../util/files.js';
import { Reconnecting } from '../../linux/dbus.js';
import { shellIsLocked } from '../../linux/shell.js';
import type { BackendContext } from '../../types.js';
import { screenLocked } from '../errors.js';
import { isKde } from '../kde/services.js';
import { HeldPresses, type Press } from './held-presses.js';
import { Portal } from './portal.js';
import { REMEMBERS_FROM, RemoteSession } from './session.js';

/** How long one request waits for the person. The dialog stays up, and the next request waits for it again. */
const ANSWER_MS = 20_000;
/** After a no, a client that polls must not bring the dialog straight back. */
const QUIET_MS = 30_000;
/** For the dialog to leave the screen and hand the focus back. */
const DIALOG_CLOSING_MS = 400;

const NO_PORTAL = 'This compositor offers neither the wlroots protocols nor the RemoteDesktop portal.';
const INSTALL =
  "Install pipewire, xdg-desktop-portal and your desktop's part of it (xdg-desktop-portal-gnome or -kde).";
const ALLOW = 'choose the monitors, allow remote interaction and the clipboard where it offers them, and press Share';
const ALLOW_ON_KDE = 'press Share';
const NOT_STARTED =
  'The sharing did not start: its dialog was closed, or the desktop could not cast its screen, which needs PipeWire and OpenGL.';
const VIEW_ONLY = 'The person at the desk shared the screen, but not the keyboard and mouse.';
const SHARE_AGAIN = `stop the sharing from the top bar, and the next time ${ALLOW}.`;

/** For what only the person at that computer can do. */
function personMust(step: string, message: string): ScreenControlError {
  return new ScreenControlError('PERMISSION_REQUIRED', message, {
    remediation: `Ask the person at the desk to ${step}`,
    forPerson: `At that computer, ${step}`,
  });
}

function permissionRequired(message: string, remediation: string): ScreenControlError {
  return new ScreenControlError('PERMISSION_REQUIRED', message, { remediation });
}

interface ConsentStatus {
  /** Why the screen, or the keyboard and mouse, cannot be used now. */
  noScreen?: string;
  noInput?: string;
  /** What to expect, where they can. */
  note?: string;
}

/** Asks the person at the desk for the screen, keyboard and mouse when first needed, and abides by the answer. */
export class Consent {
  private readonly portal: Reconnecting<Portal>;
  private readonly tokenPath: string;
  private readonly presses = new HeldPresses();
  private granted: RemoteSession | undefined;
  private asking: Promise<RemoteSession> | undefined;
  private denial: { error: ScreenControlError; until: number } | undefined;

  /** The monitors' places when the session began. */
  private arrangedAs: number | undefined;

  /**
   * A session is good for one `arrangement` of the monitors. After a change, KDE goes on counting from where they were,
   * and newer GNOME drops their pictures and the pointer's moves, though not its clicks, and tells of neither.
   */
  constructor(
    private readonly context: BackendContext,
    private readonly arrangement: () => Promise<number> = async () => 0,
  ) {
    this.portal = new Reconnecting(() => Portal.open(context.env));
    this.tokenPath = join(context.dataDir, 'portal-consent');
  }

  get current(): RemoteSession | undefined {
    return this.granted?.live ? this.granted : undefined;
  }

  /** The live session, unless the monitors that it shared have changed. Never asks. */
  async stillValid(): Promise<RemoteSession | undefined> {
    await this.endIfRearranged();
    return this.current;
  }

  /** The live session, asking for one if need be. */
  async obtain(): Promise<RemoteSession> {
    const valid = await this.stillValid();
    if (valid) return valid;
    if (this.denied) throw this.denied;
    this.asking ??= this.ask().finally(() => {
      this.asking = undefined;
    });
    return withDeadline(this.asking, ANSWER_MS, () =>
      personMust(
        `${isKde(this.context.env) ? ALLOW_ON_KDE : ALLOW}, then retry.`,
        'The desktop is asking for consent to remote control, and has had no answer yet.',
      ),
    );
  }

  async checkInput(): Promise<void> {
    await this.obtain();
    await this.checkUnlocked();
    this.forInput();
  }

  /** Never asks: an event that waited for a dialog would arrive long after it was meant to. */
  forInput(): RemoteSession {
    const session = this.current;
    if (!session) throw this.denied ?? permissionRequired('The desktop has ended the sharing.', 'Retry, to ask again.');
    if (!session.allowsInput) throw personMust(SHARE_AGAIN, VIEW_ONLY);
    return session;
  }

  async press(press: Press, down: boolean): Promise<void> {
    if (down || this.current?.allowsInput) await this.presses.send(this.forInput(), press, down);
    else await this.presses.requireUp(press);
  }

  /** Shows no dialog. */
  async status(): Promise<ConsentStatus> {
    const version = await this.portal.get().then((portal) => portal.version('RemoteDesktop'), ignore);
    const obstacle = version
      ? this.denied && `${this.denied.message} ${this.denied.forPerson}`
      : `${NO_PORTAL} ${INSTALL}`;
    if (obstacle) return { noScreen: obstacle, noInput: obstacle };
    if (this.current)
      return this.current.allowsInput ? {} : { noInput: `${VIEW_ONLY} At that computer, ${SHARE_AGAIN}` };
    const when = (version ?? 0) < REMEMBERS_FROM ? 'at the first use after each start' : 'at the first use';
    if (isKde(this.context.env)) return { note: `The desktop may ask for consent ${when}: ${ALLOW_ON_KDE}.` };
    return { note: `The desktop asks for consent ${when}: ${ALLOW}.` };
  }

  /** Leaving the bus ends the session and takes down its dialog. */
  async close(): Promise<void> {
    this.granted?.end();
    await this.portal.close();
  }

  private get denied(): ScreenControlError | undefined {
    return this.denial && performance.now() < this.denial.until ? this.denial.error : undefined;
  }

  private deny(message: string): ScreenControlError {
    const again = `The desktop can be asked again ${QUIET_MS / 1000} s after that, by any request.`;
    const error = permissionRequired(message, `Stop and tell them. ${again}`).with({ forPerson: again });
    this.denial = { error, until: performance.now() + QUIET_MS };
    return error;
  }

  private async ask(): Promise<RemoteSession> {
    const portal = await this.portal.get().catch(ignore);
    if (!portal || !(await portal.version('RemoteDesktop'))) {
      throw new ScreenControlError('UNSUPPORTED_DISPLAY_SERVER', NO_PORTAL, { remediation: INSTALL });
    }
    await this.checkUnlocked();
    const token = await readIfExists(this.tokenPath);
    const session = await RemoteSession.ask(portal, token, isKde(this.context.env)).catch(async (error) => {
      // A damaged token is an error to the portal, and would be so every time.
      await this.remember(undefined);
      throw new ScreenControlError('BACKEND_UNAVAILABLE', `The desktop's portal failed: ${messageOf(error)}.`, {
        remediation: 'Retry. If it fails again, log out and in.',
      });
    });
    if (session === 'refused') throw this.deny('The person at the desk refused remote control.');
    if (session === 'ended') throw this.deny(NOT_STARTED);
    portal.onClosed(session.handle, () => this.withdrawn(session));
    await this.remember(session.grant.restore_token);
    await sleep(DIALOG_CLOSING_MS);
    this.arrangedAs = await this.arrangement().catch(ignore);
    if (session.live) await this.presses.begin(session);
    this.granted = session;
    return session;
  }

  private async endIfRearranged(): Promise<void> {
    const session = this.current;
    if (!session || (await this.arrangement()) === this.arrangedAs || !session.live) return;
    await this.presses.liftAll(session);
    session.end();
    await session.portal.endSession(session.handle);
  }

  private async withdrawn(session: RemoteSession): Promise<void> {
    session.end();
    this.deny('The person at the desk stopped the sharing, or changed the monitors.');
    // GNOME also ends every session as the screen locks. Otherwise the saved token would restart what the person stopped.
    if (await this.isLocked()) this.denial = undefined;
    else await this.remember(undefined);
  }

  /** A token is good once, and each session brings the next. */
  private async remember(token: string | undefined): Promise<void> {
    const saving = token ? writeAtomically(this.tokenPath, token) : rm(this.tokenPath, { force: true });
    await saving.catch((error) => this.context.log.warn({ reason: messageOf(error) }, 'The consent was not saved.'));
  }

  private async isLocked(): Promise<boolean> {
    const bus = this.portal.current?.bus;
    return bus !== undefined && shellIsLocked(bus);
  }

  private async checkUnlocked(): Promise<void> {
    if (await this.isLocked()) throw screenLocked();
  }
}
