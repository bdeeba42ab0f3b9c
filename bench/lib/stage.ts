/** What is on the screen during a benchmark, and the receiver of its clicks. */
import sharp from 'sharp';
import { u16, u32 } from '../../src/platform/x11/wire/bytes.js';
import { XConnection } from '../../src/platform/x11/wire/connection.js';
import { EventMask } from '../../src/platform/x11/wire/library.js';
import type { Size } from '../../src/util/geometry.js';

const [CREATE_PIXMAP, CREATE_GC, COPY_AREA, PUT_IMAGE] = [53, 55, 62, 72];
const [WM_NAME, STRING] = [39, 31];
const Z_PIXMAP = 2;
const REQUEST_BYTES = 250_000;
const WORDS = 'the quick brown fox jumps over lazy dogs while seven agents open files and save 12,345 rows'.split(' ');

/** A page of text beside a sidebar, under a gradient. The two pages differ in every pixel. */
async function paintPage({ width, height }: Size, dark: boolean): Promise<Buffer> {
  const [paper, ink, side] = dark ? ['#1e2127', '#d7dae0', '#3a3f4b'] : ['#ffffff', '#202124', '#e8eaed'];
  const lines = Array.from({ length: Math.floor(height / 24) - 4 }, (_, row) => {
    const words = Array.from(
      { length: Math.floor(width / 64) },
      (_word, at) => WORDS[(row * 7 + at * at + Number(dark)) % WORDS.length],
    );
    return `<text x="20" y="${row * 24 + 100}">${WORDS[row % WORDS.length]}</text><text x="280" y="${row * 24 + 100}">${words.join(' ')}</text>`;
  });
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">
    <linearGradient id="bar"><stop stop-color="${side}"/><stop offset="1" stop-color="${paper}"/></linearGradient>
    <rect width="100%" height="100%" fill="${paper}"/><rect width="240" height="100%" fill="${side}"/>
    <rect width="100%" height="64" fill="url(#bar)"/>
    <g font-family="DejaVu Sans" font-size="15" fill="${ink}">${lines.join('')}</g></svg>`;
  return sharp(Buffer.from(svg), { unlimited: true }).ensureAlpha().raw().toBuffer();
}

export class Stage {
  clicks = 0;
  private shown = 0;
  private touches = 0;
  private readonly pages: number[] = [];
  private readonly window: number;
  private readonly brush: number;

  private constructor(
    private readonly x: XConnection,
    private readonly size: Size,
  ) {
    this.window = x.newId();
    this.brush = x.newId();
    x.on('ButtonPress', () => this.clicks++);
  }

  /** Covers the whole screen. It never takes the focus, so a terminal under it still gets the keys. */
  static async open(env: NodeJS.ProcessEnv, size: Size): Promise<Stage> {
    const stage = new Stage(await XConnection.open(env), size);
    const { x, window, brush } = stage;
    const values = { overrideRedirect: 1, eventMask: EventMask.ButtonPress };
    await x.call('CreateWindow', window, x.root, 0, 0, size.width, size.height, 0, 0, 0, 0, values);
    await x.call('MapWindow', window);
    await x.send('CreateGC', CREATE_GC, 0, [u32(brush, window, 0)]);
    for (const dark of [false, true]) stage.pages.push(await stage.upload(await paintPage(size, dark)));
    await stage.flip();
    return stage;
  }

  /** Changes the whole screen, and resolves once it shows. */
  async flip(): Promise<void> {
    const page = this.pages[++this.shown % 2] as number;
    const area = u16(0, 0, 0, 0, this.size.width, this.size.height);
    await this.x.send('CopyArea', COPY_AREA, 0, [u32(page, this.window, this.brush), area]);
  }

  /** Changes a word's worth of pixels, a little further along a line each time, as typing does. */
  async touchUp(): Promise<void> {
    const [width, height, perLine] = [100, 24, 15];
    const count = this.touches++;
    const line = Math.floor(count / perLine) % (Math.floor(this.size.height / height) - 4);
    const place = [280 + (count % perLine) * width, 82 + line * height];
    const page = this.pages[(this.shown + 1) % 2] as number;
    await this.x.send('CopyArea', COPY_AREA, 0, [
      u32(page, this.window, this.brush),
      u16(...place, ...place, width, height),
    ]);
  }

  /** Runs `work` while the screen scrolls 60 times a second, so that no frame is like the last. */
  async whileMoving<T>(work: () => Promise<T>): Promise<T> {
    const { x, window, brush, size } = this;
    let offset = 0;
    const scroll = setInterval(() => {
      offset = (offset + 1) % 200;
      void x.send('CopyArea', COPY_AREA, 0, [
        u32(this.pages[0] as number, window, brush),
        u16(0, offset, 0, 0, size.width, size.height - offset),
      ]);
    }, 1000 / 60);
    return work().finally(() => clearInterval(scroll));
  }

  /** Ordinary titled windows, for the window manager to take on. */
  async addWindows(count: number): Promise<void> {
    const { x } = this;
    for (let made = 0; made < count; made++) {
      const id = x.newId();
      await x.call('CreateWindow', id, x.root, 0, 0, 200, 100, 0, 0, 0, 0, {});
      await x.call('ChangeProperty', 0, id, WM_NAME, STRING, 8, Buffer.from(`Window ${id}`));
      await x.call('MapWindow', id);
    }
  }

  close(): Promise<void> {
    return this.x.close();
  }

  private async upload(pixels: Buffer): Promise<number> {
    const { x, brush, size } = this;
    const pixmap = x.newId();
    await x.send('CreatePixmap', CREATE_PIXMAP, x.depth, [u32(pixmap, x.root), u16(size.width, size.height)]);
    const rowBytes = size.width * 4;
    const rowsAtOnce = Math.floor(REQUEST_BYTES / rowBytes);
    for (let top = 0; top < size.height; top += rowsAtOnce) {
      const rows = pixels.subarray(top * rowBytes, (top + rowsAtOnce) * rowBytes);
      const place = u16(size.width, rows.length / rowBytes, 0, top);
      await x.send('PutImage', PUT_IMAGE, Z_PIXMAP, [u32(pixmap, brush), place, Buffer.of(0, x.depth, 0, 0), rows]);
    }
    return pixmap;
  }
}
