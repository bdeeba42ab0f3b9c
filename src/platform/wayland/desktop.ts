import { messageOf } from '../../protocol/errors.js';
import { ignore, sleep } from '../../util/async.js';
import { Counter } from '../../util/counter.js';
import type { Atspi } from '../linux/atspi/index.js';
import { ClipboardKeeper } from '../linux/clipboard-keeper.js';
import { Reconnecting } from '../linux/dbus.js';
import type { BackendContext, Clipboard, Pointer, Screen, Typist, WindowId } from '../types.js';
import { AccessibleWindows } from './accessible/windows.js';
import { type Selection, WaylandClipboard } from './clipboard.js';
import { connect } from './connect.js';
import { screenLocked } from './errors.js';
import { EdgeBarrier } from './kde/edge-barrier.js';
import { KWinScript } from './kde/script.js';
import { isKde } from './kde/services.js';
import { KWinWindows } from './kde/windows.js';
import { Outputs } from './outputs.js';
import { Consent } from './portal/consent.js';
import { PortalKeyboard } from './portal/keyboard.js';
import { PortalPointer } from './portal/pointer.js';
import { PortalScreen } from './portal/screen.js';
import { PortalSelection } from './portal/selection.js';
import { type KeyboardDevice, stoppingIfFrozen } from './typing.js';
import type { WaylandWindows } from './window-info.js';
import type { Connection, WaylandObject } from './wire/connection.js';
import { mayBeChromium } from './wlroots/chromium.js';
import { DATA_CONTROL_MANAGERS, DataControl, type SelectionKind } from './wlroots/data-control.js';
import { VirtualKeyboard } from './wlroots/keyboard.js';
import { lockerIsRunning } from './wlroots/lock.js';
import { VirtualPointer } from './wlroots/pointer.js';
import { Screencopy } from './wlroots/screencopy.js';
import { SwayIpc } from './wlroots/sway-ipc.js';
import { SwayWindows } from './wlroots/sway-windows.js';
import { ForeignToplevels } from './wlroots/toplevels.js';

const POINTER_AND_KEYBOARD = 3;
/** For programs to start listening to a seat that had no keyboard or mouse until ours came. */
const NEW_DEVICES_MS = 300;

/** By which way each part of a desktop is reached. */
export interface Routes {
  screen: 'wlroots' | 'portal';
  input: 'wlroots' | 'portal';
  clipboard: 'wlroots' | 'portal';
  windows: 'sway' | 'wlroots' | 'kwin' | 'accessibility';
}

function routesOf(connection: Connection, env: NodeJS.ProcessEnv, runsScript: boolean): Routes {
  const find = connection.find.bind(connection);
  const virtualInput = find('zwlr_virtual_pointer_manager_v1') && find('zwp_virtual_keyboard_manager_v1');
  const toplevels = find('zwlr_foreign_toplevel_manager_v1');
  return {
    screen: find('zwlr_screencopy_manager_v1') ? 'wlroots' : 'portal',
    input: virtualInput ? 'wlroots' : 'portal',
    clipboard: DATA_CONTROL_MANAGERS.some((manager) => find(manager)) ? 'wlroots' : 'portal',
    windows: toplevels ? (env.SWAYSOCK ? 'sway' : 'wlroots') : runsScript ? 'kwin' : 'accessibility',
  };
}

/** The devices of one run of a compositor, each by the best way that it offers. */
export class Desktop {
  readonly routes: Routes;
  readonly outputs: Outputs;
  readonly consent: Consent;
  readonly screen: Screen;
  readonly pointer: Pointer;
  readonly keyboard: KeyboardDevice;
  readonly windows: WaylandWindows;
  readonly clipboard: Clipboard;
  private readonly keeper: ClipboardKeeper<SelectionKind, Map<string, Buffer>>;

