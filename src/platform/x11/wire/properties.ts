import { readU32s, u8, u16, u32 } from './bytes.js';
import { perConnection, type XConnection } from './connection.js';
import { displayStalled } from './errors.js';
import { EventMask, type Property } from './library.js';

const ANY_TYPE = 0;
const REPLACE = 0;
const INPUT_ONLY = 2;
const CLIENT_MESSAGE = 33;
/** In words of four bytes. */
const LONGEST_PROPERTY = 0x10000;

async function getProperty(x: XConnection, window: number, name: string): Promise<Property> {
  return x.call('GetProperty', 0, window, await x.atom(name), ANY_TYPE, 0, LONGEST_PROPERTY);
}

/** A list of numbers, windows or atoms. Empty if the property is missing. */
export async function getNumbers(x: XConnection, window: number, name: string): Promise<number[]> {
  const { format, data } = await getProperty(x, window, name);
  return format === 32 ? readU32s(data) : [];
}

/** Which of `names` a list of atoms holds. */
export async function getFlags<Name extends string>(
  x: XConnection,
  window: number,
  property: string,
  names: readonly Name[],
): Promise<Set<Name>> {
  const [present, atoms] = await Promise.all([
    getNumbers(x, window, property),
    Promise.all(names.map((name) => x.atom(name))),
  ]);
  return new Set(names.filter((_, index) => present.includes(atoms[index] ?? 0)));
}

/** Text of any type: programs put UTF-8 under the Latin-1 types too, and Latin-1 is hardly ever valid UTF-8. */
export function decodeText(data: Buffer): string {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(data);
  } catch {
    return data.toString('latin1');
  }
}

export async function getText(x: XConnection, window: number, name: string): Promise<string> {
  return decodeText((await getProperty(x, window, name)).data);
}

/** A string is stored as UTF-8 bytes, and numbers as 32 bits each. */
export async function setProperty(
  x: XConnection,
  window: number,
  name: string,
  type: string,
  value: string | number[],
): Promise<void> {
  const [nameAtom, typeAtom] = await Promise.all([x.atom(name), x.atom(type)]);
  const [format, data] = typeof value === 'string' ? [8, Buffer.from(value)] : [32, u32(...value)];
  await x.call('ChangeProperty', REPLACE, window, nameAtom, typeAtom, format, data);
}

async function clientMessage(x: XConnection, window: number, type: string, data: number[]): Promise<Buffer> {
  return Buffer.concat([u8(CLIENT_MESSAGE, 32), u16(0), u32(window, await x.atom(type), ...data)], 32);
}

/** Asks the window manager for something about `window`. */
export async function tellManager(x: XConnection, window: number, type: string, data: number[]): Promise<void> {
  const mask = EventMask.SubstructureRedirect | EventMask.SubstructureNotify;
  await x.call('SendEvent', x.root, 0, mask, await clientMessage(x, window, type, data));
}

/** Sends one of the `WM_PROTOCOLS` to the program that owns `window`. */
export async function tellProgram(x: XConnection, window: number, protocol: string, time: number): Promise<void> {
  const message = await clientMessage(x, window, 'WM_PROTOCOLS', [await x.atom(protocol), time, window]);
  await x.call('SendEvent', window, 0, 0, message);
}

/** A window that is never shown, to own selections and receive answers. */
export async function createHiddenWindow(x: XConnection): Promise<number> {
  const id = x.newId();
  const eventMask = EventMask.PropertyChange | EventMask.StructureNotify;
  await x.call('CreateWindow', id, x.root, 0, 0, 1, 1, 0, 0, INPUT_ONLY, 0, { eventMask });
  return id;
}

export const hiddenWindow = perConnection(createHiddenWindow);

/** The server's clock, which it tells only in events. Requests stamped "now" are distrusted or misordered. */
export async function serverTime(x: XConnection): Promise<number> {
  const window = await hiddenWindow(x);
  const event = await x.expect('PropertyNotify', ({ wid }) => wid === window, {
    cause: () => setProperty(x, window, '_SCREEN_CONTROL_CLOCK', 'STRING', ''),
    timeoutMs: 5000,
  });
  if (!event) throw displayStalled(x.name);
  return event.time;
}
