/** Field schemas. Numbers, booleans and arrays may come as strings, as query strings and some MCP clients send them. */
import { z } from 'zod';
import { LIMITS } from './limits.js';

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const FLAGS = new Map<unknown, boolean>([
  ['true', true],
  ['1', true],
  [1, true],
  ['false', false],
  ['0', false],
  [0, false],
]);

function toNumber(value: unknown): unknown {
  return typeof value === 'string' && DECIMAL.test(value.trim()) ? Number(value) : value;
}

function toInteger(value: unknown): unknown {
  const parsed = toNumber(value);
  return typeof parsed === 'number' ? Math.trunc(parsed) + 0 : parsed;
}

function digitsAsText(value: unknown): unknown {
  return typeof value === 'number' ? String(value) : value;
}

function fromJson(value: unknown, form: RegExp): unknown {
  if (typeof value !== 'string' || !form.test(value)) return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

const toArray = (value: unknown): unknown => fromJson(value, /^\s*\[.+\]\s*$|^\[\]$/s);

/** One item too many is enough to refuse a list. A complaint about each of millions would exhaust the memory. */
function cutAfter(max: number, value: unknown): unknown {
  return Array.isArray(value) ? value.slice(0, max + 1) : value;
}

/** Keeps the strict type for typed callers, while accepting the loose forms on the wire. */
function loose<S extends z.ZodType>(
  convert: (value: unknown) => unknown,
  schema: S,
): z.ZodType<z.output<S>, z.input<S>> {
  return z.preprocess(convert, schema) as z.ZodType<z.output<S>, z.input<S>>;
}

export const number = (min: number, max: number): z.ZodType<number, number> =>
  loose(toNumber, z.number().min(min).max(max));

export const integer = (min: number, max: number): z.ZodType<number, number> =>
  loose(toInteger, z.int().min(min).max(max));

/** For the fields that the original brings into range instead of refusing. */
export const clamped = (min: number, max: number): z.ZodType<number, number> =>
  loose((value) => {
    const parsed = toNumber(value);
    return typeof parsed === 'number' ? Math.min(max, Math.max(min, parsed)) : parsed;
  }, z.number().min(min).max(max));

export const boolean = loose(
  (value) => FLAGS.get(typeof value === 'string' ? value.toLowerCase() : value) ?? value,
  z.boolean(),
);

export const choice = <const T extends readonly [string, ...string[]]>(values: T): z.ZodType<T[number], T[number]> =>
  loose((value) => (typeof value === 'string' ? value.toLowerCase() : value), z.enum(values));

export const list = <S extends z.ZodType>(item: S, max: number): z.ZodType<z.output<S>[], z.input<S>[]> =>
  loose((value) => cutAfter(max, toArray(value)), z.array(item).max(max));

export const coordinate = integer(-LIMITS.coordinate, LIMITS.coordinate);
const HANDLE = 'A window handle, from the list of windows';
/** The original answers 0 as it does any window that is not there. */
export const hwnd = integer(0, Number.MAX_SAFE_INTEGER).describe(HANDLE);
export const realHwnd = integer(1, Number.MAX_SAFE_INTEGER).describe(HANDLE);
export const seconds = number(0, LIMITS.callSeconds);
export const name = z.string().min(1).max(1000);
export const frameId = z.string().min(1).max(40).describe('The id of the picture that x and y were read from');
export const button = choice(['left', 'right', 'middle', 'back', 'forward', 'primary', 'secondary']);
export const typingMethod = choice(['auto', 'keys', 'paste', 'physical']).describe(
  '`physical` presses real key codes, for games',
);
export const direction = choice(['up', 'down', 'left', 'right']);

/** A bare number is read as its digits, as clients send `1` for the key "1". */
export const keyName = loose(digitsAsText, z.string().min(1).max(100));

const MOST_KEYS = 16;

export const keyNames = loose(
  (value) => {
    const parsed = toArray(value);
    return typeof parsed === 'string' ? [parsed] : cutAfter(MOST_KEYS, parsed);
  },
  z
    .array(keyName)
    .max(MOST_KEYS)
    .meta({ type: ['string', 'array'] }),
) as z.ZodType<string[], string | string[]>;

export const text = z
  .string()
  .refine(
    (value) => value.length <= LIMITS.textCharacters || [...value].length <= LIMITS.textCharacters,
    `is longer than ${LIMITS.textCharacters} characters`,
  )
  .meta({ maxLength: LIMITS.textCharacters });

const textOrScalar = loose(
  (value) => (typeof value === 'boolean' ? String(value) : digitsAsText(value)),
  text,
) as z.ZodType<string, string | number | boolean>;

/** An object of texts, such as the values for a routine's blanks. */
export const namedTexts = loose(
  (value) => fromJson(value, /^\s*\{/),
  z.record(z.string(), textOrScalar, 'must be an object such as {"name":"Ada"}'),
);

export type Region = [x: number, y: number, width: number, height: number];

function regionProblem([x = 0, y = 0, width = 0, height = 0]: number[]): string | undefined {
  if (Math.max(Math.abs(x), Math.abs(y)) > LIMITS.regionSide) return `x and y must be within ±${LIMITS.regionSide}`;
  if (Math.min(width, height) < 1 || Math.max(width, height) > LIMITS.regionSide) {
    return `width and height must be from 1 to ${LIMITS.regionSide}`;
  }
  return width * height > LIMITS.pixels ? `covers more than ${LIMITS.pixels} pixels` : undefined;
}

const REGION_FORM = 'must be four numbers: x,y,width,height';

export const region = loose(
  (value) => {
    const parts =
      typeof value === 'string' ? value.replace(/^\s*[[(]|[\])]\s*$/g, '').split(',', 5) : cutAfter(4, value);
    return Array.isArray(parts) ? parts.map(toInteger) : parts;
  },
  z
    .array(z.number(REGION_FORM), REGION_FORM)
    .length(4, { error: REGION_FORM, abort: true })
    .superRefine((values, context) => {
      const message = regionProblem(values);
      if (message) context.addIssue({ code: 'custom', message });
    }),
).describe('x,y,width,height in desktop pixels') as unknown as z.ZodType<Region, Region | string>;

export const monitor = integer(0, 64).describe('1 is the primary monitor, 0 the whole desktop');
export const scale = number(0.1, 2).describe("Multiplies the picture's size");
export const quality = clamped(20, 95).describe('JPEG quality');
export const picture = z.string().min(1).describe('A PNG or JPEG, in base64');
export const box = z.array(z.int()).length(4).describe('[x, y, width, height]');
export const pair = z.array(z.int()).length(2).describe('[x, y]');

/** Models write a label or an option such as 73 as a number. */
export const words = loose(digitsAsText, name.regex(/\S/, 'is blank'));
export const ref = z.string().regex(/^e\d{1,12}$/, 'must be a ref from a reply, such as "e7"');

export const launchTarget = {
  app: name.optional().describe("A program's bare name, or its name in the system's menu"),
  url: z.string().min(1).max(8000).optional(),
  file: z.string().min(1).max(4096).optional().describe("A document's absolute path"),
  args: list(z.string().max(8000), 100).optional().describe('Arguments for `app`'),
};