  private constructor(
    private readonly connection: Connection,
    private readonly seat: WaylandObject,
    private readonly context: BackendContext,
    private readonly script: Reconnecting<KWinScript>,
    atspi: Atspi,
  ) {
    const routes = routesOf(connection, context.env, script.current !== undefined);
    const outputs = new Outputs(connection);
    const consent = new Consent(context, () => outputs.arrangement());
    this.routes = routes;
    this.outputs = outputs;
    this.consent = consent;
    this.screen =
      routes.screen === 'wlroots' ? new Screencopy(connection, outputs) : new PortalScreen(consent, outputs);
    if (routes.input === 'wlroots') {
      this.pointer = new VirtualPointer(connection, seat, outputs);
      this.keyboard = new VirtualKeyboard(connection, seat, {
        dropsEmoji: (target) => this.dropsEmoji(target),
        mayBeX11: (target) => this.mayBeX11(target),
      });
    } else {
      const place = routes.windows === 'kwin' ? async () => (await script.get()).pointer() : undefined;
      this.pointer = new PortalPointer(consent, outputs, new EdgeBarrier(place));
      this.keyboard = new PortalKeyboard(consent, connection, isKde(context.env));
    }
    this.windows = this.createWindows(context.env, atspi);
    this.keeper = new ClipboardKeeper(new URL('wlroots/keeper-main.js', import.meta.url), context.env);
    const selection = this.keptSelection('selection') ?? new PortalSelection(consent);
    this.clipboard = new WaylandClipboard(selection, this.windows, this.keptSelection('primary_selection'));
  }

  static async open(context: BackendContext, atspi: Atspi): Promise<Desktop> {
    const connection = await connect(context.env);
    const script = new Reconnecting(() => KWinScript.open(context));
    try {
      const seat = connection.bind('wl_seat');
      const devices = await connection.expect<number>((answer) => seat.once('capabilities', answer));
      if (isKde(context.env)) {
        await script
          .get()
          .catch((error) =>
            context.log.warn({ reason: messageOf(error) }, 'Windows are listed through accessibility.'),
          );
      }
      const desktop = new Desktop(connection, seat, context, script, atspi);
      connection.onClose(() => desktop.release());
      await connection.roundTrip();
      const wasBare = (devices & POINTER_AND_KEYBOARD) !== POINTER_AND_KEYBOARD;
      if (wasBare && desktop.routes.input === 'wlroots') await sleep(NEW_DEVICES_MS);
      return desktop;
    } catch (error) {
      connection.close();
      await script.close();
      throw error;
    }
  }

  get closed(): boolean {
    return this.connection.closed;
  }

  async checkInput(): Promise<void> {
    if (this.routes.input === 'portal') return this.consent.checkInput();
    // A lock screen takes the focus from every window, which is quicker to ask about.
    const nothingFocused = (await this.windows.focused().catch(() => null)) === null;
    if (nothingFocused && (await lockerIsRunning(this.context.env))) throw screenLocked();
  }

  async startTyping(text: string, target: WindowId | null, signal: AbortSignal): Promise<Typist> {
    const typist = await this.keyboard.startTyping(text, target, signal);
    return target === null ? typist : stoppingIfFrozen(typist, () => this.windows.isFrozen(target));
  }

  async close(): Promise<void> {
    await this.connection.roundTrip().catch(ignore);
    this.connection.close();
    await this.release();
  }

  private async release(): Promise<void> {
    await Promise.all([this.consent.close(), this.script.close(), this.keeper.close()]);
    if (this.screen instanceof Screencopy) await this.screen.close();
  }

  private keptSelection(kind: SelectionKind): Selection | undefined {
    const keep = (contents?: Map<string, Buffer>): Promise<void> => this.keeper.keep(kind, contents);
    const selection = DataControl.open(this.connection, this.seat, kind, () => void keep());
    return selection && Object.assign(selection, { keep });
  }

  private createWindows(env: NodeJS.ProcessEnv, atspi: Atspi): WaylandWindows {
    const { outputs, screen, keyboard, routes } = this;
    if (routes.windows === 'sway') return new SwayWindows(new SwayIpc(env.SWAYSOCK as string), outputs, screen);
    const numbers = new Counter(this.context.dataDir, 'windows');
    if (routes.windows === 'wlroots') return new ForeignToplevels(this.connection, this.seat, numbers);
    const checkInput = (): Promise<void> => this.checkInput();
    if (routes.windows === 'kwin')
      return new KWinWindows({ script: this.script, outputs, screen, numbers, checkInput });
    return new AccessibleWindows({ atspi, outputs, screen, numbers, keyboard, checkInput });
  }

  private async mayBeX11(target: WindowId | null): Promise<boolean> {
    const id = target ?? (await this.windows.focused());
    return id === null || !(await this.windows.isNative?.(id));
  }

  private async dropsEmoji(target: WindowId | null): Promise<boolean> {
    const id = target ?? (await this.windows.focused());
    return mayBeChromium(id === null ? undefined : (await this.windows.get(id))?.pid);
  }
}
