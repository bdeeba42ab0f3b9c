import { windowNotFound } from '../../../protocol/errors.js';
import type { Counter } from '../../../util/counter.js';
import type { WindowChange, WindowId, WindowInfo } from '../../types.js';
import { cannotCapture, notOffered } from '../errors.js';
import { allowToCatchUp, plainWindow, type WaylandWindows } from '../window-info.js';
import type { Connection, WaylandObject } from '../wire/connection.js';

const STATE = { maximized: 0, minimized: 1, activated: 2 };

interface Toplevel {
  handle: WaylandObject;
  info: WindowInfo;
  active: boolean;
}

/** Windows as taskbars see them on any wlroots compositor: with no place and no process. */
export class ForeignToplevels implements WaylandWindows {
  /** The last to have been active first, which is the nearest to a stacking order that there is. */
  private toplevels: Toplevel[] = [];

  constructor(
    private readonly connection: Connection,
    private readonly seat: WaylandObject,
    /** The compositor reuses its own numbers at once. */
    private readonly numbers: Counter,
  ) {
    connection.bind('zwlr_foreign_toplevel_manager_v1', 3).on('toplevel', (id: number) => this.watch(id));
  }

  async list(): Promise<WindowInfo[]> {
    return (await this.current()).map(({ info }) => ({ ...info })).filter(({ title }) => title);
  }

  async listsAll(): Promise<boolean> {
    return true;
  }

  async outlines(): Promise<undefined> {
    return undefined;
  }

  async get(id: WindowId): Promise<WindowInfo | undefined> {
    const found = (await this.current()).find(({ info }) => info.id === id);
    return found && { ...found.info };
  }

  async focused(): Promise<WindowId | null> {
    return (await this.current()).find(({ active }) => active)?.info.id ?? null;
  }

  async children(id: WindowId): Promise<[]> {
    await this.require(id);
    return [];
  }

  async focus(id: WindowId): Promise<void> {
    const { handle, info } = await this.require(id);
    if (info.minimized) handle.send('unset_minimized');
    handle.send('activate', this.seat.id);
  }

  async close(id: WindowId): Promise<void> {
    (await this.require(id)).handle.send('close');
  }

  async change(id: WindowId, change: WindowChange): Promise<void> {
    const { handle, info } = await this.require(id);
    if (change === 'maximize') handle.send('set_maximized');
    else if (change === 'minimize') handle.send('set_minimized');
    else if (change === 'restore') handle.send(info.minimized ? 'unset_minimized' : 'unset_maximized');
    else throw notOffered('keep a window on top', "Use the compositor's own window menu or rules.");
  }

  async move(id: WindowId): Promise<void> {
    await this.require(id);
    throw notOffered('move or resize a window', 'Drag its title bar or its edge with the mouse.');
  }

  async capture(id: WindowId): Promise<never> {
    await this.require(id);
    throw cannotCapture('this compositor does not tell where windows are');
  }

  async isFrozen(): Promise<boolean> {
    return false;
  }

  catchUp(_id: WindowId, signal: AbortSignal): Promise<void> {
    return allowToCatchUp(undefined, signal);
  }

  private async current(): Promise<Toplevel[]> {
    await this.connection.roundTrip();
    return this.toplevels;
  }

  private async require(id: WindowId): Promise<Toplevel> {
    const found = (await this.current()).find(({ info }) => info.id === id);
    if (!found) throw windowNotFound(id);
    return found;
  }

  private watch(objectId: number): void {
    const handle = this.connection.adopt('zwlr_foreign_toplevel_handle_v1', objectId);
    const toplevel = { handle, info: plainWindow(this.numbers.next()), active: false };
    const update = (change: Partial<WindowInfo>): void => void Object.assign(toplevel.info, change);
    const others = (): Toplevel[] => this.toplevels.filter((other) => other !== toplevel);
    this.toplevels.unshift(toplevel);
    handle.on('title', (title) => update({ title }));
    handle.on('app_id', (className) => update({ className }));
    handle.on('parent', (id) => update({ owner: others().find((other) => other.handle.id === id)?.info.id ?? null }));
    handle.on('state', (states: number[]) => {
      update({ maximized: states.includes(STATE.maximized), minimized: states.includes(STATE.minimized) });
      toplevel.active = states.includes(STATE.activated);
      if (toplevel.active) this.toplevels = [toplevel, ...others()];
    });
    handle.on('closed', () => {
      this.toplevels = others();
      handle.destroy();
    });
  }
}
