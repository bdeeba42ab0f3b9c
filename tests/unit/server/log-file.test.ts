import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { createLogger } from '../../../src/server/log.js';
import { LogFile } from '../../../src/server/log-file.js';
import { scratchFolder } from '../access/saved.js';

/** Two of these fill a file. */
const line = (number: number): string => `${JSON.stringify({ number }).padEnd(49)}\n`;
const numbersIn = (path: string): number[] =>
  (readFileSync(path, 'utf8').match(/.+/g) ?? []).map((text) => JSON.parse(text).number);

function openLog(path = join(scratchFolder(), 'log.jsonl')) {
  const restrict = vi.fn(async () => {});
  const file = new LogFile(path, restrict, 100);
  const write = async (...numbers: number[]): Promise<void> => {
    for (const number of numbers) {
      file.write(line(number));
      await file.rotation;
    }
  };
  return { path, file, restrict, write };
}

test('the newest lines keep the name, four older files are kept, and all are private', async () => {
  const { path, restrict, write } = openLog();
  await write(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11);
  const paths = ['.4', '.3', '.2', '.1', ''].map((ending) => path + ending);
  expect(paths.flatMap(numbersIn)).toEqual([3, 4, 5, 6, 7, 8, 9, 10, 11]);
  expect(readdirSync(dirname(path))).toHaveLength(5);
  expect(restrict.mock.calls).toEqual(new Array(5).fill([path]));
  if (process.platform !== 'win32') for (const each of paths) expect(statSync(each).mode & 0o777).toBe(0o600);
});

test('a line is on the disk as soon as it is logged, during a rotation too', async () => {
  const { path, file } = openLog();
  for (const number of [1, 2, 3]) file.write(line(number));
  expect(numbersIn(path)).toEqual([1, 2, 3]);
  await file.rotation;
  file.write(line(4));
  expect([`${path}.1`, path].map(numbersIn)).toEqual([[1, 2, 3], [4]]);
});

test('what earlier runs wrote counts', async () => {
  const { path, write } = openLog();
  await write(1);
  await openLog(path).write(2, 3);
  expect([`${path}.1`, path].map(numbersIn)).toEqual([[1, 2], [3]]);
});

test('a rotation that fails loses no line, and is tried again', async () => {
  const { path, write } = openLog();
  await write(1, 2);
  // Nothing can be renamed over a folder with something in it.
  mkdirSync(`${path}.3/in the way`, { recursive: true });
  mkdirSync(`${path}.4/in the way`, { recursive: true });
  await write(3, 4, 5);
  expect(numbersIn(path)).toEqual([3, 4, 5]);
  for (const folder of ['.3/in the way', '.3', '.4/in the way', '.4']) rmdirSync(path + folder);
  await write(6, 7);
  expect([`${path}.2`, `${path}.1`, path].map(numbersIn)).toEqual([[1, 2], [3, 4, 5, 6], [7]]);
});

test.skipIf(process.platform === 'win32')('a link is written through, and never renamed', async () => {
  const folder = scratchFolder();
  symlinkSync(join(folder, 'real'), join(folder, 'link'));
  await openLog(join(folder, 'link')).write(1, 2, 3);
  expect(numbersIn(join(folder, 'real'))).toEqual([1, 2, 3]);
  expect(readdirSync(folder)).toHaveLength(2);
});

test.skipIf(!existsSync('/dev/full'))('a full disk throws nothing', async () => {
  await expect(openLog('/dev/full').write(1, 2, 3)).resolves.toBeUndefined();
});

test('the file has JSON lines with the documented fields', () => {
  const path = join(scratchFolder(), 'logs', 'log.jsonl');
  createLogger(path).debug({ route: '/' }, 'Request');
  expect(JSON.parse(readFileSync(path, 'utf8'))).toEqual({
    timestamp: expect.any(String),
    level: 'DEBUG',
    module: 'screen-control',
    message: 'Request',
    data: { route: '/' },
  });
});
