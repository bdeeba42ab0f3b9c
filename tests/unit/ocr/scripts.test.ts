import { describe, expect, test } from 'vitest';
import { fatesOf, scoreWords } from '../../../bench/ocr/scripts.js';
import { type Glyph, textOf } from '../../../src/ocr/ctc.js';
import { itemOf } from '../../../src/ocr/items.js';
import { inReadingOrder } from '../../../src/ocr/reading-order.js';
import { logicalOrder } from '../../../src/ocr/scripts/bidi.js';
import type { Frame } from '../../../src/ocr/scripts/finder.js';
import { blotsOf } from '../../../src/ocr/scripts/ink.js';
import {
  companyOf,
  doubtfulPart,
  guessOn,
  isSuspect,
  verdictOn,
  verdictOnAccents,
} from '../../../src/ocr/scripts/routing.js';
import {
  composed,
  SPELLINGS,
  withEuros,
  withMarks,
  withOwnSpaces,
  withOwnWords,
} from '../../../src/ocr/scripts/spelling.js';
import { signsIn, stretchesOf, withPrices } from '../../../src/ocr/scripts/stretches.js';
import { voted, withoutEchoes } from '../../../src/ocr/scripts/votes.js';
import { withKnownWords } from '../../../src/ocr/tesseract/known-words.js';
import type { Box } from '../../../src/ocr/types.js';

/** Ten pixels apart. */
const glyphsOf = (text: string, confidence = 1): Glyph[] =>
  [...text].map((each, index) => ({ text: each, x: 10 * index + 5, confidence }));
const backwards = (text: string): string => [...text].reverse().join('');
const item = (text: string, x: number, y = 0) => ({ text, box: [x, y, 40, 12] as Box, confidence: 1, words: [] });

/** Four pixels apart. */
function framesOf(...runs: [count: number, odds: Record<string, number>][]): Frame[] {
  const all = runs.flatMap(([count, odds]) => Array.from({ length: count }, () => new Map(Object.entries(odds))));
  return all.map((odds, index) => ({ x: 4 * index + 2, odds }));
}

describe('right to left', () => {
  // Each is given as the pieces that stand on the screen, from the left.
  test.each([
    ['words', [backwards('שמירה בשם')], 'שמירה בשם'],
    ['a full stop', ['.', backwards('تم الحفظ')], 'تم الحفظ.'],
    ['a number', [backwards(' קבצים'), '1,250', backwards('נמחקו ')], 'נמחקו 1,250 קבצים'],
    ['two numbers', ['20', ' ', '10', backwards('גודל ')], 'גודל 10 20'],
    ['a percentage', ['75%', backwards('הושלמו ')], 'הושלמו 75%'],
    ['Arabic digits', ['١٢٣', backwards('صفحة ')], 'صفحة ١٢٣'],
    ['a Latin name', ['Google Chrome 12', backwards('لمحة عن ')], 'لمحة عن Google Chrome 12'],
    ['a prefix', ['.', 'Chrome', backwards('פתיחה ב-')], 'פתיחה ב-Chrome.'],
    ['brackets', ['(', backwards('מומלץ'), ') ', backwards('רגיל')], 'רגיל (מומלץ)'],
    ['Latin in brackets', ['(PDF) ', backwards('ייצוא')], 'ייצוא (PDF)'],
    ['brackets in Latin', ['Word (docx) ', backwards('ייצוא אל')], 'ייצוא אל Word (docx)'],
    [
      'an English sentence',
      ['Open the file ', backwards('דוח שנתי'), ' in a new tab.'],
      'Open the file דוח שנתי in a new tab.',
    ],
  ])('a line with %s comes in the order of reading', (_name, shown, expected) => {
    expect(textOf(logicalOrder(glyphsOf(shown.join(''))))).toBe(expected);
  });

  test('each word keeps its place', () => {
    const line = { left: 0, right: 120, middle: 20, capHeight: 10, score: 1 };
    const words = itemOf(glyphsOf(`My PC ${backwards('פתח את')}`), line, { width: 200, height: 40 })?.words;
    expect(words?.map(({ text, box: [x] }) => [text, x])).toEqual([
      ['פתח', 86],
      ['את', 56],
      ['My', 0],
      ['PC', 26],
    ]);
  });

  test('a row starts at the right if its script does, and a row of numbers goes with the rest', () => {
    const rows = [
      ['גודל', 'שם'],
      ['2', '1'],
      ['File', 'Edit'],
    ];
    const items = rows.flatMap((row, y) => row.map((text, x) => item(text, 100 * x, 30 * y)));
    expect(inReadingOrder(items).map(({ text }) => text)).toEqual(['שם', 'גודל', '1', '2', 'File', 'Edit']);
  });

  test('one Hebrew cell does not turn an English row', () => {
    const items = ['Dana Levi', 'חיפה', 'Paid'].map((text, x) => item(text, 100 * x));
    expect(inReadingOrder(items)).toEqual(items);
  });
});

