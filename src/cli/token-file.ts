import { invalidArgument } from '../protocol/errors.js';
import { readGivenFile, textOf } from './given-file.js';

/** Long enough that it cannot be guessed, and fit for a header. */
const TOKEN = /^[!-~]{24,200}$/;

export async function readTokenFile(path: string): Promise<string> {
  const token = textOf(await readGivenFile(path), path).trim();
  if (TOKEN.test(token)) return token;
  throw invalidArgument(
    '--token-file',
    `${path} must hold one token of 24 to 200 ASCII characters, without spaces`,
    'Make one with `openssl rand -hex 24`.',
  );
}
