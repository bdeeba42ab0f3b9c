/** Whether a field holds what was typed into it. */
import { withLineFeeds } from '../../../util/line-feeds.js';
import { isSubsequence } from '../../../util/subsequence.js';

/** Rich text editors keep spaces apart with no-break ones, and any field may compose accents or use CRLF. */
export function plain(text: string): string {
  return withLineFeeds(text).replaceAll('\u00a0', ' ').normalize('NFC');
}

export function sharedStart(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

function sharedEnd(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[a.length - 1 - length] === b[b.length - 1 - length]) length++;
  return length;
}

export function holdsOnly(value: string, text: string): boolean {
  return plain(value) === plain(text);
}

/** Whether `value` is `old` with `text` in place of one stretch of it, the selection, which may be empty. */
export function holdsInserted(old: string, value: string, text: string): boolean {
  const [before, after, typed] = [plain(old), plain(value), plain(text)];
  const kept = after.length - typed.length;
  if (after === before || kept < 0 || kept > before.length) return false;
  const at = after.indexOf(typed, Math.max(0, kept - sharedEnd(before, after)));
  return at >= 0 && at <= sharedStart(before, after);
}

/** Whether the field has put more after the text by itself, as an address bar does. */
export function holdsCompleted(value: string, text: string): boolean {
  return text !== '' && value.length > text.length && plain(value).startsWith(plain(text));
}

/** The one stretch that `value` has more than `old`. Undefined if any of `old` has changed. */
export function addedTo(old: string, value: string): string | undefined {
  const [before, after] = [plain(old), plain(value)];
  const start = sharedStart(before, after);
  if (after.length < before.length || start + sharedEnd(before, after) < before.length) return undefined;
  return after.slice(start, start + after.length - before.length);
}

/** Whether `arrived` is `text` with some characters left out, and nothing put in. */
export function isPartOf(arrived: string, text: string): boolean {
  return isSubsequence(plain(arrived), plain(text));
}
