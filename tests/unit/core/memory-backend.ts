/** A desktop in memory, for unit tests only. It records what it is sent, and a test may change any of its state. */
import { isCharacter } from '../../../src/platform/keys.js';
import type {
  Backend,
  Monitor,
  PersonListener,
  Pixels,
  SelectionName,
  WindowInfo,
} from '../../../src/platform/types.js';
import { unavailableBackend } from '../../../src/platform/unavailable.js';
import { clipboardConcealed, windowNotFound } from '../../../src/protocol/errors.js';
import type { Point, Rect } from '../../../src/util/geometry.js';

export function memoryWindow(id: number, changes: Partial<WindowInfo> = {}): WindowInfo {
  const rect = { x: 100, y: 100, width: 400, height: 300 };
  const flags = { minimized: false, maximized: false, topmost: false };
  const names = { title: `Window ${id}`, className: 'Memory' };
  return { id, root: id, owner: null, pid: 1000 + id, rect, client: rect, desktop: 1, ...names, ...flags, ...changes };
}

export class MemoryDesktop {
  monitors: Monitor[] = [{ rect: { x: 0, y: 0, width: 800, height: 600 }, primary: true, scale: 1 }];
  windows = [memoryWindow(1), memoryWindow(2)];
  focused: number | null = 1;
  pointer: Point | Error = { x: 400, y: 300 };
  confined: Rect | null = null;
  capsLock = false;
  clipboard = 'before';
  /** The selections that hold a password. */
  concealed: SelectionName[] = [];
  takesPastes = true;
  /** The colour at a desktop point, as 0xRRGGBB. */
  paint = (_x: number, _y: number) => 0x336699;
  /** Runs after each event, as a program that reacts to it would. */
  onEvent = (_event: string): void => {};
  /** Tells the server what the person does. */
  person: PersonListener | undefined;
  readonly events: string[] = [];
  readonly down = new Set<string>();
  private readonly keys: string[] = [];

  get typed(): string {
    return this.events
      .map((event) => (event === 'down Enter' ? '\n' : (/^text (.*)/s.exec(event)?.[1] ?? '')))
      .join('');
  }

  pressPhysically(key: string, down: boolean): void {
    this.person?.activity({ kind: down ? 'press' : 'release', control: key });
    this.person?.key(key, down);
  }

  tapPhysically(key: string): void {
    this.pressPhysically(key, true);
    this.pressPhysically(key, false);
  }

  private async emit(event: string): Promise<void> {
    const [verb, name = ''] = event.split(' ');
    if (verb === 'down') this.down.add(name);
    if (verb === 'up') this.down.delete(name);
    this.events.push(event);
    this.onEvent(event);
    await new Promise(setImmediate);
  }

  /** A US layout of letters and digits. */
  private locate(key: string) {
    if (isCharacter(key) && !/[a-z0-9]/i.test(key)) return undefined;
    const name = isCharacter(key) ? `${/\d/.test(key) ? 'Digit' : 'Key'}${key.toUpperCase()}` : key;
    if (!this.keys.includes(name)) this.keys.push(name);
    return { code: this.keys.indexOf(name), modifiers: /^[A-Z]$/.test(key) ? ['ShiftLeft'] : [] };
  }

  /** Rows are padded and the fourth byte is garbage, as on a real screen. */
  private pixels(rect: Rect): Pixels {
    const stride = rect.width * 4 + 8;
    const data = Buffer.alloc(stride * rect.height);
    for (let y = 0; y < rect.height; y++) {
      for (let x = 0; x < rect.width; x++) {
        data.writeInt32LE(this.paint(rect.x + x, rect.y + y) | ((x * 37) << 24), y * stride + x * 4);
      }
    }
    return { rect, data, stride };
  }

  private window(id: number): WindowInfo {
    const found = this.windows.find((window) => window.id === id);
    if (!found) throw windowNotFound(id);
    return found;
  }

  private emitAt(aim: Point | undefined, event: string): Promise<void> {
    if (aim) this.pointer = aim;
    return this.emit(event);
  }

  readonly backend: Backend = {
    name: 'x11',
    screen: { monitors: async () => this.monitors, grab: async (rect, use) => use(this.pixels(rect)) },
    pointer: {
      position: async () => (this.pointer instanceof Error ? Promise.reject(this.pointer) : this.pointer),
      moveTo: (point) => {
        this.pointer = point;
        return this.emit(`move ${point.x},${point.y}`);
      },
      moveBy: (dx, dy) => this.emit(`by ${dx},${dy}`),
      button: (button, down, _count, aim) => this.emitAt(aim, `${down ? 'down' : 'up'} ${button}`),
      scroll: (dx, dy, aim) => this.emitAt(aim, `scroll ${dx},${dy}`),
      confine: async (rect) => {
        this.confined = rect;
      },
    },
    keyboard: {
      locate: async (key) => this.locate(key),
      send: (code, down) => this.emit(`${down ? 'down' : 'up'} ${this.keys[code]}`),
      startTyping: async () => ({ write: (text) => this.emit(`text ${text}`), finish: async () => {} }),
      capsLock: async () => this.capsLock,
      paceMs: 0,
      pasteFrom: Number.POSITIVE_INFINITY,
    },
    windows: {
      list: async () => [...this.windows],
      get: async (id) => this.windows.find((window) => window.id === id),
      focused: async () => this.focused,
      children: async () => [],
      focus: async (id) => {
        this.focused = this.window(id).id;
      },
      close: async (id) => void this.windows.splice(this.windows.indexOf(this.window(id)), 1),
      change: (id, change) => this.emit(`${change} ${id}`),
      move: async (id, rect) => void Object.assign(this.window(id), { rect, client: rect }),
      capture: async (id, _area, use) => use(this.pixels(this.window(id).rect as Rect)),
      catchUp: async () => {},
    },
    clipboard: {
      read: async () => this.clipboard,
      isConcealed: async (selection) => this.concealed.includes(selection),
      write: async (text) => {
        this.concealed = this.concealed.filter((selection) => selection !== 'clipboard');
        this.clipboard = text;
      },
      lend: async (text) => {
        if (this.concealed.includes('clipboard')) throw clipboardConcealed();
        const before = this.clipboard;
        this.clipboard = text;
        return {
          chord: ['ControlLeft', 'v'],
          collected: async () => this.takesPastes && this.events.push(`text ${this.clipboard}`) > 0,
          restore: async () => {
            this.clipboard = before;
          },
        };
      },
    },
    physicalInput: {
      watch: (listener) => {
        this.person = listener;
      },
    },
    capabilities: async () => ({
      ...(await unavailableBackend('x11', '').capabilities()),
      game_mode: true,
      limits: {},
    }),
    recover: async () => {},
    close: async () => {},
  };
}
