import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import type { Api, Body } from '../support/api.js';
import type { Desktop } from '../support/desktop.js';
import { test } from '../support/fixtures.js';
import { Driver } from './driver.js';

const BUTTONS = fileURLToPath(new URL('buttons.py', import.meta.url));

/** In a window with no accessibility tree. */
async function open(desktop: Desktop, api: Api, args: string[]): Promise<Driver> {
  desktop.launch('env', ['NO_AT_BRIDGE=1', '/usr/bin/python3', BUTTONS, ...args]);
  return new Driver(api, (await api.window('Buttons:')).hwnd);
}

test.for([
  ['Arabic', 'rtl', 'تم اختيار', ['فتح ملف', 'حفظ باسم', 'خروج']],
  ['Hebrew', 'rtl', 'נבחרה הפעולה', ['פתיחת קובץ', 'שמירה בתור Word', 'יציאה']],
  ['Thai', 'ltr', 'เลือกแล้ว', ['เปิดแฟ้ม', 'บันทึกเป็น', 'ยกเลิก']],
  ['Short Arabic', 'rtl', 'تم اختيار', ['حفظ التغييرات', 'لا']],
  ['Priced', 'ltr', 'Paid', ['8350', '฿350', '₹4,999', '₪76.50']],
] as const)('%s labels are listed in order, clicked and waited for', async (row, { desktop, api }) => {
  const [, direction, prefix, labels] = row;
  const window = await open(desktop, api, [direction, prefix, ...labels]);
  await expect.poll(async () => (await window.look()).elements.map(({ name }: Body) => name)).toEqual(labels);
  await window.act(
    { do: 'click', label: labels[1] },
    { do: 'wait', condition: 'text', label: `${prefix} ${labels[1]}` },
  );
  expect((await api.window('Buttons:')).title).toBe(`Buttons: ${labels[1]}`);
});

test('Georgian is reported by look and by /api/ocr, and gives no text', async ({ desktop, api }) => {
  const window = await open(desktop, api, ['ltr', '', 'ფაილის გახსნა', 'შენახვა', 'Close']);
  await expect.poll(async () => (await window.look()).text).toContain('OCR cannot read 2 texts in Georgian');
  const reply = await api.get(`/api/window/capture?hwnd=${window.hwnd}&client=1&ocr=1`);
  expect(reply).toMatchObject({ lines: ['Close'], unreadable: [{ script: 'Georgian' }, { script: 'Georgian' }] });
});
