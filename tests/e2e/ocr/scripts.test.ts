import { afterAll, expect, test } from 'vitest';
import { createOcr } from '../../../src/ocr/index.js';
import { silentLogger } from '../../../src/util/log.js';
import { caption, drawing, NEVER, textsOf } from './pictures.js';

const ocr = createOcr({ log: silentLogger });
afterAll(() => ocr.close());

/** Between marks that make it a right-to-left line. */
const fromTheRight = (text: string): string => `\u202b${text}\u202c`;

test.each(['Αποθήκευση του αρχείου PDF', 'Lưu tập tin vào thư mục', 'บันทึกเอกสารนี้', 'दस्तावेज़ को सहेजें'])(
  '"%s" is read with no setting',
  async (text) => {
    expect(textsOf(await ocr.read(await caption(text), NEVER))).toEqual([text]);
  },
);

test.each(['נמחקו 125 קבצים', 'שמירה בתור Word (מומלץ)', 'حفظ الملف باسم Report', 'الصفحة ٢٥ من ٣٧'])(
  '"%s" comes in reading order, with its first word at the right',
  async (text) => {
    const items = await ocr.read(await caption(fromTheRight(text)), NEVER);
    expect(textsOf(items)).toEqual([text]);
    const lefts = items[0]?.words.map(({ box: [x] }) => x) ?? [];
    expect(lefts).toEqual(lefts.toSorted((a, b) => b - a));
  },
);

test.each([
  ['Georgian', 'ფაილის შენახვა', '\ufffd'],
  ['Armenian', 'Պահպանել որպես Word', '\ufffd Word'],
])('%s is named, and not read as something else', async (script, text, expected) => {
  expect(await ocr.read(await caption(text), NEVER)).toMatchObject([{ text: expected, unreadable: { script } }]);
});

test.each(['฿350', 'Total ₪1,284.90', '₹4,999', '76.500 ₫', '₩35,000', '350 ₽', '₺89', '¥350', '8350', 'P350'])(
  '"%s" keeps its currency, or has none',
  async (text) => {
    expect(textsOf(await ocr.read(await caption(text), NEVER))).toEqual([text]);
  },
);

test.each(['ราคา ฿350', 'סך הכול ₪350', 'कीमत ₹1,284.90', 'Tổng cộng 350.000 ₫'])(
  'the price in "%s" keeps its currency',
  async (text) => {
    expect(textsOf(await ocr.read(await caption(text.includes('₪') ? fromTheRight(text) : text), NEVER))).toEqual([
      text,
    ]);
  },
);

test.each([
  ...['Ναι', 'Όχι', 'לא', 'ลบ', 'नहीं'].map((word) => [word, word]),
  ...['არა', 'Այո'].map((word) => [word, '\ufffd']),
])('"%s" is not lost for being short and alone', async (word, expected) => {
  expect(textsOf(await ocr.read(await caption(word), NEVER))).toEqual([expected]);
});

test('a word as small as an icon is read under a question in its script', async () => {
  const dialog = '<text x="20" y="25">هل تريد حفظ التغييرات</text><text x="80" y="65">لا</text>';
  expect(textsOf(await ocr.read(await drawing(240, 90, dialog), NEVER))).toEqual(['هل تريد حفظ التغييرات', 'لا']);
});

test('a list of languages has each in its own script', async () => {
  const names = ['Português', 'Ελληνικά', 'Tiếng Việt', 'Русский', 'עברית', 'العربية', 'ภาษาไทย', 'ქართული'];
  const lines = names.map((name, row) => `<text x="20" y="${30 * row + 30}">${name}</text>`);
  expect(textsOf(await ocr.read(await drawing(200, 270, lines.join('')), NEVER))).toEqual(names.with(-1, '\ufffd'));
});

test('a line that has moved is the same line in its new place', async () => {
  const at = async (x: number, y: number) =>
    ocr.read(await drawing(300, 120, `<text x="${x}" y="${y}">${fromTheRight('فتح ملف جديد')}</text>`), NEVER);
  const [[before], [after]] = [await at(40, 30), await at(80, 90)];
  const [x = 0, y = 0, ...size] = before?.box ?? [];
  expect(after).toMatchObject({ text: 'فتح ملف جديد', box: [x + 40, y + 60, ...size] });
});
