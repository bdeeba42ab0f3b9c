/** Keeps a value text when a spreadsheet opens the CSV file. Quotes do not: it reads what is inside them as typed. */

/** The column by which a file of results is known. */
export const STATE_COLUMN = 'run_state';

const FORMULA = /^['\s]*[=+\-@＝＋－＠]/;
const NEGATIVE_NUMBER = /^-[1-9]\d{0,10}([.,]\d+)?$|^-0[.,]\d+$/;
/** Would lose its leading zeros or its last digits, or turn into a power of ten or a day of this year. */
const MANGLED = /^\t*(0\d+|\d{12,}|\d+(\.\d+)?e[+-]?\d+|\d{1,2}[-/]\d{1,2})$/i;

const isFormula = (value: string): boolean => FORMULA.test(value) && !NEGATIVE_NUMBER.test(value);

/** A tab does not show, but a spreadsheet may be set to trim it, so a formula gets an apostrophe. */
export function guarded(value: string): string {
  if (isFormula(value)) return `'${value}`;
  return MANGLED.test(value) ? `\t${value}` : value;
}

export function unguarded(cell: string): string {
  return guarded(cell.slice(1)) === cell ? cell.slice(1) : cell;
}
