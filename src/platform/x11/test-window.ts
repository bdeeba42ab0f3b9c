import sharp from 'sharp';
import { ignore, Mutex } from '../../util/async.js';
import type { Rect } from '../../util/geometry.js';
import type { TestWindow, TestWindowEvent, TestWindowOptions } from '../test-window.js';
import { characterOf } from './keyboard/keysyms.js';
import { Layout } from './keyboard/layout.js';
import { readKeymap, readState } from './keyboard/xkb.js';
import { WINDOW_CHANGES } from './windows/watch.js';
import { pad, u8, u16, u32 } from './wire/bytes.js';
import { XConnection } from './wire/connection.js';
import { EventMask, type Events } from './wire/library.js';
import { getNumbers, setProperty } from './wire/properties.js';

const SIZE = { width: 560, height: 400 };
const CAPTION = { x: 20, y: 20, width: 520, height: 50 };
const Request = { CreateGC: 55, PutImage: 72 } as const;
const Z_PIXMAP = 2;
const INPUT_OUTPUT = 1;

/** As pixels, because an X server may have no font of its own. */
function renderCaption({ text, color: [red, green, blue] }: TestWindowOptions): Promise<Buffer> {
  // Red and blue change places, as X wants blue first.
  const svg = `<svg width="${CAPTION.width}" height="${CAPTION.height}">
    <rect width="100%" height="100%" fill="rgb(${blue},${green},${red})"/>
    <text x="10" y="35" font-family="sans-serif" font-size="28">${text}</text></svg>`;
  return sharp(Buffer.from(svg)).ensureAlpha().raw().toBuffer();
}

/** Gives the function that draws it. */
async function prepareCaption(x: XConnection, id: number, options: TestWindowOptions): Promise<() => Promise<void>> {
  const [context, pixels] = [x.newId(), await renderCaption(options)];
  await x.send('CreateGC', Request.CreateGC, 0, [u32(context, id, 0)]);
  const fields = [u32(id, context), u16(CAPTION.width, CAPTION.height, CAPTION.x, CAPTION.y), u8(0, x.depth), pad(2)];
  return () => x.send('PutImage', Request.PutImage, Z_PIXMAP, [...fields, pixels]).catch(ignore);
}

/** With the window manager's frame, counted from the window's own corner. */
async function frameOf(x: XConnection, id: number): Promise<Rect> {
  const [left = 0, right = 0, top = 0, bottom = 0] = await getNumbers(x, id, '_NET_FRAME_EXTENTS');
  const { width, height } = await x.call('GetGeometry', id);
  return { x: -left, y: -top, width: left + width + right, height: top + height + bottom };
}

async function characterTyped(x: XConnection, { keycode, buttons }: Events['KeyPress']): Promise<string> {
  const layout = new Layout(await readKeymap(x), await readState(x));
  return characterOf(layout.keysymAt(keycode, buttons)) ?? '';
}

export async function openTestWindow(options: TestWindowOptions, env: NodeJS.ProcessEnv): Promise<TestWindow> {
  const x = await XConnection.open(env);
  const id = x.newId();
  await x.call('CreateWindow', id, x.root, 160, 120, SIZE.width, SIZE.height, 0, 0, INPUT_OUTPUT, 0, {
    backgroundPixel: Buffer.from(options.color).readUIntBE(0, 3),
    eventMask: EventMask.Exposure | EventMask.ButtonPress | EventMask.KeyPress | WINDOW_CHANGES,
  });
  await setProperty(x, id, '_NET_WM_NAME', 'UTF8_STRING', options.title);
  x.on('Expose', await prepareCaption(x, id, options));

  const events: TestWindowEvent[] = [];
  const inOrder = new Mutex();
  const record = (make: () => Promise<TestWindowEvent>) =>
    inOrder.run(async () => events.push(await make())).catch(ignore);
  let text = '';
  x.on('KeyPress', (key) =>
    record(async () => {
      text += await characterTyped(x, key);
      return { type: 'text', text };
    }),
  );
  x.on('ButtonPress', (press) =>
    record(async () => {
      const frame = await frameOf(x, id);
      return { type: 'click', x: (press.x - frame.x) / frame.width, y: (press.y - frame.y) / frame.height };
    }),
  );
  await x.call('MapWindow', id);
  return { id, events, close: () => x.close() };
}
