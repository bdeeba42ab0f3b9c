import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding.js';

/**
 * A byte-order mark comes before the declared charset, as in a browser: Windows PowerShell saves UTF-16 with one.
 * Undefined if the bytes are not text in that encoding, as a guess would give the wrong characters.
 */
export function decodeText(bytes: Uint8Array, charset = 'utf-8'): string | undefined {
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? charset, { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}
