import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { localTime, parseExpiry } from '../../../src/access/keys/expiry.js';
import {
  formatKeyFile,
  lineOf,
  offsetsOf,
  parseKeyFile,
  problemsOf,
  type StoredKey,
  usableKeys,
} from '../../../src/access/keys/key-file.js';
import { hashOf } from '../../../src/access/secrets.js';
import { accessOperations } from '../../../src/protocol/operations/access.js';
import { anyWayOfSaving, SEEDED } from './saved.js';

const [A, B] = [hashOf('a'), hashOf('b')];
const read = (text: string) => usableKeys(parseKeyFile(Buffer.from(text)));

const acceptedName = fc
  .string({ unit: fc.oneof(fc.constantFrom(...'"#, \t\n'), fc.string({ unit: 'binary', maxLength: 1 })) })
  .map((name) => accessOperations.createKey.input.safeParse({ name }).data?.name ?? '')
  .filter(Boolean);
const anyKeys: fc.Arbitrary<StoredKey[]> = fc.uniqueArray(
  fc.record({
    hash: fc.nat().map((number) => hashOf(String(number))),
    name: acceptedName,
    expires: fc.option(fc.integer({ min: 0, max: 5e12 }), { nil: undefined }),
    scopes: fc.subarray(['mcp', 'rest'] as StoredKey['scopes'], { minLength: 1 }),
    access: fc.constantFrom('control', 'view'),
  }),
  { selector: ({ hash }) => hash, minLength: 1, maxLength: 4 },
);

test('the lines that release 0.1 writes never change their meaning', () => {
  const text = `${A}\tlaptop\t\tmcp,rest\tcontrol\n${B}\t"""x"" y"\t2030-01-31T18:00:00.000Z\tmcp\tview\n`;
  const keys: StoredKey[] = [
    { hash: A, name: 'laptop', expires: undefined, scopes: ['mcp', 'rest'], access: 'control' },
    { hash: B, name: '"x" y', expires: Date.UTC(2030, 0, 31, 18), scopes: ['mcp'], access: 'view' },
  ];
  expect(read(text)).toEqual(keys);
  expect(formatKeyFile(keys.map(lineOf))).toBe(text);
});

test.each([
  ['a bare hash', A, { name: 'unnamed', expires: undefined, scopes: ['mcp', 'rest'], access: 'control' }],
  ['a hash in capitals, padded', `  ${A.toUpperCase()} \t ci \t\t\t\t\t`, { hash: A, name: 'ci' }],
  ['epoch seconds', `${A}\tci\t1900000000.5`, { expires: 1_900_000_000_500 }],
  ["Python's microseconds", `${A}\tci\t2030-01-31T18:00:00.123456`, { expires: +new Date(2030, 0, 31, 18, 0, 0, 123) }],
  ['a zone', `${A}\tci\t2030-01-31 18:00+03:00`, { expires: Date.UTC(2030, 0, 31, 15) }],
  ['scopes as a spreadsheet quotes them', `${A}\tci\t\t"REST, mcp"`, { scopes: ['mcp', 'rest'] }],
])("the original's file with %s is read", (_what, line, expected) => {
  expect(read(`# keys\n\n${line}`)).toMatchObject([expected]);
});

test("a time with no zone is the computer's own, a bare date too", () => {
  vi.stubEnv('TZ', 'Asia/Kolkata');
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(parseExpiry('2030-01-31T18:00:00')).toBe(Date.UTC(2030, 0, 31, 12, 30));
  expect(parseExpiry('2030-01-31')).toBe(Date.UTC(2030, 0, 30, 18, 30));
  expect(localTime(Date.UTC(2030, 0, 31, 12, 30))).toBe('2030-01-31T18:00:00');
});

test.each([
  ['ci\ttomorrow', 'expiry'],
  ['ci\t01/02/2030', 'expiry'],
  ['ci\t2030-02-30', 'expiry'],
  ['ci\t1900000000000', 'expiry'],
  ['ci\tinf', 'expiry'],
  ['ci\t47514.75', 'expiry'],
  ['ci\t\tmcp,admin', 'scopes'],
  ['ci\t\t,', 'scopes'],
  ['ci\t\tmcp\tveiw', 'access'],
  ['ci\t\tmcp\tview\tweekdays', 'more than five'],
])('%j denies that key alone, and is reported', (rest, named) => {
  const lines = parseKeyFile(Buffer.from(`${A}\tolder line\n${B}\tgood\n${A}\t${rest}\n`));
  expect(usableKeys(lines).map(({ name }) => name)).toEqual(['good']);
  expect(problemsOf(lines)).toEqual([expect.stringMatching(new RegExp(`line 3: .*${named}`))]);
});

test('spaces for tabs, or a key in place of its hash, are reported without showing the line', () => {
  const lines = parseKeyFile(Buffer.from(`${A}  ci  2020-01-01\n${'5e'.repeat(24)}\tpasted`));
  expect(usableKeys(lines)).toEqual([]);
  expect(problemsOf(lines)).toHaveLength(2);
  expect(problemsOf(lines).join()).not.toContain('5e5e');
});

test('any keys read back the same, however the file is saved again', () => {
  const property = fc.property(anyKeys, anyWayOfSaving, (keys, save) => {
    expect(usableKeys(parseKeyFile(save(formatKeyFile(keys.map(lineOf)))))).toEqual(keys);
  });
  fc.assert(property, SEEDED);
});

test('any garbage between the lines harms no key, and survives a rewrite', () => {
  const garbage = fc.string({ unit: 'binary' }).map((text) => `?${text.replace(/[\r\n]/g, '')}`);
  const property = fc.property(anyKeys, garbage, (keys, text) => {
    const file = formatKeyFile([...keys.map(lineOf), { text }]);
    const lines = parseKeyFile(Buffer.from(file));
    expect(usableKeys(lines)).toEqual(keys);
    expect(problemsOf(lines)).toHaveLength(1);
    expect(formatKeyFile(lines)).toBe(file);
  });
  fc.assert(property, SEEDED);
});

test('one byte changed in place ends that key and no other, in any encoding', () => {
  const property = fc.property(anyKeys, anyWayOfSaving, fc.nat(), (keys, save, pick) => {
    const doomed = keys[pick % keys.length] as StoredKey;
    const bytes = save(formatKeyFile(keys.map(lineOf)));
    for (const offset of offsetsOf(bytes, new Set([doomed.hash]))) bytes.write('#', offset);
    expect(usableKeys(parseKeyFile(bytes))).toEqual(keys.filter((key) => key !== doomed));
    expect(problemsOf(parseKeyFile(bytes))).toEqual([]);
  });
  fc.assert(property, SEEDED);
});
