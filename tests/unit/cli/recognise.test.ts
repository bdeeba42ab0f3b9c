import { expect, test } from 'vitest';
import type { Fate, List } from '../../../src/cli/run/journal.js';
import { entryOf } from '../../../src/cli/run/pair-rows.js';
import { recognise } from '../../../src/cli/run/recognise.js';

const FATES: Record<string, Fate> = { '+': { state: 'done' }, '?': { state: 'doubt', why: '' } };
const MARKS = { done: '+', doubt: '?', sending: '?', pending: '.' };

/** Rows are parted by spaces. One that begins with + is done, and one with ? in doubt. */
function listOf(rows: string, file = 'a.csv', columns = ['a', 'b', 'c']): List {
  const cells = rows.split(' ').map((row) => row.replace(/^[+?]/, '').split(','));
  const used = columns.slice(0, cells[0]?.length);
  const entries = rows.split(' ').map((row, index) => {
    const values = Object.fromEntries(used.map((name, column) => [name, cells[index]?.[column] ?? '']));
    const entry = entryOf({ number: index + 2, cells: [], values }, used);
    return { ...entry, fate: FATES[row.charAt(0)] ?? entry.fate };
  });
  return { file, columns: used, at: '2026-06-01', outs: [], entries };
}

const marksOf = ([list]: List[]) => list?.entries.map(({ fate }) => MARKS[fate.state]).join('');

test.for([
  ['sorted and added to', '+a +b ?c d', 'e d c b a', '..?++'],
  ['with identical rows', '+a +a a', 'a a a a', '++..'],
  ['with the rows that are done taken out', '+a,1 +b,2 c,3', 'c,3 d,4', '..'],
  ['with values that only a spreadsheet takes for one', '+007 7', '7 007', '.+'],
  [
    'saved by a spreadsheet',
    '+007,2026-01-05,1.50 +008,2026-12-31,2.00',
    '7,1/5/2026,1.5 8,12/31/26,2 9,1/1/26,3',
    '++.',
  ],
  ['with its long numbers spoilt', '+x,1234567890123456 +y,1234567890123457', 'x,1.23457E+15 y,1.23457E+15', '??'],
  ['with a row that is done corrected, and sorted', '+a,1,x +b,2,x c,3,x', 'd,4,x c,3,x b,9,x a,1,x', '..?+'],
  ['with the row in doubt rewritten', '+a,1 ?b,2 c,3', 'a,1 x,9 c,3 d,4', '+?..'],
  ['with a row that sent nothing corrected', '+a,1 b,2', 'a,1 b,3', '+.'],
  ['for a routine that has one more blank', '+a,1 b,2', 'a,1,x b,2,y', '+.'],
  ['of one column, with the rows that are done taken out', '+a +b c', 'c d e', '...'],
  ['of one column, all spoilt halfway', '+1234567890123 1234567890124', '1.23457E+12 1.23457E+12', '?.'],
  ['with its only telling column rewritten halfway', '+a,x +b,x c,x', 'A1,x B1,x C1,x', '??.'],
  ['replaced by new rows that share a constant', '+a,x +b,x', 'c,x d,x', '..'],
  ['replaced by rows with the same cities and amounts', '+a,york,1 +b,bath,2', 'c,york,1 d,bath,2', '..'],
  ['replaced by such rows and an old one', '+a,1 +b,2 +c,3', 'a,1 x,2 y,3', '?..'],
  ['replaced by new rows', '+a,1 +b,2', 'c,3 d,4', '..'],
  ['of one column, replaced by new rows', '+a +b', 'c d', '..'],
  ['replaced by new rows and an old one', '+a,1 +b,2 +c,3', 'd,4 a,1 e,5', '.?.'],
])('the same file %s', ([, before = '', after = '', marks]) => {
  expect(marksOf(recognise(listOf(after), [listOf(before)], []).lists)).toBe(marks);
});

test.for([
  ['a copy that has been added to', '+a +b c', 'c b a d', '.++.'],
  ['a copy with the row in doubt corrected', '+a,1 ?b,2 c,3', 'a,1 b,5 c,3', '+?.'],
  ['a copy with its only row that was begun rewritten', '?a,1 b,2', 'x,1 b,2', '?.'],
  ['a list much like one that stopped', '+a,york,1 ?b,bath,2 c,hull,3', 'x,york,1 y,bath,2 z,hull,3', '...'],
  ['another list that shares a row', '+a,1 +b,2', 'a,1 b,3 c,4', '?..'],
  ['another list, after one that stopped at once', '?a,1 b,2', 'x,7 y,8', '..'],
])('%s', ([, before = '', after = '', marks]) => {
  expect(marksOf(recognise(listOf(after, 'b.csv'), [listOf(before)], []).lists)).toBe(marks);
});

test('blanks that were all renamed still know their rows', () => {
  expect(marksOf(recognise(listOf('1,a 2,b', 'a.csv', ['x', 'y']), [listOf('+a,1 b,2')], []).lists)).toBe('+.');
});

test('rows that were taken out and put back stay done', () => {
  const { lists } = recognise(listOf('c'), [listOf('+a +b c')], []);
  expect(marksOf(recognise(listOf('a b c'), lists, []).lists)).toBe('++.');
});

test('the rest of a list that was entered from a file of its own is not entered again', () => {
  expect(marksOf(recognise(listOf('a b c'), [listOf('+b +c', 'rest.csv'), listOf('+a b c')], []).lists)).toBe('+++');
});

test('a list is forgotten after 90 days, unless it is unfinished', () => {
  const later = () => ({ ...listOf('a b'), at: '2026-09-01' });
  expect(marksOf(recognise(later(), [listOf('+a +b')], []).lists)).toBe('..');
  expect(marksOf(recognise(later(), [listOf('+a b')], []).lists)).toBe('+.');
});
