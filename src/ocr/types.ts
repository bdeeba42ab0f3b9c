/** Packed RGB, three bytes a pixel, no padding. */
export interface RgbImage {
  width: number;
  height: number;
  data: Uint8Array;
}

/** `[x, y, width, height]` in the image's pixels. */
export type Box = [number, number, number, number];

/** Stands in an item's text for a stretch that could not be read. */
export const UNREADABLE = '\ufffd';

export function isWhollyUnreadable(text: string): boolean {
  return text.includes(UNREADABLE) && !/[\p{L}\p{N}]/u.test(text);
}

export interface Unreadable {
  /** In English, as `Tamil`. */
  script: string;
  /** The optional package that would read it, if that is all that is missing. */
  package?: string;
}

export interface OcrItem {
  text: string;
  box: Box;
  /** From 0 to 1. */
  confidence: number;
  /** In reading order. */
  words: { text: string; box: Box }[];
  /** Set when the text holds `UNREADABLE`, which may be all of it. */
  unreadable?: Unreadable;
}

export interface Ocr {
  /** Whether the optional packages are installed. Loads nothing. */
  available(): boolean;
  /** Items in reading order. Fails with `OCR_UNAVAILABLE` and the fix. The caller keeps `image`. */
  read(image: RgbImage, signal: AbortSignal): Promise<OcrItem[]>;
  close(): Promise<void>;
}
