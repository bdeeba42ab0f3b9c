import { closeSync, ftruncateSync } from 'node:fs';
import { ignore } from '../../../util/async.js';
import { perConnection, type XConnection } from '../wire/connection.js';
import { unlessRefused } from '../wire/errors.js';
import type { Callback } from '../wire/library.js';

const READ_AND_WRITE = 3;
const MAP_SHARED = 1;
const CLOSE_ON_EXEC = 1;
const MAP_FAILED = -1;

interface Memory {
  fd: number;
  size: number;
  buffer: Buffer;
}

/** How the `x11` package gets memory to share. Its own provider needs no native code, but copies every picture. */
interface Provider {
  create(size: number): Memory;
  sync(memory: Memory): void;
  destroy(memory: Memory): void;
}

interface Segment {
  size: number;
  buffer: Buffer;
  getImage(
    drawable: number,
    x: number,
    y: number,
    width: number,
    height: number,
    planes: number,
    format: number,
    offset: number,
    done: Callback<{ depth: number }>,
  ): void;
  detach(): void;
}

interface ShmExtension {
  provider: Provider | null;
  fdCapable: boolean;
  createSegment(size: number, done: Callback<Segment>): void;
}

/** Memory mapped into this process, so that the server writes pixels straight into our buffer. */
async function mappedProvider(): Promise<Provider> {
  const { default: koffi } = await import('koffi');
  const libc = koffi.load('libc.so.6');
  const memfdCreate = libc.func('int memfd_create(const char *, unsigned int)');
  const mmap = libc.func('void *mmap(void *, size_t, int, int, int, long)');
  const munmap = libc.func('int munmap(void *, size_t)');
  return {
    create(size) {
      const fd = memfdCreate('screen-control', CLOSE_ON_EXEC);
      ftruncateSync(fd, size);
      const address = mmap(null, size, READ_AND_WRITE, MAP_SHARED, fd, 0);
      if (BigInt.asIntN(64, koffi.address(address)) === BigInt(MAP_FAILED)) {
        closeSync(fd);
        throw new Error('out of memory');
      }
      return { fd, size, buffer: Buffer.from(koffi.view(address, size)) };
    },
    sync: ignore,
    destroy({ fd, size, buffer }) {
      munmap(buffer, size);
      closeSync(fd);
    },
  };
}

/** Notes the memory in use, which the package frees only when the server confirms, and so never once it has died. */
function freedOnEnd(x: XConnection, provider: Provider): Provider {
  const inUse = new Set<Memory>();
  const destroy = (memory: Memory): void => {
    if (inUse.delete(memory)) provider.destroy(memory);
  };
  // A picture that arrived just before the end is still read, in this turn of the event loop.
  x.onEnd(() => setImmediate(() => inUse.forEach(destroy)));
  const create = (size: number): Memory => {
    const memory = provider.create(size);
    inUse.add(memory);
    return memory;
  };
  return { ...provider, create, destroy };
}

/** One segment that grows to the largest picture asked for. The caller takes one picture at a time. */
class SharedMemory {
  private segment: Segment | undefined;
  private refused = false;

  constructor(
    private readonly x: XConnection,
    private readonly extension: ShmExtension,
  ) {}

  /** Undefined if memory cannot be shared after all, as across a forwarded socket. */
  async reserve(size: number): Promise<Segment | undefined> {
    if (this.refused || (this.segment && this.segment.size >= size)) return this.segment;
    this.release();
    const created = this.x.track<Segment>('ShmAttach', (done) => this.extension.createSegment(size, done));
    this.segment = await created.catch(unlessRefused);
    this.refused = !this.segment;
    return this.segment;
  }

  release(): void {
    this.segment?.detach();
    this.segment = undefined;
  }
}

export const sharedMemory = perConnection(async (x) => {
  const loaded = x.track<ShmExtension>('MIT-SHM', (done, client) => client.require('shm', done));
  const extension = await loaded.catch(unlessRefused);
  if (!extension?.fdCapable) return undefined;
  const provider = (await mappedProvider().catch(ignore)) ?? extension.provider;
  if (!provider) return undefined;
  extension.provider = freedOnEnd(x, provider);
  return new SharedMemory(x, extension);
});
