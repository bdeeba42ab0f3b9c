import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Results } from '../../../src/cli/run/results.js';
import { readTable, type TableOptions } from '../../../src/cli/run/table.js';
import { scratchFolder } from './shell.js';

async function read(contents: string | Buffer, options: Partial<TableOptions> = {}) {
  const path = join(await scratchFolder(), 'rows.csv');
  await writeFile(path, contents);
  return readTable(path, { blanks: ['name', 'zip_code'], problemOf: () => undefined, ...options });
}

const rowsOf = async (...args: Parameters<typeof read>) =>
  (await read(...args)).rows.map(({ number, values }) => [number, ...Object.values(values)]);

test.for<[string, string | Buffer, number?]>([
  ["Excel's UTF-8", '\uFEFFname,zip_code\r\nZoë,007\r\n,\r\n'],
  ['Unicode text', Buffer.from('\uFEFFname\tzip_code\r\nZoë\t007\r\n', 'utf16le')],
  ['semicolons, and a comma in another column', 'name;zip_code;sum, net\rZoë;007;1,5\r'],
  ['a line that names the separator', 'sep=;\nname;zip_code\nZoë;007'],
  ['spaces after the commas', 'name, zip_code\n"Zoë", "007"'],
  ['a header as people write it', 'Zip Code , NAME ,\n007,Zoë'],
  ['a title and empty rows', 'Orders, "May"\n\nname,zip_code\n\nZoë,007', 5],
  ['a first column with no name, and a header that comes again', ',name,zip_code\n,name,zip_code\n0,Zoë,007', 3],
])('a file with %s', async ([, contents, number = 2]) => {
  expect(await rowsOf(contents)).toEqual([[number, 'Zoë', '007']]);
});

test('values stay as they are, and a cell of several lines is one row', async () => {
  expect(await rowsOf('name,zip_code\r\n"a\r\n""b""", 1.50 \r\n5" nail,01/02/26')).toEqual([
    [2, 'a\n"b"', ' 1.50 '],
    [3, '5" nail', '01/02/26'],
  ]);
});

test('an encoding or a separator that cannot be known is asked for', async () => {
  const latin = Buffer.from('name\nZoë', 'latin1');
  const blanks = ['name'];
  await expect(read(latin, { blanks })).rejects.toMatchObject({ remediation: expect.stringContaining('--encoding') });
  expect(await rowsOf(latin, { blanks, encoding: 'windows-1252' })).toEqual([[2, 'Zoë']]);
  await expect(read('name\n1,5', { blanks })).rejects.toThrow('Row 2 has 2 columns, and the header 1');
  expect(await rowsOf('name\n1,5', { blanks, separator: ';' })).toEqual([[2, '1,5']]);
});

test.for([
  ['name,zip\nAda,1', 'no column for "zip_code". Its columns are "name", "zip"'],
  ['name,zip_code,Name\nAda,1,Bo', 'more than one column is named "name"'],
  ['name,zip_code\nAda\nDoe, Jo,1', /Row 2 has only 1 of .*\n.*Row 3 has 3 columns/],
  ['name,zip_code,note\n,,total', 'Row 2 has no value for any blank'],
  ['name,zip_code\nAda,1\n"Bo,2\nCy,3', 'row 3 has a quote that is not closed'],
  ['name,zip_code\n"Bo,2\n"Cy,3', 'row 2 has a quote that is not closed'],
  ['name,zip_code,sum\n,,(EUR)\nAda,1,5\nTotal,,5', /Row 2 seems to hold units.*\n.*Row 4 seems to be a total/],
  ['name,zip_code\n', 'no rows below its header'],
  ['', 'no header'],
  ['PK\u0003\u0004', 'is a workbook'],
] as const)('%j is refused', async ([contents, message]) => {
  await expect(read(contents)).rejects.toThrow(message);
});

test('results stay text in a spreadsheet, and read back as they were', async () => {
  const values = ['=1+1', '+49 30', '@a', ' -x', "'=a", '007', '1234567890123456', '1E5', '3/4', '-5', '0', 'a;=b'];
  const table = await read(`name,zip_code\n${values.map((value) => `"${value}",é`).join('\n')}`);
  const path = join(await scratchFolder(), 'out.csv');

  await new Results(path, table, ['Name']).write(values.map(() => ({ state: 'done', outputs: { Name: '=A1' } })));

  const text = await readFile(path, 'utf8');
  const cells = ["'=1+1", "'+49 30", "'@a", "' -x", "''=a", '"\t007"', '"\t1234567890123456"', '"\t1E5"', '"\t3/4"'];
  const lines = [...cells, '-5', '0', '"a;=b"'].map((cell) => `${cell},é,'=A1,done,\r\n`);
  expect(text).toBe(`\uFEFFname,zip_code,Name (read),run_state,run_note\r\n${lines.join('')}`);
  expect((await read(text)).rows.map((row) => row.values.name)).toEqual(values);
});