describe('routing', () => {
  test('a sure reading is not looked at again', () => {
    const line = { left: 0, right: 40, middle: 0, capHeight: 10, score: 1 };
    const readings = [glyphsOf('Save', 0.99), glyphsOf('Apxeio', 0.5), glyphsOf('Cài đăt'), glyphsOf('c')];
    expect(readings.map((glyphs) => doubtfulPart(glyphs, line))).toEqual([undefined, line, line, line]);
  });

  test('accents cost no more looks once many have been false alarms', () => {
    const line = { left: 0, right: 40, middle: 0, capHeight: 10, score: 1 };
    expect([0, 50].map((alarms) => doubtfulPart(glyphsOf('você'), line, alarms))).toEqual([line, undefined]);
  });

  test('of a long line, only the place of the greatest doubt is looked at first', () => {
    const glyphs = glyphsOf('x'.repeat(40)).with(20, { text: 'ő', x: 205, confidence: 0.5 });
    const line = { left: 0, right: 400, middle: 0, capHeight: 10, score: 1 };
    expect(doubtfulPart(glyphs, line)).toMatchObject({ left: 180, right: 230 });
  });

  test('a line goes to the script of most of its frames, whatever Latin it holds', () => {
    expect(verdictOn(framesOf([40, { own: 1 }], [12, { Thai: 0.99 }], [2, { Lao: 0.95 }]))?.script).toBe('Thai');
  });

  test('a trace of a script counts only beside lines that are surely in it', () => {
    const trace = framesOf([4, { Greek: 0.7, own: 0.3 }]);
    const company = companyOf([verdictOn(framesOf([60, { Greek: 1 }])), verdictOn(trace)]);
    expect([verdictOn(trace), verdictOn(trace, company)?.script]).toEqual([undefined, 'Greek']);
  });

  test('short words and foreign prices are looked at however sure their reading, and short numbers are not', () => {
    const texts = ['au', 'nn ₪76.50', '18', 'Save', 'Total $76.50'];
    expect(texts.filter((text) => isSuspect(glyphsOf(text)))).toEqual(['au', 'nn ₪76.50']);
  });

  test('a short word is in one script, and an icon is a little like many', () => {
    const alone = (odds: Record<string, number>) => verdictOn(framesOf([4, { nothing: 1 }], [4, odds]))?.script;
    expect([alone({ Hebrew: 0.85 }), alone({ Greek: 0.3, Lao: 0.3, Tamil: 0.3 })]).toEqual(['Hebrew', undefined]);
  });

  test("a faint trace in a tiny line is worth a guess at the picture's script, unless the line is surely Latin", () => {
    const guess = (odds: Record<string, number>, script: string) =>
      guessOn(framesOf([4, { nothing: 1 }], [3, { ...odds, Arabic: 0.05 }]), new Set([script]))?.script;
    expect(guess({ nothing: 0.95 }, 'Arabic')).toBe('Arabic');
    expect([guess({ nothing: 0.95 }, 'Thai'), guess({ own: 0.95 }, 'Arabic')]).toEqual([undefined, undefined]);
  });

  test('a currency sign goes with the number that it leads, whatever script it looks like', () => {
    const frames = framesOf([3, { Devanagari: 1 }], [4, { own: 1 }]);
    const first = (text: string) => [...(withPrices(frames, glyphsOf(text), 6)[0]?.odds.keys() ?? [])];
    expect(['₹35', '₹ab'].flatMap(first)).toEqual(['own', 'Devanagari']);
  });

  test("of two like scripts, the picture's wins", () => {
    const frames = framesOf([10, { Devanagari: 0.7, Bengali: 0.3 }]);
    expect(verdictOn(frames, new Set(['Bengali']))?.script).toBe('Bengali');
  });

  test('a doubtful accent is Vietnamese only among Vietnamese', () => {
    const among = (script: string) => verdictOnAccents(glyphsOf('Đóng', 0.6), new Set([script]))?.script;
    expect(['Vietnamese', 'Greek'].map(among)).toEqual(['Vietnamese', undefined]);
    expect(verdictOnAccents(glyphsOf('à côté', 0.6), new Set(['Vietnamese']))).toBeUndefined();
  });

  test('a doubtful digit after one letter is a vowel among Vietnamese, and a sure one is a digit', () => {
    const scripts = [0.2, 0.99].map((odds) => verdictOnAccents(glyphsOf('C6', odds), new Set(['Vietnamese']))?.script);
    expect(scripts).toEqual(['Vietnamese', undefined]);
  });

  test('an icon is in no script', () => {
    expect(verdictOn(framesOf([6, { nothing: 0.9, Tamil: 0.1 }]), new Set(['Tamil']))).toBeUndefined();
    expect(verdictOn(framesOf([60, { nothing: 1 }], [15, { Arabic: 1 }]))).toBeUndefined();
  });

  test('a Latin word is a stretch of its own, and a look-alike letter inside a word is not', () => {
    const blots = [0, 8, 16, 32, 40].map((left) => ({ left, right: left + 7 }));
    const frames = framesOf([2, { Greek: 1 }], [2, { own: 0.9 }], [4, { Greek: 1 }], [4, { own: 1 }]);
    expect(stretchesOf(blots, frames, 'Greek', 4)).toEqual([
      { kind: 'script', left: 0, right: 23 },
      { kind: 'own', left: 32, right: 47 },
    ]);
  });

  test('a line grows over a space, but not over a wider gap or an icon', () => {
    const around = [0, 30, 44, 58, 72].map((left) => ({ left, right: left + 10 }));
    const line = { left: 44, right: 66, middle: 0, capHeight: 10, score: 1 };
    expect(blotsOf(line, around, ({ left }) => left !== 72)).toEqual(around.slice(1, 4));
  });

  test('an Arabic digit counts again only after an edge', () => {
    expect(textOf(signsIn(framesOf([2, { '٣': 1 }], [1, { edge: 1 }], [1, { '٣': 1 }], [2, { '٧': 1 }])))).toBe('٣٣٧');
  });
});

