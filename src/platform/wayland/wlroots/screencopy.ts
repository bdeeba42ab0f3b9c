import { ScreenControlError } from '../../../protocol/errors.js';
import { Mutex } from '../../../util/async.js';
import { intersect, type Rect } from '../../../util/geometry.js';
import type { Monitor, Pixels, Screen } from '../../types.js';
import { toMonitor } from '../layout.js';
import type { Output, Outputs } from '../outputs.js';
import { type Channels, compose, upright } from '../pixels.js';
import type { Connection, WaylandObject } from '../wire/connection.js';
import { type Mapping, map, memoryFile } from '../wire/libc.js';

const WITHOUT_CURSOR = 0;
const Y_INVERTED = 1;

const fourcc = (name: string): number => Buffer.from(name).readUInt32LE();
const FORMATS = new Map<number, Channels>([
  [0, 'bgr'],
  [1, 'bgr'],
  [fourcc('XB24'), 'rgb'],
  [fourcc('AB24'), 'rgb'],
  [fourcc('XR30'), 'bgr10'],
  [fourcc('AR30'), 'bgr10'],
  [fourcc('XB30'), 'rgb10'],
  [fourcc('AB30'), 'rgb10'],
]);

type BufferFormat = [format: number, width: number, height: number, stride: number];

interface SharedBuffer extends Mapping {
  bufferFormat: BufferFormat;
  object: WaylandObject;
}

/** Has the compositor copy each monitor into memory that it shares with us. */
export class Screencopy implements Screen {
  private readonly manager: WaylandObject;
  private readonly shm: WaylandObject;
  /** By output. One capture at a time uses them. */
  private readonly buffers = new Map<WaylandObject, SharedBuffer>();
  private readonly turns = new Mutex();

  constructor(
    private readonly connection: Connection,
    private readonly outputs: Outputs,
  ) {
    this.manager = connection.bind('zwlr_screencopy_manager_v1');
    this.shm = connection.bind('wl_shm');
  }

  async monitors(): Promise<Monitor[]> {
    return (await this.outputs.list()).map(toMonitor);
  }

  grab<T>(rect: Rect, use: (pixels: Pixels) => T): Promise<T> {
    return this.turns.run(async () => {
      const outputs = await this.outputs.list();
      this.releaseAllBut(outputs);
      const touched = outputs.filter((output) => intersect(output.rect, rect));
      return use(compose(rect, await Promise.all(touched.map((output) => this.capture(output)))));
    });
  }

  close(): Promise<void> {
    return this.turns.run(() => this.releaseAllBut([]));
  }

  private async capture(output: Output): Promise<Pixels> {
    const frame = this.manager.create('capture_output', 'zwlr_screencopy_frame_v1', WITHOUT_CURSOR, output.object.id);
    const failed = new ScreenControlError('CAPTURE_FAILED', 'The compositor could not copy a monitor.', {
      remediation: 'Check that the monitor is on, then retry.',
    });
    const next = <T extends unknown[]>(event: string): Promise<T> =>
      this.connection.expect<T>((resolve, reject) => {
        frame.once(event, (...args) => resolve(args as T)).once('failed', () => reject(failed));
      });
    try {
      const bufferFormat = await next<BufferFormat>('buffer');
      const [format, width, height, stride] = bufferFormat;
      const channels = FORMATS.get(format);
      if (!channels) throw failed.with({ message: `Pixel format 0x${format.toString(16)} is not supported.` });
      const { object, data } = this.bufferFor(output.object, bufferFormat);
      let upsideDown = false;
      frame.on('flags', (flags: number) => {
        upsideDown = (flags & Y_INVERTED) !== 0;
      });
      frame.send('copy', object.id);
      await next('ready');
      return upright({ data, width, height, stride, channels, transform: output.transform, upsideDown }, output.rect);
    } finally {
      frame.destroy();
    }
  }

  private bufferFor(output: WaylandObject, bufferFormat: BufferFormat): SharedBuffer {
    const kept = this.buffers.get(output);
    if (kept?.bufferFormat.join() === bufferFormat.join()) return kept;
    this.release(output);
    const [format, width, height, stride] = bufferFormat;
    const fd = memoryFile(stride * height);
    const mapping = map(fd, stride * height);
    const pool = this.shm.create('create_pool', 'wl_shm_pool', fd, stride * height);
    const object = pool.create('create_buffer', 'wl_buffer', 0, width, height, stride, format);
    pool.destroy();
    const buffer = { ...mapping, bufferFormat, object };
    this.buffers.set(output, buffer);
    return buffer;
  }

  private releaseAllBut(outputs: Output[]): void {
    for (const output of this.buffers.keys()) {
      if (!outputs.some(({ object }) => object === output)) this.release(output);
    }
  }

  private release(output: WaylandObject): void {
    this.buffers.get(output)?.object.destroy();
    this.buffers.get(output)?.unmap();
    this.buffers.delete(output);
  }
}
