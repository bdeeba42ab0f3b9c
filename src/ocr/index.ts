import { ScreenControlError } from '../protocol/errors.js';
import { abortable, Mutex } from '../util/async.js';
import type { Logger } from '../util/log.js';
import { isInstalled, notInstalled } from './packages.js';
import { ReaderProcess } from './reader-process.js';
import type { Ocr, OcrItem, RgbImage } from './types.js';

/** Each waiting request holds a whole picture in memory. */
const MAX_REQUESTS = 8;
/** The reader reports progress between small steps, so only a hang stays silent this long. */
const SILENCE_LIMIT_MS = 60_000;

export interface OcrOptions {
  log: Logger;
  silenceLimitMs?: number;
}

interface OwnOcr extends Ocr {
  /** Ends the process, unless it has work. */
  freeMemory(): Promise<void>;
}

/** Reads one picture at a time in a child process, which starts on first use and again after a failure. */
export function createOcr({ log, silenceLimitMs = SILENCE_LIMIT_MS }: OcrOptions): OwnOcr {
  const turns = new Mutex();
  const closing = new AbortController();
  let reader: ReaderProcess | undefined;
  let requests = 0;

  function readNow(image: RgbImage, signal: AbortSignal): Promise<OcrItem[]> {
    signal.throwIfAborted();
    closing.signal.throwIfAborted();
    if (!reader?.alive) reader = new ReaderProcess(log, silenceLimitMs);
    return reader.read(image, signal);
  }

  return {
    available: isInstalled,

    async read(image, signal) {
      if (!isInstalled()) throw notInstalled();
      checkSize(image);
      if (requests >= MAX_REQUESTS) {
        throw new ScreenControlError('RESOURCE_LIMIT', `${MAX_REQUESTS} OCR requests are already in progress.`, {
          remediation: 'Wait for one to finish, then retry.',
        });
      }
      requests++;
      const turn = turns.run(() => readNow(image, signal));
      return abortable(turn, signal).finally(() => requests--);
    },

    async freeMemory() {
      if (requests === 0) await reader?.stop(new ScreenControlError('CANCELLED', 'OCR was cancelled.'));
    },

    async close() {
      closing.abort(new ScreenControlError('CANCELLED', 'The server is shutting down.'));
      await reader?.stop(closing.signal.reason);
    },
  };
}

function checkSize({ width, height, data }: RgbImage): void {
  const whole = Number.isInteger(width) && Number.isInteger(height) && width > 0 && height > 0;
  if (whole && data.length === width * height * 3) return;
  throw new ScreenControlError('INTERNAL', `OCR was given ${data.length} bytes for ${width}x${height} RGB pixels.`);
}
