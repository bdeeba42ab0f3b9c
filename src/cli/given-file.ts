/** A file that was named on the command line. */
import { readFile, stat } from 'node:fs/promises';
import { ScreenControlError } from '../protocol/errors.js';
import { errnoOf } from '../util/files.js';
import { EncodingError, linesOf } from '../util/text-file.js';

const MOST_MEGABYTES = 20;
const REASONS: Record<string, string> = { ENOENT: 'does not exist', EISDIR: 'is a folder' };

export function badFile(path: string, problem: string, remediation?: string): ScreenControlError {
  return new ScreenControlError('INVALID_ARGUMENT', `${path}: ${problem}`, { remediation });
}

export async function readGivenFile(path: string): Promise<Buffer> {
  const refuse = (error: unknown): never => {
    throw badFile(path, `it ${REASONS[errnoOf(error) ?? ''] ?? `cannot be read (${errnoOf(error)})`}.`);
  };
  const { size } = await stat(path).catch(refuse);
  if (size > MOST_MEGABYTES * 1024 * 1024) throw badFile(path, `it is larger than ${MOST_MEGABYTES} MB.`, 'Split it.');
  return readFile(path).catch(refuse);
}

/** With line feeds for line ends. `advice` replaces the usual one for bytes that are not text in `charset`. */
export function textOf(bytes: Buffer, name: string, options: { charset?: string; advice?: string } = {}): string {
  try {
    return linesOf(bytes, options.charset).join('\n');
  } catch (error) {
    if (!(error instanceof EncodingError)) throw error;
    const problem = options.charset ? `it cannot be read as ${options.charset}` : error.message;
    throw badFile(name, `${problem}.`, options.advice ?? error.advice);
  }
}
