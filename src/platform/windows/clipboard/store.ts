/** The clipboard's contents. Reading waits on the program that owns them, so all of this is for a helper process. */
import { ScreenControlError } from '../../../protocol/errors.js';
import { poll } from '../../../util/async.js';
import type { Win32 } from '../native/api.js';
import * as c from '../native/constants.js';
import { lastFailure, wideText } from '../native/values.js';

export type Contents = Map<number, Buffer>;

const CONTENTION_MS = 3000;
/** Handles that cannot be copied. Windows makes each of these again from a format that can. */
const DERIVED = [c.CF_BITMAP, c.CF_PALETTE, c.CF_METAFILEPICT];
/** These point into the former owner, which lets go of them when it loses the clipboard. */
const OLE_LINKS = ['DataObject', 'Ole Private Data'];
/** With any data or none, these tell clipboard managers to leave the contents alone. */
const DO_NOT_MONITOR = ['ExcludeClipboardContentFromMonitorProcessing', 'Clipboard Viewer Ignore'];
const IN_HISTORY = 'CanIncludeInClipboardHistory';
/** Each of these, set to zero, keeps the contents out of the history, the cloud or clipboard managers. */
const KEEP_PRIVATE = [...DO_NOT_MONITOR, IN_HISTORY, 'CanUploadToCloudClipboard'];

export function privacyMarks(api: Win32): Contents {
  return new Map(KEEP_PRIVATE.map((name) => [api.RegisterClipboardFormatW(name), Buffer.alloc(4)]));
}

export const encodeText = (text: string): Buffer => Buffer.from(`${text}\0`, 'utf16le');

/** Only one program can have the clipboard open, and clipboard managers open it after every change. */
export async function withClipboard<T>(api: Win32, owner: number, use: () => T): Promise<T> {
  if (!(await poll(() => api.OpenClipboard(owner), { timeoutMs: CONTENTION_MS }))) {
    throw new ScreenControlError('OPERATION_FAILED', 'Another program is keeping the clipboard open.', {
      remediation: 'Retry. To type without the clipboard, use method "keys".',
      forPerson: 'Try again.',
    });
  }
  try {
    return use();
  } finally {
    api.CloseClipboard();
  }
}

export function readFormat(api: Win32, format: number): Buffer | undefined {
  const handle = api.GetClipboardData(format);
  if (!handle) return undefined;
  if (format === c.CF_ENHMETAFILE) {
    const bytes = Buffer.alloc(api.GetEnhMetaFileBits(handle, 0, null));
    return api.GetEnhMetaFileBits(handle, bytes.length, bytes) ? bytes : undefined;
  }
  const address = api.GlobalLock(handle);
  if (!address) return undefined;
  const bytes = Buffer.from(api.view(address, api.GlobalSize(handle)));
  api.GlobalUnlock(handle);
  return bytes;
}

/** Some password managers only keep their text out of the history. */
export function holdsSecret(api: Win32): boolean {
  const has = (name: string): boolean => Boolean(api.IsClipboardFormatAvailable(api.RegisterClipboardFormatW(name)));
  const allowsHistory = (): boolean => readFormat(api, api.RegisterClipboardFormatW(IN_HISTORY))?.[0] === 1;
  const isMarked = DO_NOT_MONITOR.some(has) || (has(IN_HISTORY) && !allowsHistory());
  const text = isMarked ? readFormat(api, c.CF_UNICODETEXT) : undefined;
  return text !== undefined && wideText(text) !== '';
}

/** In the owner's order of preference. */
export function readAll(api: Win32): Contents {
  const skipped = [...DERIVED, ...OLE_LINKS.map((name) => api.RegisterClipboardFormatW(name))];
  const marks = privacyMarks(api);
  const contents: Contents = new Map();
  for (let format = api.EnumClipboardFormats(0); format; format = api.EnumClipboardFormats(format)) {
    const isPrivateHandle = format >= c.CF_OWNERDISPLAY && format <= c.CF_GDIOBJLAST;
    const bytes = isPrivateHandle || skipped.includes(format) ? undefined : readFormat(api, format);
    // A mark may come with no data. Without it, what is private would enter the history when it is put back.
    const kept = bytes?.length ? bytes : marks.get(format);
    if (kept) contents.set(format, kept);
  }
  return contents;
}

function globalCopy(api: Win32, bytes: Buffer): number {
  const handle = api.GlobalAlloc(c.GMEM_MOVEABLE, bytes.length);
  if (!handle) return 0;
  bytes.copy(api.view(api.GlobalLock(handle), bytes.length));
  api.GlobalUnlock(handle);
  return handle;
}

/** On success, Windows owns the copy. */
export function writeFormat(api: Win32, format: number, bytes: Buffer): boolean {
  const isMetafile = format === c.CF_ENHMETAFILE;
  const handle = isMetafile ? api.SetEnhMetaFileBits(bytes.length, bytes) : globalCopy(api, bytes);
  if (!handle) return false;
  if (api.SetClipboardData(format, handle)) return true;
  (isMetafile ? api.DeleteEnhMetaFile : api.GlobalFree)(handle);
  return false;
}

export function replaceAll(api: Win32, contents: Contents): void {
  // One format that is refused must not cost the others.
  const writeAll = (): boolean[] => [...contents].map(([format, bytes]) => writeFormat(api, format, bytes));
  if (api.EmptyClipboard() && writeAll().every(Boolean)) return;
  throw lastFailure(api, 'OPERATION_FAILED', 'Windows did not change the clipboard', 'Retry.');
}
