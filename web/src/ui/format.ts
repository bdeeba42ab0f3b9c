const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' });
const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export function clockTime(time: number | string): string {
  return CLOCK.format(new Date(time));
}

/** A time that cannot be read is shown as it was written. */
export function dateAndTime(time: string): string {
  return Number.isNaN(Date.parse(time)) ? time : DATE.format(new Date(time));
}

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? '' : 's'}`;
}
