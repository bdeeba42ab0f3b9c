/** Reads a CSV file as spreadsheets and people save it. Every value stays the text that it is. */
import { CsvError, type Options, parse } from 'csv-parse/sync';
import type { ScreenControlError } from '../../protocol/errors.js';
import { caseless } from '../../util/caseless.js';
import { quoted } from '../../util/quoted.js';
import { badFile, readGivenFile, textOf } from '../given-file.js';
import { STATE_COLUMN, unguarded } from './cell-guard.js';

const MOST_ROWS = 20_000;
const MOST_PROBLEMS = 10;
const SEPARATORS = [',', ';', '\t', '|'];
/** An export may have a title and notes above its header. */
const HEADER_WITHIN = 20;
const ENCODING_ADVICE = 'Save it as "CSV UTF-8", or name its encoding, as in --encoding windows-1252.';
const TOTAL = /^(grand |sub)?(totals?|sum|summe|gesamt|totale|totaal|toplam|итого|合計|合计):?$/iu;
const AS_WRITTEN: Options = { record_delimiter: '\n', relax_column_count: true, relax_quotes: true };

export interface Row {
  /** As a spreadsheet shows it. */
  number: number;
  /** One for each column of the header. */
  cells: string[];
  /** By the name of their blank. */
  values: Record<string, string>;
}

export interface Table {
  separator: string;
  header: string[];
  rows: Row[];
}

export interface TableOptions {
  /** Those that need a column. */
  blanks: string[];
  /** Why a row cannot be entered, if it cannot. */
  problemOf(values: Row['values']): string | undefined;
  encoding?: string | undefined;
  separator?: string | undefined;
}

interface Header {
  separator: string;
  index: number;
  cells: string[];
  /** How many blanks it names. */
  hits: number;
}

const isEmpty = (cell: string): boolean => cell.trim() === '';
const widthOf = (cells: string[]): number => cells.findLastIndex((cell) => !isEmpty(cell)) + 1;

/** `First name` serves for `first_name`, unless a column is spelt as the blank is. */
export function columnsFor(blank: string, header: string[]): number[] {
  const plain = (name: string): string => caseless(name.trim());
  const joined = (name: string): string => plain(name).replace(/[\s_-]+/g, '_');
  const matching = (fold: typeof plain): number[] =>
    header.flatMap((name, column) => (fold(name) === fold(blank) ? [column] : []));
  return matching(plain).length > 0 ? matching(plain) : matching(joined);
}

/** The first row that names the most blanks, with the separator that gives it the most columns. */
function findHeader(text: string, separators: string[], blanks: string[]): Header | undefined {
  const candidates = separators.flatMap((separator) => {
    const options = { ...AS_WRITTEN, delimiter: separator, ltrim: separator !== '\t', skip_records_with_error: true };
    return parse(text, { ...options, to: HEADER_WITHIN }).map((cells, index) => {
      const hits = blanks.filter((blank) => columnsFor(blank, cells).length > 0).length;
      return { separator, index, cells, hits };
    });
  });
  return candidates
    .filter(({ cells }) => widthOf(cells) > 0)
    .sort((a, b) => b.hits - a.hits || a.index - b.index || b.cells.length - a.cells.length)[0];
}

/** A quote inside a value, as in `5" nail`, is taken as it is, but not one that swallows the rows after it. */
function parseRecords(path: string, text: string, { separator, index }: Header): string[][] {
  const options = { ...AS_WRITTEN, delimiter: separator };
  const openQuote = (row: number): ScreenControlError =>
    badFile(path, `row ${row} has a quote that is not closed.`, 'Put the value in quotes, and double those inside it.');
  try {
    const header = parse(text, { ...options, to: index + 1 })[index] ?? [];
    const isSpaced = header.length > 1 && header.slice(1).every((cell) => cell.startsWith(' '));
    const records = parse(text, { ...options, ltrim: isSpaced && separator !== '\t' });
    const isRunaway = (cell: string): boolean =>
      cell.startsWith('"') && cell.includes('\n') && !text.includes(`"${cell.replaceAll('"', '""')}"`);
    const runaway = records.findIndex((cells) => cells.some(isRunaway));
    if (runaway >= 0) throw openQuote(runaway + 1);
    return records;
  } catch (error) {
    throw error instanceof CsvError ? openQuote(Number(error.records) + 1) : error;
  }
}

function requireColumns(path: string, header: string[], blanks: string[]): [blank: string, column: number][] {
  const names = (list: string[]): string => list.map((name) => quoted(name, 40)).join(', ');
  const missing = blanks.filter((blank) => columnsFor(blank, header).length === 0);
  if (missing.length > 0) {
    const problem = `there is no column for ${names(missing)}. Its columns are ${names(header.slice(0, 30))}.`;
    throw badFile(path, problem, 'Name a column after each blank, or give its value with --with.');
  }
  const doubled = blanks.filter((blank) => columnsFor(blank, header).length > 1);
  if (doubled.length > 0) throw badFile(path, `more than one column is named ${names(doubled)}.`, 'Rename the others.');
  return blanks.map((blank) => [blank, columnsFor(blank, header)[0] as number]);
}

