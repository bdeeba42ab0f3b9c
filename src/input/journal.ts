/**
 * What the server has done to the desktop and not yet undone. The guardian reads it when the server dies, and the
 * next start reads it if both did.
 */
import { closeSync, openSync, readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import type { Backend, Json, Leftovers } from '../platform/types.js';
import { removeIfExists } from '../util/files.js';
import { type HeldSnapshot, runAllThenThrow } from './held.js';

/** Room taken at the start, so that a disk that fills later cannot stop a key from being recorded. */
const RESERVED_BYTES = 32 * 1024;

export interface JournalContents extends HeldSnapshot {
  /** The display that it all applies to. */
  display: string;
  leftovers: Record<string, Json>;
}

export const JOURNAL_NAME = /^held-\d+-\w+\.json$/;

export class Journal implements Leftovers {
  readonly path: string;
  private file: number | undefined;
  private readonly contents: JournalContents;
  private length = RESERVED_BYTES;

  constructor(dataDir: string, display: string) {
    this.path = join(dataDir, `held-${process.pid}-${Date.now().toString(36)}.json`);
    this.contents = { display, codes: [], buttons: [], leftovers: {} };
    this.file = openSync(this.path, 'w', 0o600);
    this.write();
  }

  set(name: string, value: Json | undefined): void {
    if (value === undefined) delete this.contents.leftovers[name];
    else this.contents.leftovers[name] = value;
    this.write();
  }

  setHeld(held: HeldSnapshot): void {
    Object.assign(this.contents, held);
    this.write();
  }

  /** The file stays if anything could not be undone. */
  close(): void {
    if (this.file !== undefined) closeSync(this.file);
    this.file = undefined;
    if (isClean(this.contents)) removeIfExists(this.path);
  }

  /** One write in place, padded over the last. It need only outlive this process, not the machine, so no sync. */
  private write(): void {
    if (this.file === undefined) return;
    const json = Buffer.from(JSON.stringify(this.contents));
    const padded = Buffer.alloc(Math.max(json.length, this.length), ' ');
    json.copy(padded);
    writeSync(this.file, padded, 0, padded.length, 0);
    this.length = json.length;
  }
}

export function isClean({ codes, buttons, leftovers }: JournalContents): boolean {
  return codes.length === 0 && buttons.length === 0 && Object.keys(leftovers).length === 0;
}

/** Undefined when it is gone or, after a power cut, unreadable. Nothing is held after one. */
export function readJournal(path: string): JournalContents | undefined {
  try {
    const contents = JSON.parse(readFileSync(path, 'utf8')) as JournalContents;
    return Array.isArray(contents.codes) && Array.isArray(contents.buttons) && contents.leftovers
      ? contents
      : undefined;
  } catch {
    return undefined;
  }
}

export async function undo({ codes, buttons, leftovers }: JournalContents, backend: Backend): Promise<void> {
  await runAllThenThrow([
    ...buttons.map((button) => () => backend.pointer.button(button, false, 1)),
    ...codes.toReversed().map((code) => () => backend.keyboard.send(code, false)),
    () => backend.recover(leftovers),
  ]);
}
