import { z } from 'zod';
import * as field from '../fields.js';
import { nothing, operation } from '../operation.js';

export const MonitorInfo = z.object({
  id: z.int(),
  name: z.string(),
  left: z.int(),
  top: z.int(),
  width: z.int(),
  height: z.int(),
  is_primary: z.boolean(),
  scale: z.number(),
});

export const PictureReply = z.object({
  width: z.int(),
  height: z.int(),
  b64: z.string(),
  media_type: z.string(),
  frame: z.string().describe('Pass it with x and y, and they are read as pixels of this picture'),
  shows: field.box.describe('The part of the desktop shown: [x, y, width, height]'),
});

export const OcrReply = z.object({
  text: z.string(),
  lines: z.array(z.string()),
  items: z.array(
    z.object({
      text: z.string(),
      x: z.int(),
      y: z.int(),
      box: field.box,
      confidence: z.number(),
      words: z.array(z.object({ text: z.string(), box: field.box })).optional(),
    }),
  ),
  unreadable: z
    .array(z.object({ script: z.string(), box: field.box, package: z.string().optional() }))
    .optional()
    .describe('Lines that could not be read, with the npm package that is missing, if any'),
});

const area = { monitor: field.monitor.default(1), region: field.region.optional() };

const watched = field.hwnd.optional().describe('This window, covered or not, with its menus and dialogs');

export const pictureFormat = {
  format: field.choice(['base64', 'jpeg', 'jpg', 'png', 'raw']).optional().describe('`base64` gives JSON'),
  fit: field.boolean.default(false).describe('Shrink to what vision models and MCP clients accept'),
};

const pictureInput = z.object({
  ...area,
  scale: field.scale.optional(),
  gray: field.boolean.default(false),
  quality: field.quality.default(80),
  ...pictureFormat,
});

export const screenOperations = {
  monitors: operation({
    route: 'GET /api/monitors',
    summary: 'List the monitors, the primary first',
    needs: 'view',
    input: nothing,
    output: z.object({ monitors: z.array(MonitorInfo), count: z.int() }),
  }),
  screenshot: operation({
    route: 'GET /api/screenshot',
    summary: 'A JPEG of a monitor or a region',
    needs: 'view',
    input: pictureInput,
    output: PictureReply,
    media: 'image/jpeg',
  }),
  frame: operation({
    route: 'GET /api/vision/frame',
    summary: 'A JPEG for a vision model: scaled, grey or in base64',
    needs: 'view',
    input: pictureInput,
    output: PictureReply,
    media: 'image/jpeg',
  }),
  stream: operation({
    route: 'GET /api/stream',
    summary: 'A live MJPEG stream of a monitor, a region or a window',
    needs: 'view',
    input: z.object({
      ...area,
      hwnd: watched,
      fps: field.clamped(1, 30).default(10),
      quality: field.quality.default(70),
      scale: field.scale.default(1),
      gray: field.boolean.default(false),
    }),
    output: nothing,
    media: 'multipart/x-mixed-replace',
  }),
  streamTicket: operation({
    route: 'POST /api/stream/ticket',
    summary: 'A ticket that opens one stream within 30 s, as `/api/stream?ticket=`',
    needs: 'view',
    input: nothing,
    output: z.object({ ticket: z.string() }),
  }),
  diff: operation({
    route: 'POST /api/vision/diff',
    summary: 'What changed since the stored frame, or since a given picture',
    needs: 'view',
    input: z.object({
      ...area,
      hwnd: watched,
      baseline: field.name.optional().describe('A name for a stored frame of your own, where callers share a token'),
      grab: field.choice(['gray']).optional().describe('Store this frame, after comparing'),
      b64_prev: field.picture.optional(),
    }),
    output: z.object({
      changed: z.boolean(),
      changed_pct: z.number().optional(),
      bbox: z.array(z.int()).nullable().optional().describe('[minX, minY, maxX, maxY], inclusive'),
      tiles: z.array(z.object({ row: z.int(), col: z.int(), pct: z.number(), center: field.pair })).optional(),
      note: z.string().optional(),
    }),
    carriesPicture: true,
  }),
  ocr: operation({
    route: 'POST /api/ocr',
    summary: 'Read the text on the screen, or in a given picture',
    needs: 'view',
    input: z.object({
      ...area,
      hwnd: watched,
      b64: field.picture.optional(),
      words: field.boolean.default(false).describe("Also give each word's box"),
    }),
    output: OcrReply,
    carriesPicture: true,
  }),
};
