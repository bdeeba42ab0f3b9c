import { ignore, Mutex } from '../../util/async.js';
import type { Key } from '../keys.js';
import type { PersonListener, PhysicalInput } from '../types.js';
import type { Display } from './display.js';
import { ALT_GR, FUNCTION_KEYSYMS, keysymOf, POSITIONAL_CODES } from './keyboard/keysyms.js';
import { readKeymap } from './keyboard/xkb.js';
import { u16, u32 } from './wire/bytes.js';
import type { XConnection } from './wire/connection.js';
import { type Device, type FakeEvent, listDevices, wasSentThrough } from './wire/devices.js';
import { XINPUT } from './wire/extensions.js';

const XI_SELECT_EVENTS = 46;
const Devices = { all: 0, masters: 1 } as const;
const HIERARCHY_CHANGED = 11;
const RAW_EVENTS = new Map<number, FakeEvent['type']>([
  [13, 'keyDown'],
  [14, 'keyUp'],
  [15, 'buttonDown'],
  [16, 'buttonUp'],
  [17, 'motion'],
  // A finger on a touch screen.
  [22, 'buttonDown'],
  [23, 'motion'],
  [24, 'buttonUp'],
]);
const WHEEL_BUTTONS = [4, 5, 6, 7];
const RECONNECT_MS = 1000;

const WATCHED = ['Escape', 'ControlLeft', 'ControlRight', 'AltLeft', 'AltRight', 'ShiftLeft', 'ShiftRight', 'MetaLeft'];
const KEY_OF_KEYSYM = new Map<number | undefined, Key>([
  ...WATCHED.map((key): [number | undefined, Key] => [FUNCTION_KEYSYMS[key], key]),
  [ALT_GR, 'AltRight'],
  [keysymOf('p'), 'KeyP'],
]);

/** P is the key that says so, or the one in its usual place. */
async function keyOf(x: XConnection, device: number, code: number): Promise<Key | undefined> {
  const keysym = (await readKeymap(x, device)).rows.get(code)?.keysyms[0];
  return KEY_OF_KEYSYM.get(keysym) ?? (code === POSITIONAL_CODES.get('KeyP') ? 'KeyP' : undefined);
}

/** Turns the raw events of one connection into what the person did. */
class RawEvents {
  private devices: Device[] | undefined;
  private readonly down = new Set<string>();
  private readonly inOrder = new Mutex();
  /** Naming a key takes a round trip, which the news of a press must not wait for. */
  private readonly naming = new Mutex();

  constructor(
    private readonly x: XConnection,
    private readonly listener: PersonListener,
  ) {}

  receive(eventType: number, data: Buffer): void {
    const handle = async (): Promise<void> => {
      const type = RAW_EVENTS.get(eventType);
      if (!type) this.devices = undefined;
      else await this.report({ type, detail: data.readUInt32LE(16) }, data.readUInt16LE(20));
    };
    this.inOrder.run(handle).catch(ignore);
  }

  /** Events that X had by now come before the answer to a round trip. */
  async catchUp(): Promise<void> {
    await this.x.sync();
    await this.inOrder.run(ignore);
  }

  private async report(event: FakeEvent, source: number): Promise<void> {
    const isKey = event.type.startsWith('key');
    const control = `${isKey ? 'key' : 'button'} ${event.detail} of ${source}`;
    const isRelease = event.type.endsWith('Up');
    if (!(isRelease ? this.down.delete(control) : await this.isPersons(event, source))) return;
    if (event.type === 'motion') return this.listener.activity({ kind: 'motion' });
    if (!isRelease) this.down.add(control);
    const isButton = !isKey && !WHEEL_BUTTONS.includes(event.detail);
    this.listener.activity({ kind: isRelease ? 'release' : 'press', control, isButton });
    if (isKey) this.naming.run(() => this.nameKey(source, event.detail, !isRelease)).catch(ignore);
  }

  /** Every seat has XTEST devices. Only the first seat's are shared with other programs. */
  private async isPersons(event: FakeEvent, source: number): Promise<boolean> {
    this.devices ??= await listDevices(this.x);
    const name = this.devices.find(({ id }) => id === source)?.name;
    if (name === undefined) return false;
    return name.startsWith('Virtual core XTEST') ? !wasSentThrough(this.x, event) : !name.includes('XTEST');
  }

  private async nameKey(source: number, code: number, down: boolean): Promise<void> {
    const key = await keyOf(this.x, source, code);
    if (key) this.listener.key(key, down);
  }
}

/** Raw events pass every grab, and name their device. */
async function listen(x: XConnection, listener: PersonListener): Promise<RawEvents> {
  const xinput = await XINPUT.require(x);
  const events = new RawEvents(x, listener);
  const raw = [...RAW_EVENTS.keys()].reduce((mask, type) => mask | (1 << type), 0);
  const masks = [u16(Devices.masters, 1), u32(raw), u16(Devices.all, 1), u32(1 << HIERARCHY_CHANGED)];
  x.on('GenericEvent', ({ extension, evtype, rawData }) => {
    if (extension === xinput.opcode) events.receive(evtype, rawData);
  });
  await xinput.send(XI_SELECT_EVENTS, u32(x.root), u16(2, 0), ...masks);
  return events;
}

export class XPhysicalInput implements PhysicalInput {
  private timer: NodeJS.Timeout | undefined;
  private listener: PersonListener | undefined;
  private events: Promise<RawEvents | undefined> | undefined;
  private closed = false;

  constructor(private readonly display: Display) {}

  watch(listener: PersonListener): void {
    this.listener = listener;
    void this.listening();
  }

  /** Input to an X server that has just come back does not wait for the timer, so neither may the listening. */
  async catchUp(): Promise<void> {
    await (await this.listening())?.catchUp();
  }

  async close(): Promise<void> {
    this.closed = true;
    clearTimeout(this.timer);
  }

  private listening(): Promise<RawEvents | undefined> | undefined {
    const { listener } = this;
    if (this.events || !listener || this.closed) return this.events;
    const retry = (): undefined => {
      this.events = undefined;
      if (!this.closed) this.timer = setTimeout(() => this.listening(), RECONNECT_MS).unref();
    };
    const start = async (x: XConnection): Promise<RawEvents> => {
      const events = await listen(x, listener);
      x.ended.throwIfAborted();
      x.onEnd(retry);
      return events;
    };
    clearTimeout(this.timer);
    this.events = this.display.connect().then(start).catch(retry);
    return this.events;
  }
}
