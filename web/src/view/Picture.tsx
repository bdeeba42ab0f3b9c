import { useEffect, useRef } from 'preact/hooks';
import { ApiError, open, type RequestOf, toApiError } from '../server/api.js';
import { connection } from '../server/state.js';
import { framesOf } from '../server/streams.js';
import { useStore } from '../store.js';
import { repeat, untilCleanUp, watchSilence } from '../timing.js';
import { namingOf, source } from './source.js';

const RETRY_MS = 1000;
/** A stream sends its frames even while nothing moves. */
const SILENCE_MS = 10_000;
const STALLED = new ApiError('CAPTURE_FAILED', 'The server has stopped sending pictures.', 'This page keeps waiting.');

/** `cut off` shows a window whose menu or dialog reaches beyond it. */
export type PictureState = 'loading' | 'showing' | 'cut off' | ApiError;

interface Props {
  request: RequestOf<'stream'>;
  onState(state: PictureState): void;
}

async function draw(canvas: HTMLCanvasElement, jpeg: BlobPart, signal: AbortSignal): Promise<void> {
  const bitmap = await createImageBitmap(new Blob([jpeg]));
  if (!signal.aborted) {
    if (canvas.width !== bitmap.width) canvas.width = bitmap.width;
    if (canvas.height !== bitmap.height) canvas.height = bitmap.height;
    canvas.getContext('2d', { alpha: false })?.drawImage(bitmap, 0, 0);
  }
  bitmap.close();
}

function isSame(a: Uint8Array, b: Uint8Array | undefined): boolean {
  if (a.length !== b?.length) return false;
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return false;
  return true;
}

async function play(canvas: HTMLCanvasElement, { request, onState }: Props, signal: AbortSignal): Promise<void> {
  // Its own signal, so that a picture that cannot be decoded does not leave the connection open.
  const attempt = new AbortController();
  signal.addEventListener('abort', () => attempt.abort(), { signal: attempt.signal });
  try {
    const [fields, options] = namingOf(source.value);
    const onData = watchSilence(SILENCE_MS, () => onState(STALLED), attempt.signal);
    const stream = await open('stream', { ...request, ...fields }, { ...options, signal: attempt.signal });
    let last: Uint8Array | undefined;
    for await (const { jpeg, isCutOff } of framesOf(stream, onData)) {
      if (!isSame(jpeg, last)) await draw(canvas, jpeg, signal);
      if (!signal.aborted) onState(isCutOff ? 'cut off' : 'showing');
      last = jpeg;
    }
    // The next try tells why it has ended.
    if (!signal.aborted) onState('loading');
  } catch (error) {
    if (!signal.aborted) onState(toApiError(error));
  } finally {
    attempt.abort();
  }
}

/** The live picture. It streams only while the page is connected, which a hidden one is not. */
export function Picture(props: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const isLive = useStore(connection) === 'live';
  useEffect(() => {
    const target = canvas.current;
    if (!isLive || !target) return props.onState('loading');
    return untilCleanUp((signal) => repeat(() => play(target, props, signal), RETRY_MS, signal));
  }, [isLive, JSON.stringify(props.request)]);
  return <canvas ref={canvas} role="img" aria-label="Live picture of the desktop" />;
}
