import type { Fields } from './tool.js';

/** The server sends a picture as the last field of its reply. */
const [PICTURE_START, PICTURE_END] = [',"b64":"', '"}'];

/** A reply's fields, in which a picture stays as the bytes of its base64, since it is only passed on. */
export function parseRelayedReply(chunks: Buffer[]): Fields {
  const [first = Buffer.of(), ...rest] = chunks;
  const field = first.indexOf(PICTURE_START);
  const b64 = [first.subarray(field + PICTURE_START.length), ...rest];
  const last = b64.pop() as Buffer;
  b64.push(last.subarray(0, -PICTURE_END.length));
  const isLastField = field >= 0 && last.subarray(-PICTURE_END.length).toString() === PICTURE_END;
  // A sandbox's server is not trusted, and with one of these it could write messages of its own to the client.
  const isPlain = (piece: Buffer): boolean => !['"', '\\', '\n'].some((character) => piece.includes(character));
  if (!isLastField || !b64.every(isPlain)) return JSON.parse(Buffer.concat(chunks).toString());
  return { ...JSON.parse(`${first.toString('utf8', 0, field)}}`), b64 };
}
