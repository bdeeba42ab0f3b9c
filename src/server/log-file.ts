import { once } from 'node:events';
import { fstatSync, lstatSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { pino } from 'pino';
import { ignore } from '../util/async.js';

const FILE_BYTES = 10 * 2 ** 20;
const OLD_FILES = 4;
const MODE = 0o600;

type Destination = ReturnType<typeof pino.destination>;

/** The file of `--log`, and its older parts, whose names end in `.1` to `.4`. */
export class LogFile {
  /** Synchronous, so that no line is lost however the process ends. What a full disk refuses waits in memory. */
  private readonly destination: Destination;
  private rotateAt: number;
  /** The rotation that is under way. */
  rotation: Promise<void> | undefined;

  constructor(
    private readonly path: string,
    /** Makes a new file private, where its mode does not. */
    private readonly restrict: (path: string) => Promise<void>,
    private readonly fileBytes = FILE_BYTES,
  ) {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    this.destination = pino.destination({ dest: path, mode: MODE, sync: true, maxLength: 2 ** 20 }).on('error', ignore);
    // A link, a pipe or a device, such as /dev/stdout, is not ours to rename.
    this.rotateAt = lstatSync(path).isFile() ? fileBytes : Number.POSITIVE_INFINITY;
  }

  write(line: string): void {
    this.destination.write(line);
    const { size } = fstatSync((this.destination as Destination & { fd: number }).fd);
    if (size < this.rotateAt || this.rotation) return;
    this.rotation = this.rotate()
      // Windows renames no file that a reader holds, and every try shifts the older ones, so tries are far apart.
      .then(
        () => this.fileBytes,
        () => size + this.fileBytes,
      )
      .then((rotateAt) => {
        this.rotateAt = rotateAt;
        this.rotation = undefined;
      });
  }

  /**
   * The library rotates a full file as it opens it. It is given no lines, as it writes them late and gives up for good
   * on a full disk. Those that come meanwhile go to the end of the renamed file.
   */
  private async rotate(): Promise<void> {
    const { createStream } = await import('rotating-file-stream');
    const stream = createStream(this.path, { size: `${this.fileBytes}B`, rotate: OLD_FILES, mode: MODE });
    await once(stream.on('error', ignore).end(), 'close');
    await this.restrict(this.path).catch(ignore);
    this.destination.reopen();
  }
}
