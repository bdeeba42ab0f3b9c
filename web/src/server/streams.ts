/** Readers for the replies that stay open. `EventSource` and `<img>` could not send the token in a header. */

async function* chunksOf({ body }: Response): AsyncGenerator<Uint8Array> {
  const reader = body?.getReader();
  for (let read = await reader?.read(); read && !read.done; read = await reader?.read()) yield read.value;
}

export async function* textOf(response: Response): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  for await (const chunk of chunksOf(response)) yield decoder.decode(chunk, { stream: true });
}

export async function* linesOf(response: Response): AsyncGenerator<string, void> {
  let rest = '';
  for await (const text of textOf(response)) {
    const lines = (rest + text).split('\n');
    rest = lines.pop() ?? '';
    yield* lines;
  }
}

type Bytes = Uint8Array<ArrayBuffer>;

const encode = (text: string): Bytes => new TextEncoder().encode(text);
const HEAD_END = encode('\r\n\r\n');
const CUT_OFF = encode('X-Cut-Off: 1');
const BOUNDARY = encode('\r\n--frame\r\n');

function find(bytes: Bytes, wanted: Bytes, from: number): number {
  const first = wanted[0] ?? 0;
  let at = bytes.indexOf(first, from);
  while (at >= 0 && wanted.some((byte, index) => bytes[at + index] !== byte)) at = bytes.indexOf(first, at + 1);
  return at;
}

function join(first: Bytes, second: Uint8Array): Bytes {
  const joined = new Uint8Array(first.length + second.length);
  joined.set(first);
  joined.set(second, first.length);
  return joined;
}

export interface Frame {
  jpeg: Bytes;
  /** A menu or dialog of the watched window reaches beyond the picture. */
  isCutOff: boolean;
}

/** The pictures of an MJPEG stream. Of several that arrive together, only the newest. */
export async function* framesOf(response: Response, onData: () => void): AsyncGenerator<Frame> {
  let pending = new Uint8Array(0);
  for await (const chunk of chunksOf(response)) {
    onData();
    const searched = Math.max(0, pending.length - BOUNDARY.length);
    pending = join(pending, chunk);
    let newest: Frame | undefined;
    for (let end = find(pending, BOUNDARY, searched); end >= 0; end = find(pending, BOUNDARY, 0)) {
      const headEnd = find(pending, HEAD_END, 0);
      const isCutOff = find(pending.subarray(0, headEnd), CUT_OFF, 0) >= 0;
      newest = { jpeg: pending.subarray(headEnd + HEAD_END.length, end), isCutOff };
      pending = pending.subarray(end + BOUNDARY.length);
    }
    if (newest) yield newest;
  }
}
