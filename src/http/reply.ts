import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { finished } from 'node:stream';
import { Media, PictureInJson, type Result } from '../api/handler.js';
import { cancelledError, type ScreenControlError } from '../protocol/errors.js';
import { abortable, ignore } from '../util/async.js';
import { isTakeover } from './headers.js';

const HEADERS = { 'Cache-Control': 'no-store', 'X-Content-Type-Options': 'nosniff' };
const CLIENT_GONE = cancelledError('the client disconnected');
const JSON_TYPE = 'application/json; charset=utf-8';

function sendBytes(response: ServerResponse, status: number, type: string, body: Buffer | string): void {
  response.writeHead(status, { ...HEADERS, 'Content-Type': type, 'Content-Length': Buffer.byteLength(body) });
  endWith(response, body);
}

function endWith(response: ServerResponse, last: Buffer | string): void {
  if (response.req.complete) return void response.end(last);
  // A connection that is closed while the client still sends is reset, and the client never reads the refusal.
  response.write(last);
  finished(response.req.resume(), () => response.end());
}

export function sendJson(response: ServerResponse, status: number, body: object): void {
  sendBytes(response, status, JSON_TYPE, JSON.stringify(body));
}

/** Base64 needs no escaping, and looking for it takes longer than sending. It goes last, where an MCP relay finds it. */
function sendWithPicture(response: ServerResponse, fields: object, b64: string[]): void {
  const [head, tail] = [`${JSON.stringify({ ok: true, ...fields }).slice(0, -1)},"b64":"`, '"}'];
  const length = b64.reduce((sum, piece) => sum + piece.length, Buffer.byteLength(head) + tail.length);
  response.writeHead(200, { ...HEADERS, 'Content-Type': JSON_TYPE, 'Content-Length': length });
  response.write(head);
  for (const piece of b64) response.write(piece, 'latin1');
  endWith(response, tail);
}

/** A takeover request is the person's own, from the web page. */
export function sendError(response: ServerResponse, error: ScreenControlError): void {
  const for_person = isTakeover(response.req) ? error.forPerson : undefined;
  if (response.headersSent) response.destroy();
  else sendJson(response, error.status, { ...error.toBody(), for_person });
}

/** Aborts when the client goes away, and also once the reply has ended. */
export function abortOnClose(response: ServerResponse): AbortSignal {
  const life = new AbortController();
  if (response.destroyed) life.abort(CLIENT_GONE);
  else response.once('close', () => life.abort(CLIENT_GONE));
  return life.signal;
}

/** The next chunk is asked for only when the last has gone out, so a slow reader gets the newest and costs no memory. */
async function sendStream(
  response: ServerResponse,
  type: string,
  chunks: AsyncIterable<Buffer | string>,
  ended: AbortSignal,
): Promise<void> {
  response.writeHead(200, { ...HEADERS, 'Content-Type': type, Connection: 'close' });
  response.flushHeaders();
  try {
    for await (const chunk of chunks) {
      if (!response.write(chunk)) await abortable(once(response, 'drain'), ended);
    }
  } finally {
    if (response.writableNeedDrain) response.destroy();
    else response.end();
  }
}

/** `ended` stops a stream whose reader has stalled. */
export async function sendResult(response: ServerResponse, result: Result, ended: AbortSignal): Promise<void> {
  if (result instanceof PictureInJson) return sendWithPicture(response, result.fields, result.base64Pieces());
  if (!(result instanceof Media)) {
    const { b64, ...fields } = result;
    if (typeof b64 === 'string') return sendWithPicture(response, fields, [b64]);
    return sendJson(response, 200, { ok: true, ...result });
  }
  if (Buffer.isBuffer(result.body)) return sendBytes(response, 200, result.type, result.body);
  // Once the head is out, a stream can only end. Its reader learns why by asking again.
  await sendStream(response, result.type, result.body, ended).catch(ignore);
}
