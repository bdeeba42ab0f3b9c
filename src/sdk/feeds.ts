/** Readers of the two replies that stay open. Each ends, without an error, when its connection does. */
import type { Readable } from 'node:stream';
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { ignore } from '../util/async.js';
import type { ServerEvent } from './types.js';

const END_OF_HEADERS = '\r\n\r\n';
const END_OF_PART = '\r\n--frame\r\n';

/** The JPEGs of an MJPEG body. It is read as it comes, so that a slow consumer skips frames and never gets an old one. */
export async function* newestFrames(body: Readable): AsyncGenerator<Uint8Array> {
  let unread = Buffer.alloc(0);
  let newest: Buffer | undefined;
  let wake: () => void = ignore;
  body.on('error', ignore).on('close', () => wake());
  body.on('data', (chunk: Buffer) => {
    unread = Buffer.concat([unread, chunk]);
    for (let end = unread.indexOf(END_OF_PART); end !== -1; end = unread.indexOf(END_OF_PART)) {
      newest = unread.subarray(unread.indexOf(END_OF_HEADERS) + END_OF_HEADERS.length, end);
      unread = unread.subarray(end + END_OF_PART.length);
      wake();
    }
  });
  while (!body.destroyed) {
    if (!newest) {
      await new Promise<void>((resolve) => {
        wake = resolve;
      });
    }
    const frame = newest;
    newest = undefined;
    if (frame) yield frame;
  }
}

async function* textOf(body: Readable): AsyncGenerator<string> {
  try {
    yield* body.setEncoding('utf8');
  } catch {
    // A broken connection is an end like any other. Asking again tells the reason.
  }
}

/** Server-sent events. Kinds that a later server may add are passed over. */
export async function* serverEvents(body: Readable): AsyncGenerator<ServerEvent> {
  const messages: EventSourceMessage[] = [];
  const parser = createParser({ onEvent: (message) => messages.push(message) });
  for await (const text of textOf(body)) {
    parser.feed(text);
    for (const { event, data } of messages.splice(0)) {
      if (event === 'state') yield { type: 'state', state: JSON.parse(data) };
      if (event === 'audit') yield { type: 'audit', entry: JSON.parse(data) };
    }
  }
}
