import { expect, test } from 'vitest';
import { holdsText, matchLabel, saysText } from '../../../src/agent/see/labels.js';
import { elementsOfOcr } from '../../../src/agent/see/ocr-text.js';
import type { Box, OcrItem } from '../../../src/ocr/types.js';
import { ocrLine, scene } from './scene.js';

const elementsOf = (...items: OcrItem[]) => elementsOfOcr(items, { x: 0, y: 0 }, undefined);
const tamil = (text: string, y: number): OcrItem => ({ ...ocrLine(text, 12, y), unreadable: { script: 'Tamil' } });

test('a right-to-left line is parted at its wide gaps, and not at a Latin name', () => {
  const lefts = { על: 260, Google: 180, Chrome: 220, יציאה: 100 };
  const words = Object.entries(lefts).map(([text, x]) => ({ text, box: [x, 0, 37, 12] as Box }));
  const elements = elementsOf({ text: 'על Google Chrome יציאה', box: [100, 0, 197, 12], confidence: 1, words });
  expect(elements.map(({ name, rect }) => [name, rect?.x])).toEqual([
    ['על Google Chrome', 180],
    ['יציאה', 100],
  ]);
});

test('a label fits whether or not vowel signs were read, but not the start of a Hindi word', () => {
  expect(matchLabel(elementsOf(ocrLine('المفضلة', 0, 0)), 'المفضّلة')).toHaveLength(1);
  expect(matchLabel(elementsOf(ocrLine('नामांकन', 0, 0)), 'नाम')).toEqual([]);
});

test.each([
  ['सक्षम करें', 'अक्षम करें'],
  ['เปิดใช้งาน', 'ปิดใช้งาน'],
  ['تعديل', 'تعطيل'],
  ['File\ufffd', 'Files'],
])('"%s" is not taken for "%s", which is still not known to have gone', (read, label) => {
  const elements = elementsOf(ocrLine(read, 0, 0));
  expect(matchLabel(elements, label, { isPressed: true })).toEqual([]);
  expect(elements.map((each) => [saysText(each, label), holdsText(each, label)])).toEqual([[false, true]]);
});

test.each([
  ['\u2714\ufe0fSaved', 'Saved'],
  ['ファイルが3件あります', '3件'],
  ['กรุณาเปิดแฟ้มนี้', 'เปิดแฟ้ม'],
])('in "%s", a word starts at "%s"', (text, label) => {
  expect(elementsOf(ocrLine(text, 0, 0)).map((each) => saysText(each, label))).toEqual([true]);
});

test('what is readable of a label does not pass for all of it', () => {
  expect(matchLabel(elementsOf(tamil('\ufffd Google', 0)), 'Google', { isPressed: true })).toEqual([]);
});

test('look counts unreadable texts, and lists only those with something readable', async () => {
  const { look, shown } = scene();
  shown.lines = [tamil('\ufffd', 10), tamil('PDF \ufffd', 30)];
  const { elements, text } = await look();
  expect(elements).toMatchObject([{ name: 'PDF \ufffd' }]);
  expect(text).toContain('OCR cannot read 2 texts in Tamil: look with image:true');
});

test('look names the package that would read a script', async () => {
  const { look, shown } = scene();
  shown.lines = [{ ...ocrLine('\ufffd', 12, 10), unreadable: { script: 'Thai', package: '@tesseract.js-data/tha' } }];
  expect((await look()).text).toContain('1 text in Thai without the package @tesseract.js-data/tha');
});

test('a label that could be in the unreadable text is neither gone nor simply missing', async () => {
  const { act, shown } = scene();
  shown.lines = [tamil('\ufffd', 10)];
  const gone = (label: string) => act([{ do: 'wait', condition: 'text_gone', label }]);
  expect(await gone('சேமி')).toMatchObject({ code: 'OPERATION_TIMEOUT', error: expect.stringContaining('in Tamil') });
  expect(await gone('Busy')).toMatchObject({ steps: [{ outcome: 'confirmed' }] });
  const missed = { code: 'TARGET_NOT_FOUND', remediation: expect.stringContaining('in Tamil') };
  expect(await act([{ do: 'click', label: 'சேமி' }])).toMatchObject(missed);
});

test('a word so short that OCR often misses it is not confirmed to have gone', async () => {
  const { act, shown } = scene();
  shown.lines = [ocrLine('Total', 12, 10)];
  const waits = ['لا', 'हाँ', 'No', 'Да', 'إلغاء'].map((label) => ({ do: 'wait', condition: 'text_gone', label }));
  const outcomes = ['sent', 'sent', 'confirmed', 'confirmed', 'confirmed'];
  expect((await act(waits)).steps).toMatchObject(outcomes.map((outcome) => ({ outcome })));
});

test('an unreadable Vietnamese line may hold a Latin label too', async () => {
  const { act, shown } = scene();
  shown.lines = [{ ...ocrLine('\ufffd', 12, 10), unreadable: { script: 'Vietnamese' } }];
  expect(await act([{ do: 'wait', condition: 'text_gone', label: 'PDF' }])).toMatchObject({
    code: 'OPERATION_TIMEOUT',
  });
});

test('read marks the place of unreadable text', async () => {
  const { act, shown } = scene();
  shown.lines = [ocrLine('Total', 12, 10), tamil('\ufffd', 30)];
  expect(JSON.stringify((await act([{ do: 'read' }])).steps)).toContain('Total\\n\ufffd');
});