function shapeProblem(cells: string[], width: number, separator: string): string | undefined {
  if (cells.length < width) return `has only ${cells.length} of the header's ${width} columns.`;
  if (widthOf(cells) <= width) return undefined;
  return `has ${widthOf(cells)} columns, and the header ${width}. A value that holds ${quoted(separator)} needs quotes.`;
}

/** A report may have units below its header and sums at its end, which would be entered as if they were data. */
function reportLines(rows: Row[]): string[] {
  const [first, last, between] = [rows[0], rows.at(-1), rows.slice(1, -1)];
  if (!first || !last || between.length === 0) return [];
  const allHave = (pattern: RegExp, column: number): boolean =>
    between.every(({ cells }) => pattern.test(cells[column] ?? ''));
  const hasGap = ({ cells }: Row): boolean => cells.some((cell, column) => isEmpty(cell) && allHave(/\S/, column));
  const isUnit = (cell: string, column: number): boolean => !/\d/.test(cell) && allHave(/\d/, column);
  const isUnits = hasGap(first) && first.cells.every((cell, column) => isEmpty(cell) || isUnit(cell, column));
  const isTotal = hasGap(last) && TOTAL.test(last.cells.find((cell) => !isEmpty(cell))?.trim() ?? '');
  return [
    ...(isUnits ? [`Row ${first.number} seems to hold units. Remove it, or move it down if it is to be entered.`] : []),
    ...(isTotal ? [`Row ${last.number} seems to be a total. Remove it, or move it up if it is to be entered.`] : []),
  ];
}

function refuseRows(path: string, problems: string[]): never {
  const more = problems.length > MOST_PROBLEMS ? [`and ${problems.length - MOST_PROBLEMS} more`] : [];
  const lines = [...problems.slice(0, MOST_PROBLEMS), ...more].map((line) => `\n  ${line}`);
  throw badFile(path, `nothing was typed, as not every row can be entered.${lines.join('')}`);
}

function tableOf(path: string, records: string[][], found: Header, { blanks, problemOf }: TableOptions): Table {
  const { separator, index } = found;
  const top = records[index] ?? [];
  const isResults = top.includes(STATE_COLUMN);
  const cellsOf = (record: string[]): string[] => record.slice(0, widthOf(top)).map(isResults ? unguarded : String);
  const header = cellsOf(top);
  const columns = requireColumns(path, header, blanks);
  const rows: Row[] = [];
  const problems: string[] = [];
  for (const [at, record] of records.entries()) {
    if (at <= index || record.every(isEmpty)) continue;
    const cells = cellsOf(record);
    // Files that were joined repeat their header.
    if (header.length > 1 && header.every((name, column) => name === cells[column])) continue;
    const values = Object.fromEntries(columns.map(([blank, column]) => [blank, cells[column] ?? '']));
    const isUnfilled = Object.values(values).every(isEmpty) ? 'has no value for any blank.' : undefined;
    const problem = shapeProblem(record, header.length, separator) ?? isUnfilled ?? problemOf(values);
    if (problem) problems.push(`Row ${at + 1} ${problem}`);
    rows.push({ number: at + 1, cells, values });
  }
  problems.push(...reportLines(rows));
  if (problems.length > 0) refuseRows(path, problems);
  if (rows.length === 0) throw badFile(path, 'it has no rows below its header.');
  if (rows.length > MOST_ROWS)
    throw badFile(path, `it has ${rows.length} rows, and ${MOST_ROWS} is the most.`, 'Split it.');
  return { separator, header, rows };
}

export async function readTable(path: string, options: TableOptions): Promise<Table> {
  const bytes = await readGivenFile(path);
  if (['504b0304', 'd0cf11e0'].includes(bytes.toString('hex', 0, 4))) {
    throw badFile(path, 'it is a workbook, and not a CSV file.', 'Save it as "CSV UTF-8".');
  }
  const whole = textOf(bytes, path, { charset: options.encoding, advice: ENCODING_ADVICE });
  // A line that tells Excel the separator, which shows it as no row.
  const [hint = '', hinted] = /^"?sep=(.)"?\n/i.exec(whole) ?? [];
  const text = whole.slice(hint.length);
  const chosen = options.separator ?? hinted;
  const header = findHeader(text, chosen ? [chosen] : SEPARATORS, options.blanks);
  if (!header) throw badFile(path, 'it has no header.', 'Name the columns in the first row.');
  return tableOf(path, parseRecords(path, text, header), header, options);
}
