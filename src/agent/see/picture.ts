/** Pictures for vision models. */
import { describePicture } from '../../desktop/screen.js';
import type { WindowInfo } from '../../platform/types.js';
import { invalidArgument } from '../../protocol/errors.js';
import type { ReplyOf } from '../../protocol/index.js';
import type { SeenElement } from '../../protocol/operations/agent.js';
import { clamp, type Rect, type Size } from '../../util/geometry.js';
import { loadSharp } from '../../vision/codec.js';
import { encodeForClients, modelSize, scaledSize } from '../../vision/fit.js';
import { desktopToFrame } from '../../vision/frames.js';
import type { Raster, Shot } from '../../vision/raster.js';
import { crop } from '../../vision/raster.js';
import type { AgentContext } from '../context.js';
import { drawMarks, type Mark } from './marks.js';
import { grab, grabWindow } from './pixels.js';

export const MODEL_QUALITY = 80;
const ZOOM = { most: 4, side: 800 };

export type Picture = ReplyOf<'frame'>;

export interface PictureRequest {
  window: WindowInfo | undefined;
  region?: Rect | undefined;
  marks?: readonly SeenElement[] | undefined;
}

/** A small area is enlarged, since a model sees little of glyphs that are a few pixels high. */
export function zoomedSize(size: Size): Size {
  return modelSize(scaledSize(size, clamp(ZOOM.side / Math.max(size.width, size.height), 1, ZOOM.most)));
}

/** Marks are drawn after scaling, so that they are the same size on any screen. */
async function withMarks(shot: Shot<Raster>, size: Size, elements: readonly SeenElement[]): Promise<Raster> {
  const { width, height, channels } = shot;
  const source = (await loadSharp())(shot.data, { raw: { width, height, channels }, limitInputPixels: false });
  const data = await source.resize(size.width, size.height, { fit: 'fill' }).raw().toBuffer();
  const picture = { ...size, channels, data };
  const frame = { ...size, rect: shot.rect };
  const toMark = ({ ref, box, states }: SeenElement): Mark[] => {
    if (!box || states?.includes('offscreen')) return [];
    const [x = 0, y = 0, boxWidth = 0, boxHeight = 0] = box;
    const start = desktopToFrame(frame, { x, y });
    const end = desktopToFrame(frame, { x: x + boxWidth, y: y + boxHeight });
    return [{ ref, rect: { ...start, width: end.x - start.x, height: end.y - start.y } }];
  };
  drawMarks(picture, elements.flatMap(toMark));
  return picture;
}

async function shoot(context: AgentContext, { window, region }: PictureRequest): Promise<Shot<Raster>> {
  if (!window) return grab(context, region, 3);
  const whole = await grabWindow(context, window);
  const part = region ? crop(whole, region) : whole;
  if (part) return part;
  throw invalidArgument('region', `lies outside window ${window.id}`, 'A region is in desktop pixels.');
}

export async function takePicture(context: AgentContext, request: PictureRequest): Promise<Picture> {
  const shot = await shoot(context, request);
  const size = request.region ? zoomedSize(shot) : modelSize(shot);
  const raster = request.marks ? await withMarks(shot, size, request.marks) : shot;
  const jpeg = await encodeForClients(raster, size, MODEL_QUALITY);
  const hwnd = request.window?.rect ? request.window.id : undefined;
  const described = await describePicture(context, { ...jpeg, rect: shot.rect }, { hwnd });
  return { ...described, b64: jpeg.bytes.toString('base64') };
}
