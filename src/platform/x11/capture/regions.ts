/** The requests of DAMAGE, which collects what was drawn, and of XFIXES, whose regions hold it. */
import type { Rect } from '../../../util/geometry.js';
import { readRects, u32 } from '../wire/bytes.js';
import type { Extension } from '../wire/extensions.js';

export const Damage = { Create: 1, Destroy: 2, Subtract: 3, REPORT_NON_EMPTY: 3 } as const;
export const Region = {
  Create: 5,
  FromWindow: 7,
  Destroy: 10,
  Subtract: 15,
  Translate: 17,
  Fetch: 19,
  BOUNDING: 0,
  CLIP: 1,
} as const;

export async function rectsOf(fixes: Extension, region: number): Promise<Rect[]> {
  return readRects(await fixes.ask(Region.Fetch, u32(region)));
}

/** The rectangle around a region. Undefined for an empty one. */
export async function boundsOf(fixes: Extension, region: number): Promise<Rect | undefined> {
  const reply = await fixes.ask(Region.Fetch, u32(region));
  const [width, height] = [reply.readUInt16LE(12), reply.readUInt16LE(14)];
  return width > 0 && height > 0 ? { x: reply.readInt16LE(8), y: reply.readInt16LE(10), width, height } : undefined;
}

export async function isEmptyRegion(fixes: Extension, region: number): Promise<boolean> {
  return (await boundsOf(fixes, region)) === undefined;
}
