import { isDeepStrictEqual } from 'node:util';
import { ScreenControlError } from '../../protocol/errors.js';
import { arrange, type OutputState, type PlacedOutput } from './layout.js';
import type { Connection, Global, WaylandObject } from './wire/connection.js';

const CURRENT_MODE = 1;

interface WatchedOutput extends OutputState {
  object: WaylandObject;
  /** Higher for a monitor that the compositor announced later. */
  order: number;
}

export type Output = PlacedOutput<WatchedOutput>;

/** The compositor's monitors, kept current by its events. */
export class Outputs {
  private readonly watched = new Map<number, WatchedOutput>();
  private readonly manager: WaylandObject;
  private changes = 0;

  constructor(private readonly connection: Connection) {
    this.manager = connection.bind('zxdg_output_manager_v1');
    for (const global of connection.globals.values()) this.watch(global);
    connection.registry.on('global', (name, type, version) => this.watch({ name, type, version }));
    connection.registry.on('global_remove', (name) => this.watched.delete(name) && this.changes++);
  }

  /** At least one, the primary first. */
  async list(): Promise<Output[]> {
    await this.connection.roundTrip();
    const known = [...this.watched.values()].filter(({ logical, mode }) => logical.width > 0 && mode.width > 0);
    if (known.length > 0) return arrange(known);
    throw new ScreenControlError('SESSION_INACTIVE', 'The desktop has no monitor.', {
      remediation: 'Switch a monitor on, then retry.',
    });
  }

  /** Differs whenever a monitor has been added, removed, moved or scaled, even if it has been put back since. */
  async arrangement(): Promise<number> {
    await this.list();
    return this.changes;
  }

  private watch(global: Global): void {
    if (global.type !== 'wl_output') return;
    const object = this.connection.bind('wl_output', 2, global);
    const nothing = { x: 0, y: 0, width: 0, height: 0 };
    const output: WatchedOutput = {
      object,
      order: global.name,
      logical: nothing,
      mode: nothing,
      transform: 0,
      bufferScale: 1,
    };
    const update = (change: Partial<OutputState>): void => {
      const before = [output.logical, output.mode];
      Object.assign(output, change);
      if (!isDeepStrictEqual(before, [output.logical, output.mode])) this.changes++;
    };
    this.watched.set(global.name, output);
    object.on('geometry', (...args) => update({ transform: args.at(-1) }));
    object.on('mode', (flags, width, height) => flags & CURRENT_MODE && update({ mode: { width, height } }));
    object.on('scale', (bufferScale) => update({ bufferScale }));
    const place = this.manager.create('get_xdg_output', 'zxdg_output_v1', object.id);
    place.on('logical_position', (x, y) => update({ logical: { ...output.logical, x, y } }));
    place.on('logical_size', (width, height) => update({ logical: { ...output.logical, width, height } }));
  }
}
