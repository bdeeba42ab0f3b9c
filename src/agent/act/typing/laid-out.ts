/** Whether a field has only laid out what it was given, so that nothing of its meaning was lost. */

const NUMBER = /^[-+]?(\d[\d.,]*|[.,]\d+)$/;
/** One number, with a currency or a unit on either side. */
const QUANTITY = /^([^\d.,]{0,5})(\d(?:[\d.,'’ ]*\d)?|[.,]\d+)( ?[^\d\s]{0,10})$/;
/** It might mean thousands, but a field that drops this point has most likely made it a thousand times as much. */
const THOUSANDTHS = /^\D*[1-9]\d{0,2}\.\d{3}\D*$/;
const SEPARATORS = /[\s_\-/.,:()]/g;
const DATE = /^\d\d?[/.:]\d\d?([/.:]\d+)?$/;
const COUNTRY_CODE = /^\+\d{1,3}\b/;

/** Without case, and without the quotes and dashes that a word processor puts in place of plain ones. */
function unstyled(text: string): string {
  return text
    .normalize('NFKC')
    .toUpperCase()
    .replace(/[‘’‚]/g, "'")
    .replace(/[“”„]/g, '"')
    .replace(/--|[–—−]/g, '-');
}

export function differsOnlyInStyle(value: string, text: string): boolean {
  return unstyled(value) === unstyled(text);
}

/** What the digits may stand for, as countries differ on the decimal mark. */
function readingsOf(digits: string): number[] {
  return [
    /^(\d*|[1-9]\d{0,2}(?:[,'’ ]\d{2,3})*[,'’ ]\d{3})(?:\.(\d+))?$/,
    /^(\d*|[1-9]\d{0,2}(?:[. ]\d{3})+)(?:,(\d+))?$/,
  ]
    .map((form) => form.exec(digits))
    .flatMap((found) => (found ? Number(`0${found[1]?.replace(/\D/g, '')}.${found[2] ?? 0}`) : []));
}

function quantityOf(text: string): { readings: number[]; unit: string } | undefined {
  const [, before = '', digits = '', after = ''] = QUANTITY.exec(text) ?? [];
  const readings = digits ? readingsOf(digits).map((each) => (before.includes('-') ? -each : each)) : [];
  return readings.length > 0 ? { readings, unit: (before + after).replace(/[-+\s]/g, '') } : undefined;
}

/** A date or a time whose parts were padded, or were given other separators. */
function hasSameParts(value: string, text: string): boolean {
  const partsOf = (each: string): string[] => each.split(SEPARATORS).map((part) => part.replace(/^0(?=\d$)/, ''));
  return partsOf(text).length > 1 && partsOf(value).join() === partsOf(text).join();
}

export function withoutSeparators(text: string): string {
  return text.replace(SEPARATORS, '');
}

/** A mask draws separators of its own, and may put a country's code first. */
function fillsMask(value: string, text: string): boolean {
  const shown = [value, value.replace(COUNTRY_CODE, '')].map(withoutSeparators);
  // Brackets other than those of a telephone number were closed by an editor.
  const hasOtherBrackets = /[()]/.test(value.replace(/^[^\p{L}()]*\([\d_ ]*\)(?=.)/u, ''));
  return !hasOtherBrackets && shown.includes(withoutSeparators(text));
}

/** For a field of one line. In one that `holdsNumbers`, a zero in front means nothing, unlike in a postcode. */
export function isLaidOut(fieldValue: string, typed: string, holdsNumbers: boolean): boolean {
  const [value, text] = [unstyled(fieldValue).trim(), unstyled(typed).trim()];
  if (value === text) return true;
  // Between words, a space or a dash is a part of the text.
  if (!/\d/.test(text)) return /^\p{L}+$/u.test(text) && value.replace(/[\s_-]/g, '') === text;
  if (THOUSANDTHS.test(text) && !value.includes('.')) return false;
  const [shown, given] = [quantityOf(value), quantityOf(text)];
  const isCode = !holdsNumbers && /^0\d/.test(text);
  if (shown && given && !isCode && [shown.unit, ''].includes(given.unit)) {
    if (shown.readings.some((each) => given.readings.includes(each))) return true;
    if (!/\d \d/.test(text)) return false;
  }
  // A lost sign or decimal mark makes another number.
  if (NUMBER.test(text) && /\D/.test(text.replace(/^\+/, '')) && given) return false;
  const isCodeLike = !/\p{L}{5}/u.test(text) && !(DATE.test(text) && DATE.test(value));
  return hasSameParts(value, text) || (isCodeLike && fillsMask(value, text));
}
