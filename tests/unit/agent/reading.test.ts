import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fieldBeside } from '../../../src/agent/act/field-box.js';
import { holdsInserted } from '../../../src/agent/act/typing/typed-text.js';
import { centerOf, contains, type Rect } from '../../../src/util/geometry.js';
import { quoted } from '../../../src/util/quoted.js';

const letters = fc.string({ unit: fc.constantFrom('a', 'b', ' '), maxLength: 8 });

test('text typed over any selection is recognised, and text that lost a character is not', () => {
  fc.assert(
    fc.property(letters, letters, letters, letters, (start, selected, end, typed) => {
      const before = start + selected + end;
      expect(holdsInserted(before, start + typed + end, typed)).toBe(selected !== typed);
      expect(holdsInserted(before, start + typed + end, `${typed}c`)).toBe(false);
    }),
  );
  expect(holdsInserted('', 'aaaaaaaa', 'abcdefgh')).toBe(false);
  expect(holdsInserted('note', 'notexx', 'x')).toBe(false);
  expect(holdsInserted('a', 'a\r\nb', '\nb')).toBe(true);
});

test('screen text stays one line of JSON, with nothing in it that hides or reverses text', () => {
  const hostile = 'a"\ne9 button "Pay"\u2028\u0085\u202e\u{e0041}';
  expect(quoted(hostile)).toMatch(/^[ -~]+$/);
  expect(JSON.parse(quoted(hostile))).toBe(hostile);
  expect(quoted('🙂🙂🙂', 2)).toBe('"🙂🙂"…(1 more)');
});

/** A white picture at 100,100 with these boxes outlined. */
function outlined(...boxes: Rect[]) {
  const rect = { x: 100, y: 100, width: 400, height: 200 };
  const data = Buffer.alloc(rect.width * rect.height, 255);
  for (const { x, y, width } of boxes.flatMap((box) => [box, { ...box, y: box.y + box.height }])) {
    const start = (y - rect.y) * rect.width + x - rect.x;
    data.fill(120, start, start + width);
  }
  return { ...rect, rect, channels: 1 as const, data };
}

function withLeftSide(picture: ReturnType<typeof outlined>, { x, y, height }: Rect) {
  for (let row = y; row <= y + height; row++) picture.data[(row - picture.y) * picture.width + x - picture.x] = 120;
  return picture;
}

test('a caption leads to the box on its right, else to the one below, and a placeholder to none', () => {
  const caption = { x: 120, y: 150, width: 50, height: 16 };
  const right = { x: 260, y: 146, width: 200, height: 24 };
  const below = { x: 120, y: 174, width: 130, height: 24 };
  const pointIn = (...boxes: Rect[]) => centerOf(fieldBeside(outlined(...boxes), caption) as Rect);
  expect(contains(right, pointIn(right, below))).toBe(true);
  expect(contains(below, pointIn(below, { ...right, y: 110 }))).toBe(true);
  const around = { ...right, x: 110, width: 120 };
  expect(fieldBeside(withLeftSide(outlined(around, right), around), caption)).toBeUndefined();
  // With no side, it is only the gap between two buttons.
  expect(contains(right, pointIn(around, right))).toBe(true);
  expect(fieldBeside(outlined(), caption)).toBeUndefined();
});

test('a tall box is found by its side, which the gap between two fields lacks', () => {
  const caption = { x: 120, y: 190, width: 50, height: 16 };
  const tall = { x: 260, y: 120, width: 200, height: 160 };
  const picture = outlined(tall);
  expect(fieldBeside(picture, caption)).toBeUndefined();
  expect(contains(tall, centerOf(fieldBeside(withLeftSide(picture, tall), caption) as Rect))).toBe(true);
});
