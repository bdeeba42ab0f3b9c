import { intersect, type Rect } from '../../../util/geometry.js';
import type { Monitor, Screen } from '../../types.js';
import type { Display } from '../display.js';
import { keptSinceReply } from '../windows/kept.js';
import { u32 } from '../wire/bytes.js';
import type { XConnection } from '../wire/connection.js';
import { unlessRefused, XError } from '../wire/errors.js';
import { RANDR } from '../wire/extensions.js';
import { getText } from '../wire/properties.js';
import { captureFailed, readImage, releaseSharedMemory } from './image.js';
import { drawnSince, screenRevision } from './revision.js';

const GET_MONITORS = 42;
const ONLY_ACTIVE = 1;
const NORMAL_DPI = 96;

/** It waits for a reply even without RandR, as `keptSinceReply` comes next. */
async function randrMonitors(x: XConnection): Promise<{ rect: Rect; primary: boolean }[]> {
  const reply = await (await RANDR.find(x))?.ask(GET_MONITORS, u32(x.root, ONLY_ACTIVE)).catch(unlessRefused);
  if (!reply) return x.sync().then(() => []);
  let next = 32;
  return Array.from({ length: reply.readUInt32LE(12) }, () => {
    const entry = reply.subarray(next);
    next += 24 + 4 * entry.readUInt16LE(6);
    const size = { width: entry.readUInt16LE(12), height: entry.readUInt16LE(14) };
    return { rect: { x: entry.readInt16LE(8), y: entry.readInt16LE(10), ...size }, primary: entry[4] === 1 };
  });
}

/** X has one scale for all monitors, which desktops publish as the resolution of fonts. */
async function scaleOf(x: XConnection): Promise<number> {
  const dpi = (await getText(x, x.root, 'RESOURCE_MANAGER')).match(/^Xft\.dpi:\s*([\d.]+)/m)?.[1];
  return (Number(dpi) || NORMAL_DPI) / NORMAL_DPI;
}

async function listMonitors(x: XConnection): Promise<Monitor[]> {
  const reported = await randrMonitors(x);
  const readRoot = () => Promise.all([x.call('GetGeometry', x.root), scaleOf(x)]);
  const [{ width, height }, scale] = await keptSinceReply(x, 'root', readRoot);
  const desktop = { x: 0, y: 0, width, height };
  const primaryFirst = reported.toSorted((a, b) => Number(b.primary) - Number(a.primary));
  const rects = primaryFirst.flatMap(({ rect }) => intersect(rect, desktop) ?? []);
  return (rects.length > 0 ? rects : [desktop]).map((rect, index) => ({ rect, primary: index === 0, scale }));
}

export function createScreen(display: Display): Screen {
  return {
    monitors: async () => listMonitors(await display.connect()),
    revision: async () => screenRevision(await display.connect()),
    drawnSince,
    freeMemory: async () => releaseSharedMemory(await display.connect()),
    async grab(rect, use) {
      const x = await display.connect();
      return readImage(x, x.root, rect, (image) => use({ rect, ...image })).catch((error) => {
        if (!(error instanceof XError)) throw error;
        throw captureFailed(
          'The area is no longer on the screen, whose size has changed.',
          'List the monitors and retry.',
        );
      });
    },
  };
}
