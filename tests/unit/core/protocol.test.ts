import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { requestSchema } from '../../../src/api/schemas.js';
import { decodeBody, parseBody } from '../../../src/http/body.js';
import { ScreenControlError } from '../../../src/protocol/errors.js';
import { findOperation, OPERATIONS, ROUTES } from '../../../src/protocol/index.js';
import { parseInput } from '../../../src/protocol/operation.js';

const SEED = { seed: 20_261_225 };
const ALL = [...ROUTES.values()].flat();

function isAcceptedOr400(work: () => unknown): boolean {
  try {
    work();
    return true;
  } catch (error) {
    return error instanceof ScreenControlError && error.status === 400 && typeof error.details.field === 'string';
  }
}

describe('requests', () => {
  test('a value as large or as deep as a body can be is a 400, and does not hold the server up', () => {
    const deep = JSON.parse('['.repeat(400_000) + ']'.repeat(400_000));
    const attempts = [
      () => findOperation('POST /api/mouse', deep),
      () => parseInput(OPERATIONS.move.input, { x: `${'1'.repeat(1_000_000)}px`, y: 1 }),
      () => parseInput(OPERATIONS.ocr.input, { region: ','.repeat(16_000_000) }),
      () => parseInput(OPERATIONS.ocr.input, { region: Array(5_000_000).fill('') }),
      () => parseInput(OPERATIONS.hotkey.input, { keys: Array(300_000).fill('') }),
      () => parseInput(OPERATIONS.launch.input, { args: Array(500_000).fill(0) }),
    ];
    for (const attempt of attempts) expect(attempt).toThrow(expect.objectContaining({ status: 400 }));
  });

  test('values may come as strings, floats are cut, and null is absent', () => {
    const click = parseInput(OPERATIONS.click.input, { x: '100', y: -7.9, button: 'RIGHT', clicks: null, other: 1 });
    expect(click).toEqual({ x: 100, y: -7, button: 'right', clicks: 1 });
    for (const region of ['0,0,9,9', '[0, 0, 9, 9]', ['0', 0, 9.5, 9]]) {
      expect(parseInput(OPERATIONS.ocr.input, { region, words: 'False' })).toMatchObject({
        region: [0, 0, 9, 9],
        words: false,
      });
    }
  });

  test.each([
    ['move', { x: '', y: 1 }, 'x'],
    ['move', { x: 1, y: true }, 'y'],
    ['move', { x: '0x10', y: 1 }, 'x'],
    ['move', { x: 1, y: 1, expect_hwdn: 1 }, 'expect_hwdn'],
    ['press', { key: 'a', expectHwnd: 1 }, 'expectHwnd'],
    ['type', { text: '🙂'.repeat(10_001) }, 'text'],
    ['ocr', { region: [0, 0, 10_000, 10_000] }, 'region'],
    ['writeClipboard', { text: 'a', txet: 'b' }, 'txet'],
  ] as const)('%s refuses a bad field by name (%#)', (name, fields, field) => {
    expect(() => parseInput(OPERATIONS[name].input, fields)).toThrow(expect.objectContaining({ details: { field } }));
  });

  test('any value in any field is accepted or is a 400', () => {
    for (const { input } of ALL) {
      const fields = fc.dictionary(
        fc.constantFrom('other', ...Object.keys(input.shape)),
        fc.jsonValue({ maxDepth: 2 }),
      );
      fc.assert(
        fc.property(fields, (each) => isAcceptedOr400(() => parseInput(input, each))),
        { ...SEED, numRuns: 20 },
      );
    }
  });

  test('a body reads the same however it was saved', () => {
    const json = '{"text":"ação"}\r\n';
    const bodies = [Buffer.from(`\ufeff${json}`), Buffer.from(`\ufeff${json}`, 'utf16le')].map((bytes) =>
      decodeBody(bytes),
    );
    bodies.push(decodeBody(Buffer.from(json, 'latin1'), 'application/json; charset=ISO-8859-1'));
    for (const body of bodies) expect(parseBody(body)).toEqual({ text: 'ação' });
    expect(() => decodeBody(Buffer.from(json, 'latin1'))).toThrow(/not valid UTF-8/);
  });

  test('a declared charset is followed, and an unknown one refused', () => {
    expect(decodeBody(Buffer.of(0x80), 'application/json; charset=windows-1252')).toBe('€');
    expect(decodeBody(Buffer.of(0x82, 0xa0), 'application/json; charset="Shift_JIS"')).toBe('あ');
    expect(() => decodeBody(Buffer.from('{}'), 'application/json; charset=runic')).toThrow(/not valid/);
  });

  test('bad JSON is refused with the place of the mistake, unless it is too long or too deep to search', () => {
    expect(() => parseBody('{"text": secret}')).toThrow(/^body: is not valid JSON at position 9$/);
    expect(() => parseBody('{"x": 1,}')).toThrow(/at position 8$/);
    for (const text of ['['.repeat(60_000), '?'.repeat(2 ** 20)]) expect(() => parseBody(text)).toThrow(/JSON$/);
  });

  test('any bytes are a body or a 400', () => {
    const bytes = fc.oneof(
      fc.uint8Array(),
      fc.json().map((json) => Buffer.from(json)),
    );
    fc.assert(
      fc.property(bytes, (each) => isAcceptedOr400(() => parseBody(decodeBody(Buffer.from(each))))),
      SEED,
    );
  });
});

test('OpenAPI gives every field a type, and requires only what is required', () => {
  for (const operation of ALL) {
    const untyped = Object.entries(requestSchema(operation).properties ?? {}).filter(
      ([, schema]) => !['type', 'const', 'anyOf', 'oneOf', 'enum'].some((key) => key in (schema as object)),
    );
    expect(untyped, operation.name).toEqual([]);
  }
  const drag = ALL.find(({ name }) => name === 'postDrag');
  expect(drag && requestSchema(drag).required).toEqual(['action', 'hwnd', 'x1', 'y1']);
});
