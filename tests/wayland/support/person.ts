import type { AccessibilityBus } from '../../../src/platform/linux/atspi/bus.js';
import type { Element } from '../../../src/platform/linux/atspi/element.js';
import { connect, listPrograms } from '../../../src/platform/linux/atspi/registry.js';
import { Bus, sessionSocket, type Target } from '../../../src/platform/linux/dbus.js';
import { GNOME_SHELL } from '../../../src/platform/linux/shell.js';
import { BUTTON_CODES, codeOf } from '../../../src/platform/wayland/evdev.js';
import { ignore } from '../../../src/util/async.js';
import { centerOf, type Rect } from '../../../src/util/geometry.js';
import { until } from '../../support/wait.js';
import type { Session } from './session.js';

const MUTTER = 'org.gnome.Mutter.RemoteDesktop';
const DISPLAYS = 'org.gnome.Mutter.DisplayConfig';
const FAR = 10_000;

/** The innermost match, since a row has the name and role of the switch in it. */
export async function search(
  element: Element,
  wanted: (role: string, name: string) => boolean,
): Promise<Element | undefined> {
  const [role, name, is] = await Promise.all([element.role(), element.name(), element.states()]);
  if (role !== 'application' && !is('visible')) return undefined;
  const found = await Promise.all((await element.children()).map((child) => search(child, wanted)));
  return found.find(Boolean) ?? (wanted(role, name) ? element : undefined);
}

export async function showOverview(bus: Bus, shown: boolean): Promise<void> {
  await until(`the overview to ${shown ? 'open' : 'close'}`, async () => {
    await bus.set(GNOME_SHELL, 'OverviewActive', ['b', shown]);
    return (await bus.get<boolean>(GNOME_SHELL, 'OverviewActive')) === shown;
  });
}

/** The shell starts in its overview, where no window has the focus. */
export async function leaveFirstOverview(bus: Bus): Promise<void> {
  await until('the overview', () => bus.get<boolean>(GNOME_SHELL, 'OverviewActive').catch(ignore));
  await showOverview(bus, false);
}

/** The person at a headless GNOME: a keyboard and mouse that need no consent, and an eye for its dialog. */
export class Person {
  private devices: Target | undefined;

  private constructor(
    readonly bus: Bus,
    private readonly accessibility: AccessibilityBus,
  ) {}

  static async connect({ env }: Session): Promise<Person> {
    const bus = new Bus({ socket: sessionSocket(env) });
    await leaveFirstOverview(bus);
    const person = new Person(bus, await connect(env));
    await person.createDevices();
    return person;
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.send('NotifyKeyboardKeycode', 'ub', codeOf(key), true);
    for (const key of keys.toReversed()) await this.send('NotifyKeyboardKeycode', 'ub', codeOf(key), false);
  }

  async moveMouseBy(dx: number, dy: number): Promise<void> {
    await this.send('NotifyPointerMotionRelative', 'dd', dx, dy);
  }

  async seesDialog(): Promise<boolean> {
    return (await this.inDialog('push-button', 'Share')) !== undefined;
  }

  async answer(answer: 'allow' | 'allow but for the clipboard' | 'view only' | 'refuse'): Promise<void> {
    const button = await until('the dialog', () =>
      this.inDialog('push-button', answer === 'refuse' ? 'Cancel' : 'Share'),
    );
    if (answer.startsWith('allow')) await this.flip('Allow remote interaction', true);
    if (answer === 'allow but for the clipboard') await this.flip('Allow clipboard access', false);
    await button.press();
    await until('the dialog to close', async () => !(await this.seesDialog()));
  }

  /** Clicks the indicator in the top bar, which ends every remote session, and so unplugs the person too. */
  async stopSharing(): Promise<void> {
    const indicator = await until('the indicator', () =>
      this.find('gnome-shell', (_, name) => /Stop Screen Sharing/i.test(name)),
    );
    const { x, y } = centerOf((await indicator.extents('screen')) as Rect);
    await this.moveMouseBy(-FAR, -FAR);
    await this.moveMouseBy(x, y);
    await this.send('NotifyPointerButton', 'ib', BUTTON_CODES.left, true);
    await this.send('NotifyPointerButton', 'ib', BUTTON_CODES.left, false).catch(ignore);
    await until('the sharing to end', () => this.press('ShiftLeft').then(ignore, () => true));
    await this.createDevices();
  }

  async setScale(scale: number): Promise<void> {
    type Monitor = [[connector: string], [mode: string][]];
    const target = { destination: DISPLAYS, path: '/org/gnome/Mutter/DisplayConfig', interface: DISPLAYS };
    const [serial, [monitor]] = await this.bus.call<[number, [Monitor]]>(target, 'GetCurrentState');
    const layout = [[0, 0, scale, 0, true, [[monitor[0][0], monitor[1][0]?.[0], []]]]];
    const TEMPORARY = 1;
    await this.bus.call(target, 'ApplyMonitorsConfig', 'uua(iiduba(ssa{sv}))a{sv}', [serial, TEMPORARY, layout, []]);
  }

  disconnect(): void {
    this.bus.close();
    this.accessibility.close();
  }

  private async createDevices(): Promise<void> {
    const service = { destination: MUTTER, path: '/org/gnome/Mutter/RemoteDesktop', interface: MUTTER };
    const path = await this.bus.call<string>(service, 'CreateSession');
    this.devices = { destination: MUTTER, path, interface: `${MUTTER}.Session` };
    await this.bus.call(this.devices, 'Start');
    // A device comes into being with its first event.
    await this.moveMouseBy(FAR, FAR);
    await this.press('ShiftLeft');
  }

  private async flip(label: string, on: boolean): Promise<void> {
    const toggle = await until('its switch', () => this.inDialog('check-box', label));
    await toggle.press();
    await until('the switch to move', async () => (await toggle.states())('checked') === on);
  }

  private send(member: string, signature: string, ...args: unknown[]): Promise<void> {
    return this.bus.call(this.devices as Target, member, signature, args);
  }

  private inDialog(role: string, label: string): Promise<Element | undefined> {
    const isLabel = new RegExp(label, 'i');
    return this.find('xdg-desktop-portal-gnome', (itsRole, name) => itsRole === role && isLabel.test(name));
  }

  private async find(program: string, wanted: Parameters<typeof search>[1]): Promise<Element | undefined> {
    for (const { root } of await listPrograms(this.accessibility)) {
      if ((await root.name().catch(ignore)) === program) return search(root, wanted).catch(ignore);
    }
    return undefined;
  }
}
