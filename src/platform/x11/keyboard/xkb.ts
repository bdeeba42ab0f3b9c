/** Reading and writing a keyboard's map and state. */
import { pad, readU32s, u8, u16, u32 } from '../wire/bytes.js';
import type { XConnection } from '../wire/connection.js';
import { fakeInput, keyEvent } from '../wire/devices.js';
import { XKB } from '../wire/extensions.js';

const Request = { GetState: 4, LatchLockState: 5, GetMap: 8, SetMap: 9 } as const;
const Part = { types: 1, symbols: 2, modifiers: 4 } as const;
/** The keyboard of the connection's own seat. */
const OWN_KEYBOARD = 0x100;
/** The lowest key code, which no keyboard has. */
export const NO_KEY = 8;

export const Modifier = { shift: 1, capsLock: 2, control: 4 } as const;

export interface KeyboardState {
  device: number;
  group: number;
  held: number;
  latched: number;
  locked: number;
}

/** Says which level of a key the modifiers choose. */
interface KeyType {
  mask: number;
  levels: Map<number, number>;
}

export interface KeyRow {
  /** The type of each of four groups. */
  types: number[];
  /** The number of groups, and what a larger group stands for. */
  groupInfo: number;
  /** Keysyms in each group. */
  width: number;
  keysyms: number[];
}

export interface Keymap {
  types: KeyType[];
  /** For every key code, in order. */
  rows: Map<number, KeyRow>;
  /** The modifier bits of the keys that have any. */
  modifiers: Map<number, number>;
}

/**
 * A seat's keyboard takes on the map of whichever device last typed, and the XTEST device's may differ from the
 * person's. Releasing a key that is not down reaches no window, but makes the change happen before we read the map.
 */
export function activateOwnKeymap(x: XConnection): Promise<void> {
  return fakeInput(x, [keyEvent(NO_KEY, false)]);
}

export async function readState(x: XConnection): Promise<KeyboardState> {
  const reply = await (await XKB.require(x)).ask(Request.GetState, u16(OWN_KEYBOARD, 0));
  const [, held = 0, latched = 0, locked = 0, group = 0] = reply.subarray(8);
  return { device: reply.readUInt8(1), group, held, latched, locked };
}

/** Sets the locked modifiers within `mask` to `locked`, and clears latched ones. */
export async function lockModifiers(x: XConnection, mask: number, locked: number): Promise<void> {
  const fields = [u16(OWN_KEYBOARD), u8(mask, locked, 0, 0), u8(0xff, 0, 0, 0), u16(0)];
  await (await XKB.require(x)).send(Request.LatchLockState, ...fields);
}

function parseKeymap(reply: Buffer): Keymap {
  let offset = 40;
  const take = (length: number): Buffer => {
    offset += length;
    return reply.subarray(offset - length, offset);
  };
  const readType = (): KeyType => {
    const [mask = 0, , , , , entries = 0, preserves] = take(8);
    const levels = new Map<number, number>();
    for (let entry = 0; entry < entries; entry++) {
      const [active, modifiers = 0, level = 0] = take(8);
      if (active && !levels.has(modifiers)) levels.set(modifiers, level);
    }
    if (preserves) take(4 * entries);
    return { mask, levels };
  };
  const readRow = (): KeyRow => {
    const head = take(8);
    const keysyms = readU32s(take(4 * head.readUInt16LE(6)));
    return { types: [...head.subarray(0, 4)], groupInfo: head.readUInt8(4), width: head.readUInt8(5), keysyms };
  };
  const readModifier = (): [number, number] => [take(1).readUInt8(), take(1).readUInt8()];

  const firstKey = reply.readUInt8(17);
  return {
    types: Array.from({ length: reply.readUInt8(15) }, readType),
    rows: new Map(Array.from({ length: reply.readUInt8(20) }, (_, index) => [firstKey + index, readRow()])),
    modifiers: new Map(Array.from({ length: reply.readUInt8(33) }, readModifier)),
  };
}

let lastRead: { reply: Buffer; keymap: Keymap } | undefined;

/** Always read afresh, since the person may change the layout at any time. Only the parsing is remembered. */
export async function readKeymap(x: XConnection, device = OWN_KEYBOARD): Promise<Keymap> {
  const parts = Part.types | Part.symbols | Part.modifiers;
  const reply = await (await XKB.require(x)).ask(Request.GetMap, u16(device, parts), pad(20));
  if (!lastRead?.reply.equals(reply)) lastRead = { reply, keymap: parseKeymap(reply) };
  return lastRead.keymap;
}

/** One request for all changes, with the keys between them as they were: each request makes every program reload. */
export async function writeRows(
  x: XConnection,
  device: number,
  keymap: Keymap,
  changes: Map<number, KeyRow>,
): Promise<void> {
  if (changes.size === 0) return;
  const [first, last] = [Math.min(...changes.keys()), Math.max(...changes.keys())];
  const rows = [...keymap.rows]
    .filter(([code]) => code >= first && code <= last)
    .map(([code, row]) => changes.get(code) ?? row);
  const codes = [...keymap.rows.keys()];
  const total = rows.reduce((sum, { keysyms }) => sum + keysyms.length, 0);
  await (await XKB.require(x)).send(
    Request.SetMap,
    u16(device, Part.symbols, 0),
    u8(Math.min(...codes), Math.max(...codes), 0, 0, first, rows.length),
    u16(total),
    pad(18),
    ...rows.flatMap((row) => [
      u8(...row.types, row.groupInfo, row.width),
      u16(row.keysyms.length),
      u32(...row.keysyms),
    ]),
  );
}
