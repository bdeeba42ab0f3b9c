import { quote } from '../../protocol/operation.js';

/** Fewer digits would be a spreadsheet's day number, and more would be milliseconds. */
const EPOCH_SECONDS = /^\d{9,11}(\.\d*)?$/;
const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/;

/** `Date` would read 30 February as a day in March. */
function isRealDay(day: string): boolean {
  return new Date(`${day}T00:00Z`).toJSON()?.startsWith(day) === true;
}

/** Epoch seconds or an ISO time, which is local unless it names a zone. Empty means never. */
export function parseExpiry(text: string): number | undefined {
  if (text === '') return undefined;
  if (EPOCH_SECONDS.test(text)) return Math.round(Number(text) * 1000);
  const [, day, time = '00:00', zone = ''] = ISO_TIME.exec(text.toUpperCase()) ?? [];
  const moment = day && isRealDay(day) ? Date.parse(`${day}T${time}${zone}`) : Number.NaN;
  if (Number.isNaN(moment)) throw new Error(`the expiry ${quote(text)} is not a time such as 2030-01-31T18:00:00Z`);
  return moment;
}

export function hasExpired({ expires }: { expires: number | undefined }): boolean {
  return expires !== undefined && Date.now() >= expires;
}

export function hoursFromNow(hours: number | undefined): number | undefined {
  return hours === undefined ? undefined : Date.now() + Math.ceil(hours * 3_600_000);
}

/** Local time with no zone, which the original's clients compare with their own clock. */
export function localTime(moment: number): string {
  return new Date(moment - new Date(moment).getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
}
