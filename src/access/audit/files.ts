import { appendFileSync, existsSync, renameSync, statSync } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { join } from 'node:path';
import { AuditEntry } from '../../protocol/operations/access.js';
import { ignore } from '../../util/async.js';
import { readIfExists } from '../../util/files.js';

const OLD_FILES = 4;
const FILE_BYTES = 4 * 2 ** 20;
const PROBE_BYTES = 8192;

function parseEntry(line: string): AuditEntry[] {
  try {
    return [AuditEntry.parse(JSON.parse(line))];
  } catch {
    // A crash or a full disk can leave half a line.
    return [];
  }
}

function seqOf(lines: string): number {
  return Number(/^\{"seq":(\d+),/m.exec(lines)?.[1]);
}

/** A place shortly before the first entry that follows `after`, found by halving. It may be within a line. */
async function offsetBefore(file: FileHandle, after: number): Promise<number> {
  let [low, high] = [0, (await file.stat()).size];
  while (high - low > PROBE_BYTES) {
    const middle = Math.floor((low + high) / 2);
    const { buffer } = await file.read(Buffer.alloc(PROBE_BYTES), 0, PROBE_BYTES, middle);
    if (seqOf(buffer.toString('latin1')) <= after) low = middle;
    else high = middle;
  }
  return low;
}

/** `audit.jsonl`, and its forerunners `audit.1.jsonl` to `audit.4.jsonl`. */
export class AuditFiles {
  /** The newest first. */
  private readonly paths: [string, ...string[]];
  private mayEndMidLine = false;

  constructor(
    dataDir: string,
    private readonly fileBytes = FILE_BYTES,
    /** Makes a new file private, where its mode does not. */
    private readonly restrict?: (path: string) => void,
  ) {
    const older = Array.from({ length: OLD_FILES }, (_, index) => join(dataDir, `audit.${index + 1}.jsonl`));
    this.paths = [join(dataDir, 'audit.jsonl'), ...older];
  }

  /** The last entries written, at least `count` if there are as many. */
  async newest(count: number): Promise<AuditEntry[]> {
    let entries: AuditEntry[] = [];
    for (const path of this.paths) {
      const text = (await readIfExists(path)) ?? '';
      if (path === this.paths[0]) this.mayEndMidLine = /[^\n]$/.test(text);
      entries = [
        ...text
          .split('\n')
          .slice(-2 * count)
          .flatMap(parseEntry),
        ...entries,
      ];
      if (entries.length >= count) break;
    }
    return entries;
  }

  /** Costs what it gives, and not what comes before, as a long log is read in many pages. */
  async following(after: number, limit: number): Promise<AuditEntry[]> {
    // Opened together, so that a rotation during the reading moves none of them away.
    const files = await Promise.all(this.paths.toReversed().map((path) => open(path).catch(ignore)));
    const entries: AuditEntry[] = [];
    try {
      for (const file of files) {
        if (!file) continue;
        for await (const line of file.readLines({ start: await offsetBefore(file, after), autoClose: false })) {
          if (seqOf(line) > (entries.at(-1)?.seq ?? after)) entries.push(...parseEntry(line));
          if (entries.length === limit) return entries;
        }
      }
      return entries;
    } finally {
      await Promise.all(files.map((file) => file?.close()));
    }
  }

  /** Synchronous, so that an action that was answered is in the file even if the server is killed next. */
  append(entry: AuditEntry): void {
    const [path] = this.paths;
    const line = `${this.mayEndMidLine ? '\n' : ''}${JSON.stringify(entry)}\n`;
    const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
    try {
      appendFileSync(path, line, { mode: 0o600 });
      this.mayEndMidLine = false;
    } catch (error) {
      this.mayEndMidLine = true;
      throw error;
    }
    if (size === 0) this.restrict?.(path);
    if (size + line.length >= this.fileBytes) this.rotate();
  }

  /** Only as far as the first gap, so that a rename which keeps failing, as on Windows with a reader, loses nothing. */
  private rotate(): void {
    const gap = this.paths.findIndex((path) => !existsSync(path));
    for (let index = gap === -1 ? OLD_FILES : gap; index > 0; index--) {
      renameSync(this.paths[index - 1] as string, this.paths[index] as string);
    }
  }
}
