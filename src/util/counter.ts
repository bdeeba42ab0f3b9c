import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** So many numbers are taken from the file at a time, and a restart skips what is left of them. */
const BLOCK = 20;

function readCount(path: string): number {
  try {
    const count = Number(readFileSync(path, 'utf8'));
    return Number.isSafeInteger(count) && count > 0 ? count : 0;
  } catch {
    return 0;
  }
}

/** Numbers that go on across restarts, so that one which a caller has kept never comes to name something else. */
export class Counter {
  /** Numbers up to this one belong to earlier runs. */
  readonly start: number;
  private readonly path: string;
  private last: number;
  private reserved: number;

  constructor(dataDir: string, name: string) {
    this.path = join(dataDir, `${name}.count`);
    this.start = readCount(this.path);
    this.last = this.start;
    this.reserved = this.start;
  }

  next(): number {
    if (++this.last > this.reserved) this.reserve(this.last - 1 + BLOCK);
    return this.last;
  }

  private reserve(count: number): void {
    try {
      // Written over the old number, which is never longer, so that neither a crash nor a full disk empties the file.
      writeFileSync(this.path, String(count), {
        flag: this.reserved > 0 && existsSync(this.path) ? 'r+' : 'w',
        mode: 0o600,
      });
      this.reserved = count;
    } catch {
      // A folder that cannot be written must not blind the caller. The next number tries again.
    }
  }
}
