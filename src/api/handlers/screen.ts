import { requireWindow } from '../../desktop/find-window.js';
import { describePicture, listMonitors } from '../../desktop/screen.js';
import { type Box, isWhollyUnreadable, type OcrItem } from '../../ocr/types.js';
import type { WindowId } from '../../platform/types.js';
import { invalidArgument } from '../../protocol/errors.js';
import type { InputOf, ReplyOf } from '../../protocol/index.js';
import type { Point } from '../../util/geometry.js';
import type { Area, LiveJpeg } from '../../vision/camera.js';
import { decodePicture, encodePng } from '../../vision/codec.js';
import { crop, type Raster, type Shot, toGray } from '../../vision/raster.js';
import { type Context, defineHandlers, Media, PictureInJson } from '../handler.js';

const NO_OFFSET: Point = { x: 0, y: 0 };

async function asAsked(
  context: Context,
  shot: LiveJpeg,
  { format, type = 'image/jpeg', hwnd }: { format?: string | undefined; type?: string; hwnd?: WindowId },
): Promise<Media> {
  if (format !== 'base64') return new Media(type, shot.bytes);
  return new PictureInJson(await describePicture(context, shot, { type, hwnd }), shot.bytes);
}

async function picture(input: InputOf<'frame'>, context: Context): Promise<Media> {
  return asAsked(context, await context.camera.jpeg(input, input, context.signal), { format: input.format });
}

function ocrReply(found: OcrItem[], origin: Point, withWords: boolean): ReplyOf<'ocr'> {
  const shift = ([x, y, width, height]: Box): Box => [x + origin.x, y + origin.y, width, height];
  const unreadable = found.flatMap((item) => (item.unreadable ? { ...item.unreadable, box: shift(item.box) } : []));
  const read = found.filter(({ text }) => !isWhollyUnreadable(text));
  const items = read.map(({ text, box, confidence, words }) => {
    const [x, y, width, height] = shift(box);
    const centre = { x: x + Math.floor(width / 2), y: y + Math.floor(height / 2) };
    const parts = withWords ? { words: words.map((word) => ({ text: word.text, box: shift(word.box) })) } : {};
    return { text, ...centre, box: shift(box), confidence: Number(confidence.toFixed(3)), ...parts };
  });
  const lines = items.map(({ text }) => text);
  return { text: lines.join('\n'), lines, items, ...(unreadable.length > 0 && { unreadable }) };
}

/** Each part ends with the next boundary, as browsers show a frame only once they have seen it. */
async function* multipart(first: LiveJpeg, rest: AsyncIterable<LiveJpeg>): AsyncGenerator<Buffer> {
  const boundary = Buffer.from('--frame\r\n');
  const part = ({ bytes, isCutOff }: LiveJpeg): Buffer[] => [
    Buffer.from(`Content-Type: image/jpeg\r\n${isCutOff ? 'X-Cut-Off: 1\r\n' : ''}\r\n`),
    bytes,
    Buffer.from('\r\n'),
    boundary,
  ];
  yield* [boundary, ...part(first)];
  for await (const jpeg of rest) yield* part(jpeg);
}

type Place = Pick<InputOf<'ocr'>, 'hwnd' | 'monitor' | 'region'>;

async function areaOf({ hwnd, monitor, region }: Place, { backend }: Context): Promise<Area> {
  if (hwnd === undefined) return { monitor, region };
  const { id, instance } = await requireWindow(backend, hwnd);
  return { watched: { id, instance } };
}

/** A window's picture is cut to the region before it is read, so that no line brings words from outside. */
async function shotToRead(place: Place, context: Context): Promise<Shot<Raster>> {
  const shot = await context.camera.raster(await areaOf(place, context), 3, context.signal);
  if (place.hwnd === undefined || !place.region) return shot;
  const [x, y, width, height] = place.region;
  const part = crop(shot, { x, y, width, height });
  if (part) return part;
  throw invalidArgument('region', `lies outside window ${place.hwnd}`, 'A region is in desktop pixels.');
}

export const screenHandlers = defineHandlers({
  monitors: {
    async run(_input, { backend }) {
      const monitors = await listMonitors(backend);
      return { monitors, count: monitors.length };
    },
  },
  screenshot: { run: picture },
  frame: { run: picture },
  stream: {
    async run({ hwnd, monitor, region, ...options }, context) {
      const area = await areaOf({ hwnd, monitor, region }, context);
      const frames = context.streams.watch({ ...options, area }, context.signal);
      // The first frame is awaited here, so that a bad request gets its error and not an empty stream.
      const { value: first } = await frames.next();
      return new Media('multipart/x-mixed-replace; boundary=frame', multipart(first, frames));
    },
  },
  streamTicket: { run: (_input, { tickets, call }) => ({ ticket: tickets.issue(call.caller) }) },
  diff: {
    async run({ baseline, grab, b64_prev, ...place }, context) {
      const { motion, call, signal } = context;
      if (place.hwnd !== undefined && place.region) throw invalidArgument('hwnd, region', 'give one, not both');
      const given = b64_prev === undefined ? undefined : toGray(await decodePicture(b64_prev, 'b64_prev'));
      const comparison = {
        area: await areaOf(place, context),
        owner: JSON.stringify([call.caller.id, call.lease, baseline]),
        given,
        stores: grab !== undefined,
        isRelative: call.regionInQuery === true,
      };
      const diff = await motion.compare(comparison, signal);
      return (
        diff ?? { changed: false, note: 'There was no frame to compare with. This one is stored for the next call.' }
      );
    },
  },
  ocr: {
    async run({ b64, words, ...place }, context) {
      const { ocr, signal } = context;
      const surplus = (['region', 'hwnd'] as const).find((name) => b64 !== undefined && place[name] !== undefined);
      if (surplus) throw invalidArgument(surplus, 'is a part of the screen, so it cannot go with b64');
      if (b64 !== undefined) return ocrReply(await ocr.read(await decodePicture(b64, 'b64'), signal), NO_OFFSET, words);
      const shot = await shotToRead(place, context);
      return ocrReply(await ocr.read(shot, signal), shot.rect, words);
    },
  },
  captureWindow: {
    async run({ hwnd, client, ocr: wantsText, words, format, fit }, context) {
      const { backend, camera, frames, ocr, signal } = context;
      await requireWindow(backend, hwnd, 409);
      if (fit && !wantsText) {
        const shot = await camera.jpeg({ hwnd, client }, { quality: 85, fit }, signal);
        return asAsked(context, shot, { format, hwnd });
      }
      const shot = await camera.raster({ hwnd, client }, 3, signal);
      if (wantsText) {
        const frame = await frames.register({ ...shot, hwnd });
        return { ...ocrReply(await ocr.read(shot, signal), NO_OFFSET, words), frame };
      }
      return asAsked(context, { ...shot, bytes: await encodePng(shot) }, { format, type: 'image/png', hwnd });
    },
  },
});
