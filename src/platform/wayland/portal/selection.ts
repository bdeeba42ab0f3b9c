import { messageOf, ScreenControlError } from '../../../protocol/errors.js';
import { ignore, poll } from '../../../util/async.js';
import type { Bus, Target } from '../../linux/dbus.js';
import { SECRET_HINT, SECRET_HINT_VALUE } from '../../linux/secret-hint.js';
import { noteFetch, type Offer, type Selection } from '../clipboard.js';
import { readPipe, writePipe } from '../pipes.js';
import type { Consent } from './consent.js';
import { mutterSession } from './mutter.js';
import { portal } from './portal.js';
import type { RemoteSession } from './session.js';

const OWNERSHIP_MS = 5000;
const TEXT = 'text/plain;charset=utf-8';

/** The clipboard portal and GNOME's own interface differ only in these ways. */
interface ClipboardApi {
  target: Target;
  /** The portal names the session first in every call and signal. */
  session: string[];
  types: string;
  isOurs: string;
}

/** The clipboard within one session. */
class SessionSelection implements Selection {
  /** Undefined until the desktop has told of an owner. */
  private types: string[] | undefined;
  private wasSecret = false;
  private offered: Offer | undefined;
  private ours: Offer | undefined;

  constructor(
    private readonly bus: Bus,
    private readonly api: ClipboardApi,
  ) {}

  listen(): Promise<void> {
    const { target, session } = this.api;
    return this.bus.subscribe(target, ({ member, path, body = [] }) => {
      if (path !== target.path || session.some((handle) => handle !== body[0])) return;
      const [first, second] = body.slice(session.length);
      if (member === 'SelectionOwnerChanged') this.ownerChanged(first as Record<string, unknown>);
      if (member === 'SelectionTransfer') this.give(first as string, second as number).catch(ignore);
    });
  }

  async current(): Promise<Offer | string[]> {
    // Signals that were sent before the answer arrive before it.
    await this.bus.call({ ...this.api.target, interface: 'org.freedesktop.DBus.Peer' }, 'Ping');
    return this.ours ?? this.types ?? this.typesFromBeforeSession();
  }

  async receive(type: string, signal?: AbortSignal): Promise<Buffer> {
    return readPipe(await this.bus.callForFd(...this.message('SelectionRead', 's', type)), signal);
  }

  async offer(offer: Offer): Promise<void> {
    const types = [...offer.contents.keys()];
    this.offered = offer;
    const options = types.length > 0 ? [[this.api.types, ['as', types]]] : [];
    await this.bus.call(...this.message('SetSelection', 'a{sv}', options));
    if (types.length > 0 && !(await poll(() => this.ours === offer, { timeoutMs: OWNERSHIP_MS }))) {
      throw new Error('the desktop did not take the new contents');
    }
  }

  ownerChanged(options: Record<string, unknown>): void {
    // GNOME wraps the list in a struct.
    this.types = [options[this.api.types] ?? []].flat(2) as string[];
    this.ours = options[this.api.isOurs] ? this.offered : undefined;
    // Once a secret's owner lets go of it, GNOME's own manager offers the text again, in one type and unmarked.
    if (this.wasSecret && this.types.length === 1) this.types.push(SECRET_HINT);
    if (this.types.length > 0) this.wasSecret = !this.ours && this.types.includes(SECRET_HINT);
  }

  private message(member: string, signature: string, ...args: unknown[]): [Target, string, string, unknown[]] {
    const { target, session } = this.api;
    return [target, member, 'o'.repeat(session.length) + signature, [...session, ...args]];
  }

  /** The portal promises to tell only of changes, so text from before the session is found by asking for it. */
  private async typesFromBeforeSession(): Promise<string[]> {
    if (!(await this.receive(TEXT).catch(ignore))?.length) return [];
    return (await this.receive(SECRET_HINT).catch(ignore))?.equals(SECRET_HINT_VALUE) ? [TEXT, SECRET_HINT] : [TEXT];
  }

  private async give(type: string, serial: number): Promise<void> {
    const offer = this.offered;
    const contents = offer?.contents.get(type);
    if (contents) await writePipe(await this.bus.callForFd(...this.message('SelectionWrite', 'u', serial)), contents);
    await this.bus.call(...this.message('SelectionWriteDone', 'ub', serial, contents !== undefined));
    if (offer && contents) noteFetch(offer, type);
  }
}

async function open(session: RemoteSession): Promise<Selection> {
  const { bus } = session.portal;
  const isShared = session.grant.clipboard_enabled;
  const wasRefused = !isShared && (await session.portal.version('Clipboard'));
  // Mutter comes first, as GNOME's portal crashes when a read fails, which that of an empty clipboard does.
  const mutter = wasRefused ? undefined : await mutterSession(session);
  if (!mutter && !isShared) {
    throw new ScreenControlError('PERMISSION_REQUIRED', 'The desktop has not shared its clipboard.', {
      remediation: 'Ask the person at the desk to stop the sharing, and the next time to allow clipboard access.',
      forPerson: 'At that computer, stop the sharing, and allow clipboard access the next time.',
    });
  }
  const selection = new SessionSelection(
    bus,
    mutter
      ? { target: mutter, session: [], types: 'mime-types', isOurs: 'session-is-owner' }
      : { target: portal('Clipboard'), session: [session.handle], types: 'mime_types', isOurs: 'session_is_owner' },
  );
  await selection.listen();
  const owner = session.portal.clipboardOwners.get(session.handle);
  if (owner) selection.ownerChanged(owner);
  if (mutter) await bus.call(mutter, 'EnableClipboard', 'a{sv}', [[]]);
  return selection;
}

/** The clipboard of a desktop that shares it only along with the keyboard and mouse. */
export class PortalSelection implements Selection {
  readonly alwaysFetched = true;
  private readonly opened = new WeakMap<RemoteSession, Promise<Selection>>();

  constructor(private readonly consent: Consent) {}

  current(): Promise<Offer | string[]> {
    return this.use((selection) => selection.current());
  }

  receive(type: string, signal: AbortSignal): Promise<Buffer> {
    return this.use((selection) => selection.receive(type, signal));
  }

  offer(offer: Offer): Promise<void> {
    return this.use((selection) => selection.offer(offer));
  }

  private async use<T>(work: (selection: Selection) => Promise<T>): Promise<T> {
    await this.consent.checkInput();
    const session = this.consent.forInput();
    const opening = this.opened.get(session) ?? open(session);
    this.opened.set(session, opening);
    return opening.then(work).catch((error) => {
      if (error instanceof ScreenControlError) throw error;
      throw new ScreenControlError('OPERATION_FAILED', `The clipboard failed: ${messageOf(error)}.`, {
        remediation: 'Retry.',
      });
    });
  }
}
