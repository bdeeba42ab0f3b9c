import type { Fields } from './tool.js';

/** The server sends a picture as the last field of its reply. */
const [PICTURE_START, PICTURE_END] = [',"b64":"', '"}'];

/** A reply's fields, in which a picture stays as the bytes of its base64, since it is only passed on. */
export function parseRelayedReply(body: Buffer): Fields {
  const field = body.indexOf(PICTURE_START);
  const end = body.length - PICTURE_END.length;
  const b64 = body.subarray(field + PICTURE_START.length, end);
  // A sandbox's server is not trusted, and with one of these it could write messages of its own to the client.
  const isPlain = (): boolean => !['"', '\\', '\n'].some((character) => b64.includes(character));
  if (field < 0 || body.toString('latin1', end) !== PICTURE_END || !isPlain()) return JSON.parse(body.toString());
  return { ...JSON.parse(`${body.toString('utf8', 0, field)}}`), b64 };
}
