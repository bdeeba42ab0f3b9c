import { readFileSync } from 'node:fs';
import { errnoOf } from './files.js';

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be' | 'windows-1252';

export function readBytesIfExists(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    if (errnoOf(error) === 'ENOENT') return undefined;
    throw error;
  }
}

function isUtf8(bytes: Buffer): boolean {
  return Buffer.from(bytes.toString('utf8')).equals(bytes);
}

/** Our files begin with ASCII, so UTF-16 shows by its zero bytes even without a byte order mark. */
export function encodingOf(bytes: Buffer): Encoding {
  const [first, second, third, fourth] = bytes;
  if ((first === 0xff && second === 0xfe) || (first && second === 0 && third && fourth === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second && third === 0 && fourth)) return 'utf-16be';
  return isUtf8(bytes) ? 'utf-8' : 'windows-1252';
}

/** The lines of a file as Notepad, PowerShell or any editor saves it. Joined files have byte order marks inside. */
export function linesOf(bytes: Buffer, encoding: Encoding = encodingOf(bytes)): string[] {
  return new TextDecoder(encoding)
    .decode(bytes)
    .split(/\r\n|\r|\n/)
    .map((line) => line.replace(/^\uFEFF+/, ''));
}
