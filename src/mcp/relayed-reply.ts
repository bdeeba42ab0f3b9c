/**
 * A picture is written into the client's message unescaped, and a sandbox's server is not trusted. So a picture that
 * could end its string, and go on with messages of its own, is never passed on.
 */
import type { Fields } from './tool.js';

/** The server sends a picture as the last field of its reply. */
const [PICTURE_START, PICTURE_END] = [',"b64":"', '"}'];
const NOT_BASE64 = /[^A-Za-z\d+/=]/;

/** Far quicker than a check for base64, and enough to stay within a JSON string. */
const isPlain = (piece: Buffer): boolean => !['"', '\\', '\n'].some((character) => piece.includes(character));

function parseWhole(chunks: Buffer[]): Fields {
  const reply: Fields = JSON.parse(Buffer.concat(chunks).toString());
  const { b64 = '' } = reply;
  if (typeof b64 !== 'string' || NOT_BASE64.test(b64)) throw new Error('the picture is not base64');
  return reply;
}

/** A reply's fields, in which a picture stays as the bytes of its base64, since it is only passed on. */
export function parseRelayedReply(chunks: Buffer[]): Fields {
  const [first = Buffer.of(), ...rest] = chunks;
  const field = first.indexOf(PICTURE_START);
  const b64 = [first.subarray(field + PICTURE_START.length), ...rest];
  const last = b64.pop() as Buffer;
  b64.push(last.subarray(0, -PICTURE_END.length));
  const isLastField = field >= 0 && last.subarray(-PICTURE_END.length).toString() === PICTURE_END;
  if (!isLastField || !b64.every(isPlain)) return parseWhole(chunks);
  return { ...JSON.parse(`${first.toString('utf8', 0, field)}}`), b64 };
}
