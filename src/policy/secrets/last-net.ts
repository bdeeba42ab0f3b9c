/** Catches a secret that reaches a reply by another way than the screen, as in a caller's own words. */
import type { ScreenControlError } from '../../protocol/errors.js';

/** The fields that hold prose. Ids, codes and pictures stay as they are, whatever they happen to contain. */
const PROSE = new Set(['text', 'value', 'detail', 'name', 'title', 'label', 'target', 'result', 'note', 'message']);

type Blank = (text: string) => string;

export function blankFields<T>(data: T, blank: Blank, isProse = false): T {
  if (typeof data === 'string') return (isProse ? blank(data) : data) as T;
  if (Array.isArray(data)) return data.map((item) => blankFields(item, blank, isProse)) as T;
  if (!data || Object.getPrototypeOf(data) !== Object.prototype) return data;
  const fields = Object.entries(data).map(([name, value]) => [name, blankFields(value, blank, PROSE.has(name))]);
  return Object.fromEntries(fields);
}

export function blankError(error: ScreenControlError, blank: Blank): ScreenControlError {
  const { message, remediation, details } = error;
  return error.with({
    message: blank(message),
    remediation: remediation && blank(remediation),
    details: blankFields(details, blank),
  });
}
