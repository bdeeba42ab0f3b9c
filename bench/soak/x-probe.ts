/** What the X server itself says, which the server under test cannot colour. */
import { u16, u32 } from '../../src/platform/x11/wire/bytes.js';
import { XConnection } from '../../src/platform/x11/wire/connection.js';
import { XINPUT, XRES } from '../../src/platform/x11/wire/extensions.js';

const QUERY_KEYMAP = 44;
const [QUERY_CLIENTS, QUERY_CLIENT_RESOURCES] = [1, 2];
const BUTTON_BITS = 0x1f00;
const [XI_SELECT_EVENTS, MASTER_DEVICES] = [46, 1];
const [RAW_KEY_PRESS, RAW_BUTTON_PRESS] = [13, 15];
/** Xvfb's own mouse and keyboard. */
const PERSONS_DEVICES = [6, 7];

async function probing<T>(env: NodeJS.ProcessEnv, work: (x: XConnection) => Promise<T>): Promise<T> {
  const x = await XConnection.open(env);
  return work(x).finally(() => x.close());
}

export function isAnythingDown(env: NodeJS.ProcessEnv): Promise<boolean> {
  return probing(env, async (x) => {
    const keys = (await x.ask('QueryKeymap', QUERY_KEYMAP, 0, [])).subarray(8, 40);
    const { keyMask } = await x.call('QueryPointer', x.root);
    return keys.some((bits) => bits !== 0) || (keyMask & BUTTON_BITS) !== 0;
  });
}

/** Windows, pixmaps, shared segments and the rest, of all clients together. */
export function countResources(env: NodeJS.ProcessEnv): Promise<number> {
  const entries = (reply: Buffer, offset: number): number[] =>
    Array.from({ length: reply.readUInt32LE(8) }, (_, index) => reply.readUInt32LE(32 + 8 * index + offset));
  return probing(env, async (x) => {
    const extension = await XRES.require(x);
    const counts = entries(await extension.ask(QUERY_CLIENTS), 0).map((client) =>
      extension.ask(QUERY_CLIENT_RESOURCES, u32(client)).then(
        (reply) => entries(reply, 4),
        () => [],
      ),
    );
    return (await Promise.all(counts)).flat().reduce((sum, count) => sum + count, 0);
  });
}

export interface Press {
  /** In milliseconds, by the X server's clock. */
  time: number;
  isPersons: boolean;
  isButton: boolean;
}

/** Every key and button that goes down on the display, whichever window gets it. */
export function pressesDuring(env: NodeJS.ProcessEnv, work: () => Promise<void>): Promise<Press[]> {
  return probing(env, async (x) => {
    const presses: Press[] = [];
    x.on('GenericEvent', ({ evtype, rawData }) => {
      const isPersons = PERSONS_DEVICES.includes(rawData.readUInt16LE(20));
      presses.push({ time: rawData.readUInt32LE(12), isPersons, isButton: evtype === RAW_BUTTON_PRESS });
    });
    const mask = [u16(MASTER_DEVICES, 1), u32((1 << RAW_KEY_PRESS) | (1 << RAW_BUTTON_PRESS))];
    await (await XINPUT.require(x)).send(XI_SELECT_EVENTS, u32(x.root), u16(1, 0), ...mask);
    await work();
    await x.sync();
    return presses;
  });
}
