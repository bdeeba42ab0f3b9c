import type { IncomingMessage } from 'node:http';
import { type ParseError, parse } from 'jsonc-parser';
import { invalidArgument, ScreenControlError } from '../protocol/errors.js';
import { decodeText } from '../util/decode.js';
import { header } from './headers.js';

const MOST_SEARCHED = 2 ** 16;

/** A web page can send a form or plain text to any address unasked, but not JSON. */
export function requireJsonType(request: IncomingMessage): void {
  if (/^application\/([\w.-]+\+)?json\s*(;|$)/i.test(header(request, 'content-type') ?? '')) return;
  throw new ScreenControlError('UNSUPPORTED_MEDIA_TYPE', 'A POST must have a JSON content type.', {
    remediation: 'Send the header Content-Type: application/json.',
  });
}

export function tooLarge(limit: number): ScreenControlError {
  return new ScreenControlError('PAYLOAD_TOO_LARGE', `The body is larger than ${limit / 2 ** 20} MiB.`, {
    remediation: 'Send less in one request.',
  });
}

export function decodeBody(bytes: Buffer, contentType = ''): string {
  const text = decodeText(bytes, /charset="?([\w-]+)/i.exec(contentType)?.[1]);
  if (text !== undefined) return text;
  throw invalidArgument('body', 'is not valid UTF-8', 'Send UTF-8, or write other characters as \\u escapes.');
}

/** Where the first mistake is. This parser is slow and recursive, so long or very deep text gets no answer. */
function offsetOfMistake(text: string): number | undefined {
  if (text.length > MOST_SEARCHED) return undefined;
  const errors: ParseError[] = [];
  try {
    parse(text, errors, { disallowComments: true });
  } catch {
    // The stack overflowed.
  }
  return errors[0]?.offset;
}

/** An empty body is `{}`. The parser's message is left out, as it quotes the body. */
export function parseBody(text: string, arrayField?: string): Record<string, unknown> {
  if (text.trim() === '') return {};
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    const offset = offsetOfMistake(text);
    const remediation = 'In cmd.exe, put the JSON in double quotes and write its own quotes as \\".';
    throw invalidArgument(
      'body',
      `is not valid JSON${offset === undefined ? '' : ` at position ${offset}`}`,
      text.startsWith("'") ? remediation : undefined,
    );
  }
  if (arrayField && Array.isArray(value)) return { [arrayField]: value };
  if (typeof value !== 'object' || value === null || Array.isArray(value))
    throw invalidArgument('body', 'must be a JSON object');
  return value as Record<string, unknown>;
}

/** The rest of a body that is too large is discarded and not cut off, so that the client can read the refusal. */
export function readBody(request: IncomingMessage, limit: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let length = 0;
    request.on('data', (chunk: Buffer) => {
      length += chunk.length;
      if (length <= limit) chunks.push(chunk);
      else reject(tooLarge(limit));
    });
    request.on('end', () => resolve(Buffer.concat(chunks))).on('error', reject);
  });
}
