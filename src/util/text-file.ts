import { readFileSync, statSync } from 'node:fs';
import { decodeText } from './decode.js';
import { errnoOf } from './files.js';

/** For a file of JSON that a person has typed. */
export const JSON_ADVICE = 'Put text in straight double quotes, a comma between items, and write a backslash twice.';

export class EncodingError extends Error {
  readonly advice = 'Open it in the editor that saved it, and save it as UTF-8.';

  constructor() {
    super("the file's encoding is neither UTF-8 nor UTF-16 with a byte-order mark");
  }
}

export function readBytesIfExists(path: string): Buffer | undefined {
  try {
    // The policy is looked for at every request, and an error's stack costs more than the look.
    return statSync(path, { throwIfNoEntry: false }) && readFileSync(path);
  } catch (error) {
    if (errnoOf(error) === 'ENOENT') return undefined;
    throw error;
  }
}

/** The lines of a file, with any line ends. Joined files have byte-order marks inside. */
export function linesOf(bytes: Buffer, charset?: string): string[] {
  const text = decodeText(bytes, charset);
  if (text === undefined) throw new EncodingError();
  return text.split(/\r\n|\r|\n/).map((line) => line.replace(/^\uFEFF+/, ''));
}
