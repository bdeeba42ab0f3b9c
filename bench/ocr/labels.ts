// Prices and short buttons, which have no words around them to tell what they are. Each is a picture of its own.
import { chromium } from 'playwright-core';
import sharp from 'sharp';
import { UNREADABLE } from '../../src/ocr/types.js';
import { findProgram } from '../../src/platform/posix/host.js';
import { fontSettings } from './fonts.js';
import { decode } from './pages.js';
import { centreOf, type Line, overlap, type Sample } from './score.js';

const LOOKS = [
  { fonts: 'noto', style: 'font-size: 13px' },
  { fonts: 'noto', style: 'font-size: 16px; font-weight: bold; color: #eee; background: #333' },
  { fonts: 'debian', style: 'font-size: 15px' },
  { fonts: 'debian', style: 'font-size: 12px; color: #eee; background: #333' },
  { fonts: 'free', style: 'font-size: 14px' },
  { fonts: 'free', style: 'font-size: 20px' },
] as const;
const CELL = { width: 240, height: 84 };
/** The top of a picture, which may hold a question. */
const ABOVE = 30;
const COLUMNS = 6;

const pricesIn = (signs: string): string[] =>
  [...signs].flatMap((sign) => [`${sign}350`, `Total ${sign}1,284.90`, `76,50 ${sign}`]);

const KINDS = {
  'Prices in $ € £ ¥': pricesIn('$€£¥'),
  'Prices in ฿ ₪ ₹ ₫ ₩ ₽ ₺ ₴ ₱ ₦ ¢': pricesIn('฿₪₹₫₩₽₺₴₱₦¢'),
  'Prices among words of other scripts': [
    ...['ราคา ฿350', 'ยอดรวม ฿1,284.90', 'סך הכול ₪350', 'מחיר 76.50 ₪', 'कुल राशि ₹350', 'कीमत ₹1,284.90'],
    ...['Tổng cộng 350.000 ₫', 'Giá tiền 76.500₫', 'Σύνολο 76,50 €', 'Итого 350 ₽'],
  ],
  'Numbers and codes that look like prices': '8350 B350 P350 W350 N350 T350 7350 2350 350d 350P 350c 3508'.split(' '),
  'Short Latin words': 'OK No Yes Go Up On Off Add Ja Non Sí Да Нет'.split(' '),
};

/** By a question in their language. */
const ANSWERS = {
  'other scripts': {
    'Αποθήκευση των αλλαγών;': 'Ναι Όχι Από',
    'Bạn muốn lưu thay đổi?': 'Có Mở Gửi Lưu',
    'هل تريد حفظ التغييرات؟': 'نعم لا حفظ فتح تم',
    'לשמור את השינויים?': 'כן לא שלח',
    บันทึกการเปลี่ยนแปลงหรือไม่: 'ใช่ ไม่ ปิด ลบ',
    'क्या बदलाव सहेजने हैं?': 'हाँ नहीं बंद',
  },
  'unreadable scripts': {
    'შევინახო ფაილი?': 'კი არა',
    'Պահպանե՞լ ֆայլը': 'Այո Ոչ',
    'சேமிக்கவா?': 'ஆம் சரி',
    'সংরক্ষণ করবেন?': 'হ্যাঁ না',
    'ለውጦች ይቀመጡ?': 'አዎ አይ',
    'រក្សាទុកឯកសារ?': 'ទេ បាទ',
  },
};

const LABELS = [
  ...Object.entries(KINDS).flatMap(([name, texts]) => texts.map((text) => ({ name, text, question: '' }))),
  ...Object.entries(ANSWERS).flatMap(([scripts, answers]) =>
    Object.entries(answers).flatMap(([question, words]) =>
      words.split(' ').flatMap((text) => [
        { name: `Short words in ${scripts}, alone`, text, question: '' },
        { name: `Short words in ${scripts}, under a question`, text, question },
      ]),
    ),
  ),
];

/** Each sample's name is its kind. */
export async function drawLabels(): Promise<Sample[]> {
  const cells = LABELS.map(({ text, question }) => `<p><span>${question}</span><button dir="auto">${text}</button>`);
  const samples: Sample[] = [];
  for (const { fonts, style } of LOOKS) {
    const env = { ...process.env, FONTCONFIG_FILE: await fontSettings(fonts) } as Record<string, string>;
    const browser = await chromium.launch({ executablePath: await findProgram('chromium', process.env), env });
    const page = await browser.newPage({ viewport: { width: COLUMNS * CELL.width, height: CELL.height } });
    await page.setContent(`<!doctype html><body style="margin: 0; background: #f4f4f4; ${style}"><style>
      p { float: left; margin: 0; width: ${CELL.width}px; height: ${CELL.height}px }
      p { display: grid; grid-template-rows: ${ABOVE}px 1fr; place-items: center; white-space: nowrap; overflow: hidden }
      /* Or its reading would be remembered from the same word alone. */
      span:not(:empty) + button { opacity: 0.95 }
      button { all: unset; padding: 5px 20px; border: 1px solid #888; border-radius: 4px }</style>${cells.join('')}`);
    const sheet = sharp(await page.screenshot({ fullPage: true }));
    await browser.close();
    for (const [index, { name, text }] of LABELS.entries()) {
      const corner = { left: (index % COLUMNS) * CELL.width, top: Math.floor(index / COLUMNS) * CELL.height };
      const png = await sheet
        .clone()
        .extract({ ...corner, ...CELL })
        .toBuffer();
      samples.push({
        name,
        png,
        image: await decode(png),
        lines: [{ text, box: [0, ABOVE, CELL.width, CELL.height - ABOVE] }],
      });
    }
  }
  return samples;
}

export const LABEL_FATES = ['right', 'reported', 'nothing', 'wrong'] as const;

/** Spaces aside. */
export function fateOfLabel(items: Line[], { lines }: Sample): (typeof LABEL_FATES)[number] {
  const own = items.filter(({ box }) => lines.some((line) => overlap(centreOf(box), line.box)));
  const [read, shown] = [own, lines].map((each) => each.map(({ text }) => text.replaceAll(' ', '')).join(''));
  if (read === shown) return 'right';
  if (read?.includes(UNREADABLE)) return 'reported';
  return read ? 'wrong' : 'nothing';
}
