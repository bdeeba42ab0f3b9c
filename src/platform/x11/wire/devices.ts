import { aligned, pad, u8, u16, u32 } from './bytes.js';
import type { XConnection } from './connection.js';
import { XINPUT, XTEST } from './extensions.js';
import { SentEvents } from './sent-events.js';

const XI_QUERY_DEVICE = 48;
const ALL_DEVICES = 0;
const XTEST_FAKE_INPUT = 2;

export const DeviceUse = { MasterPointer: 1, MasterKeyboard: 2, SlavePointer: 3, SlaveKeyboard: 4 } as const;

export interface Device {
  id: number;
  use: number;
  /** A slave's master, or a master's other half. */
  attachment: number;
  name: string;
}

export async function listDevices(x: XConnection): Promise<Device[]> {
  const reply = await (await XINPUT.require(x)).ask(XI_QUERY_DEVICE, u16(ALL_DEVICES, 0));
  let offset = 32;
  return Array.from({ length: reply.readUInt16LE(8) }, () => {
    const start = offset;
    const field = (index: number): number => reply.readUInt16LE(start + index * 2);
    const nameLength = field(4);
    offset += 12 + aligned(nameLength);
    for (let classes = field(3); classes > 0; classes--) offset += reply.readUInt16LE(offset + 2) * 4;
    const name = reply.toString('utf8', start + 12, start + 12 + nameLength);
    return { id: field(0), use: field(1), attachment: field(2), name };
  });
}

const FakeType = { keyDown: 2, keyUp: 3, buttonDown: 4, buttonUp: 5, motion: 6 } as const;

export interface FakeEvent {
  type: keyof typeof FakeType;
  /** The key or button. For motion, 1 makes it relative. */
  detail: number;
  x?: number;
  y?: number;
}

export const keyEvent = (code: number, down: boolean): FakeEvent => ({
  type: down ? 'keyDown' : 'keyUp',
  detail: code,
});

const ledgers = new WeakMap<XConnection, SentEvents>();

function sentThrough(x: XConnection): SentEvents {
  const ledger = ledgers.get(x) ?? new SentEvents();
  ledgers.set(x, ledger);
  return ledger;
}

/** A button comes back under the number that the pointer's map gives it, so only keys are told apart. */
const nameOf = ({ type, detail }: FakeEvent): string => (type === 'keyDown' ? `key ${detail}` : type);

/** For an event that came from an XTEST device: whether this connection sent it. Ask once for each. */
export function wasSentThrough(x: XConnection, event: FakeEvent): boolean {
  return sentThrough(x).take(nameOf(event));
}

/** Sends events through the XTEST devices of this connection's seat, in one write. */
export async function fakeInput(x: XConnection, events: FakeEvent[]): Promise<void> {
  const xtest = await XTEST.require(x);
  for (const event of events) sentThrough(x).note(nameOf(event));
  const sent = events.map(({ type, detail, ...at }) => {
    const place = u16(at.x ?? 0, at.y ?? 0);
    return xtest.send(XTEST_FAKE_INPUT, u8(FakeType[type], detail, 0, 0), u32(0, x.root), pad(8), place, pad(8));
  });
  await Promise.all([...sent, x.sync()]);
}