describe('spelling', () => {
  test('three readings outvote each other place by place', () => {
    expect(
      textOf(
        voted(
          ['Xbcde', 'abcYe', 'abcde'].map((text) => glyphsOf(text)),
          10,
        ),
      ),
    ).toBe('abcde');
  });

  test('two letters in one place are one', () => {
    const glyphs = [{ text: 'ε', x: 4, confidence: 0.4 }, ...glyphsOf('έλλα')];
    expect(textOf(withoutEchoes(glyphs, 10))).toBe('έλλα');
  });

  test('a lost full stop is put back, and an Arabic comma takes the place of what was read for it', () => {
    const marks = [
      { text: '.', x: 0, confidence: 1 },
      { text: '،', x: 36, confidence: 1 },
    ];
    expect(textOf(withMarks(glyphsOf(backwards('لاء تم')), marks, 6))).toBe(backwards('لا، تم.'));
  });

  test('the word list settles a doubtful letter, and leaves a sure name alone', () => {
    const read = (odds: number) => {
      const rivalsOf = (text: string) => (text === 'α' ? [{ text: 'ά', confidence: odds }] : []);
      const choices = glyphsOf('αλλο').map((glyph) => ({ ...glyph, rivals: rivalsOf(glyph.text) }));
      return textOf(withKnownWords(choices, (letters) => letters.join('') === 'άλλο'));
    };
    expect([read(0.2), read(0.002)]).toEqual(['άλλο', 'αλλο']);
  });

  test('text is in the forms that programs use', () => {
    expect(textOf(SPELLINGS.Greek?.(glyphsOf('\u00b5\u1f72ρα')) ?? [])).toBe('\u03bc\u03adρα');
    expect(composed('น\u0e4d\u0e49\u0e32 e\u0323\u0302')).toBe('น\u0e49\u0e33 \u1ec7');
  });

  test('a lone epsilon after a number is the euro sign', () => {
    expect(textOf(withEuros(glyphsOf('ε 3 εκ. 9,90 ε.')))).toBe('ε 3 εκ. 9,90 €.');
  });

  test('Vietnamese takes its spaces and its plain words from the first recogniser', () => {
    const own = glyphsOf('Vi tri HTML5');
    const read = glyphsOf('Vị trí HTMLS').filter((_, index) => index !== 2);
    expect(textOf(withOwnWords(withOwnSpaces(read, own), own))).toBe('Vị trí HTML5');
  });
});

describe('the benchmark', () => {
  const image = { width: 0, height: 0, data: new Uint8Array() };
  const sample = (...lines: ReturnType<typeof item>[]) => ({ name: '', png: Buffer.of(), image, lines });

  test('counts Thai by the word', () => {
    expect(scoreWords([item('ภาษาโทย', 0)], sample(item('ภาษาไทย', 0)))).toMatchObject({ missed: ['ไทย'] });
  });

  test('calls a line nonsense for one word that it does not have', () => {
    const truth = sample(item('Google தேடல்', 0), item('தேடல்', 100), item('தேடல்', 200));
    const items = [item('Google \ufffd', 0), item('Cg \ufffd', 100)];
    expect(fatesOf(items, truth)).toEqual(['reported', 'nonsense', 'passed over']);
  });
});
