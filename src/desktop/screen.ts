/** Monitors and pictures, as replies give them. */
import type { Backend, WindowId } from '../platform/types.js';
import type { ReplyOf } from '../protocol/index.js';
import { boxOf } from '../util/geometry.js';
import type { Jpeg } from '../vision/fit.js';
import type { TakenOn } from '../vision/frames.js';
import type { Shot } from '../vision/raster.js';
import type { DesktopContext } from './context.js';

export async function listMonitors(backend: Backend): Promise<ReplyOf<'monitors'>['monitors']> {
  return (await backend.screen.monitors()).map(({ rect, primary, scale }, index) => ({
    id: index + 1,
    name: `Monitor ${index + 1}`,
    left: rect.x,
    top: rect.y,
    width: rect.width,
    height: rect.height,
    is_primary: primary,
    scale,
  }));
}

/** What a reply says of its picture, with the frame id that turns its pixels back into the desktop's. */
export async function describePicture(
  { frames }: DesktopContext,
  { width, height, rect, screens }: Shot<Jpeg> & TakenOn,
  { type = 'image/jpeg', hwnd }: { type?: string; hwnd?: WindowId | undefined } = {},
): Promise<Omit<ReplyOf<'frame'>, 'b64'>> {
  const frame = await frames.register({ rect, width, height, hwnd, screens });
  const shows = boxOf(rect);
  return { width, height, media_type: type, frame, shows };
}
