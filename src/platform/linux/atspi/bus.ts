import { ignore } from '../../../util/async.js';
import { Caller, socketOf, type Target } from '../dbus.js';
import { PastQuestions } from './asked-ahead.js';
import { Element } from './element.js';
import { Connection } from './wire/connection.js';

/**
 * A new connection to the program's own socket. Undefined if it offers none, or if that is out of reach, as it is for a
 * sandboxed program, whose path may even name another's socket here.
 */
export async function connectDirectly(root: Element): Promise<Connection | undefined> {
  const address = await root.directAddress();
  if (!address) return undefined;
  const direct = new Connection(socketOf(address), 'peer');
  if ((await new Element(direct, root.reference).related('Accessible', 'GetApplication', []))?.id === root.id) {
    return direct;
  }
  direct.close();
  return undefined;
}

/** The accessibility bus, and the shortcuts past it to single programs. */
export class AccessibilityBus extends Caller {
  readonly pastQuestions = new PastQuestions(this);
  private readonly bus: Connection;
  /** By the program's name on the bus, which is never used again. */
  private readonly shortcuts = new Map<string, Connection>();

  constructor(address: string) {
    super();
    this.bus = new Connection(socketOf(address), 'bus');
  }

  get closed(): boolean {
    return this.bus.closed;
  }

  call<T = void>(target: Target, member: string, signature?: string, body?: unknown[]): Promise<T> {
    const shortcut = this.shortcuts.get(target.destination);
    return (shortcut && !shortcut.closed ? shortcut : this.bus).call(target, member, signature, body);
  }

  /** From now on, calls to this program go straight to it if they can. */
  async bypassFor(root: Element): Promise<void> {
    const direct = await connectDirectly(root).catch(ignore);
    for (const [name, { closed }] of this.shortcuts) if (closed) this.shortcuts.delete(name);
    if (this.closed || this.shortcuts.has(root.reference[0])) direct?.close();
    else if (direct) this.shortcuts.set(root.reference[0], direct);
  }

  close(): void {
    for (const connection of [this.bus, ...this.shortcuts.values()]) connection.close();
  }
}
