import { requireWindow } from '../../desktop/find-window.js';
import { listMonitors, pictureReply } from '../../desktop/screen.js';
import type { Box, OcrItem } from '../../ocr/types.js';
import { invalidArgument } from '../../protocol/errors.js';
import type { InputOf, ReplyOf } from '../../protocol/index.js';
import type { Point } from '../../util/geometry.js';
import { decodePicture, encodePng } from '../../vision/codec.js';
import { toGray } from '../../vision/raster.js';
import { type Context, defineHandlers, Media } from '../handler.js';

const NO_OFFSET: Point = { x: 0, y: 0 };

async function picture(input: InputOf<'frame'>, context: Context): Promise<ReplyOf<'frame'> | Media> {
  const shot = await context.camera.jpeg(input, input, context.signal);
  return input.format === 'base64' ? pictureReply(context, shot) : new Media('image/jpeg', shot.bytes);
}

function ocrReply(found: OcrItem[], origin: Point, withWords: boolean): ReplyOf<'ocr'> {
  const shift = ([x, y, width, height]: Box): Box => [x + origin.x, y + origin.y, width, height];
  const items = found.map(({ text, box, confidence, words }) => {
    const [x, y, width, height] = shift(box);
    const centre = { x: x + Math.floor(width / 2), y: y + Math.floor(height / 2) };
    const parts = withWords ? { words: words.map((word) => ({ text: word.text, box: shift(word.box) })) } : {};
    return { text, ...centre, box: shift(box), confidence: Number(confidence.toFixed(3)), ...parts };
  });
  const lines = items.map(({ text }) => text);
  return { text: lines.join('\n'), lines, items };
}

/** Each part ends with the next boundary, as browsers show a frame only once they have seen it. */
async function* multipart(first: Buffer, rest: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const boundary = Buffer.from('--frame\r\n');
  const part = (jpeg: Buffer): Buffer[] => [
    Buffer.from('Content-Type: image/jpeg\r\n\r\n'),
    jpeg,
    Buffer.from('\r\n'),
    boundary,
  ];
  yield* [boundary, ...part(first)];
  for await (const jpeg of rest) yield* part(jpeg);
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
    async run({ hwnd, monitor, region, ...options }, { streams, signal }) {
      const frames = streams.watch({ ...options, area: hwnd === undefined ? { monitor, region } : { hwnd } }, signal);
      // The first frame is awaited here, so that a bad request gets its error and not an empty stream.
      const { value: first } = await frames.next();
      return new Media('multipart/x-mixed-replace; boundary=frame', multipart(first, frames));
    },
  },
  streamTicket: { run: (_input, { tickets, call }) => ({ ticket: tickets.issue(call.caller) }) },
  diff: {
    async run({ monitor, region, grab, b64_prev }, { motion, call }) {
      const given = b64_prev === undefined ? undefined : toGray(await decodePicture(b64_prev, 'b64_prev'));
      const diff = await motion.compare({
        area: { monitor, region },
        callerId: call.caller.id,
        given,
        stores: grab !== undefined,
        isRelative: call.regionInQuery === true,
      });
      return (
        diff ?? { changed: false, note: 'There was no frame to compare with. This one is stored for the next call.' }
      );
    },
  },
  ocr: {
    async run({ monitor, region, b64, words }, { camera, ocr, signal }) {
      if (b64 !== undefined && region)
        throw invalidArgument('region', 'is a part of the screen, so it cannot go with b64');
      if (b64 !== undefined) return ocrReply(await ocr.read(await decodePicture(b64, 'b64'), signal), NO_OFFSET, words);
      const shot = await camera.raster({ monitor, region }, 3, signal);
      return ocrReply(await ocr.read(shot, signal), shot.rect, words);
    },
  },
  captureWindow: {
    async run({ hwnd, client, ocr: wantsText, words, format, fit }, context) {
      const { backend, camera, frames, ocr, signal } = context;
      await requireWindow(backend, hwnd, 409);
      if (fit && !wantsText) {
        const shot = await camera.jpeg({ hwnd, client }, { quality: 85, fit }, signal);
        return format === 'base64' ? pictureReply(context, shot, { hwnd }) : new Media('image/jpeg', shot.bytes);
      }
      const shot = await camera.raster({ hwnd, client }, 3, signal);
      if (wantsText) {
        const frame = await frames.register({ ...shot, hwnd });
        return { ...ocrReply(await ocr.read(shot, signal), NO_OFFSET, words), frame };
      }
      const bytes = await encodePng(shot);
      const type = 'image/png';
      return format === 'base64' ? pictureReply(context, { ...shot, bytes }, { type, hwnd }) : new Media(type, bytes);
    },
  },
});
