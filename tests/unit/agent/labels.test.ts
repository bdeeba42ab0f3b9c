import { expect, test } from 'vitest';
import { matchLabel } from '../../../src/agent/see/labels.js';
import { elementsOfOcr } from '../../../src/agent/see/ocr-text.js';
import { elementsOfTree } from '../../../src/agent/see/tree.js';
import type { AccessibleNode, Role } from '../../../src/platform/accessibility.js';
import { node, ocrLine } from './scene.js';

const inTree = (label: string, ...nodes: AccessibleNode[]) =>
  matchLabel(elementsOfTree([node('root', 'window', label), ...nodes], 1), label).map(({ element }) => element.node);

const readLines = (lines: string[]) => {
  const items = lines.map((line, row) => ocrLine(line, 0, row * 20));
  return elementsOfOcr(items, { x: 0, y: 0 }, undefined);
};
const byOcr = (label: string, ...lines: string[]) => matchLabel(readLines(lines), label);
const PRESS = { isPressed: true };

test.each([
  ['save as', 'Save _As…'],
  ['Save As...', 'Save &As…\tCtrl+Shift+S'],
  ['turkiye', 'Türkiye'],
  ['ISTANBUL', 'İstanbul'],
  ['Name', 'Name: *'],
  ["Don't save", 'Don’t\u00a0Save'],
  ['ファイル', 'ファイル(F)'],
  ['Replace all', 'Replace all (F10)'],
  ['…', '…'],
])('the label %j is the button %j', (label, name) => {
  expect(inTree(label, node('it', 'button', name), node('other', 'button', 'Cancel'))).toEqual(['it']);
});

test('an exact name wins over one that differs in case or accents, and two equals are both given', () => {
  expect(inTree('Resume', node('a', 'link', 'Résumé'), node('b', 'link', 'Resume'))).toEqual(['b']);
  expect(inTree('Open', node('a', 'button', 'Open'), node('b', 'button', 'Open'))).toEqual(['a', 'b']);
});

test("the fields of a browser's offer to save a password are not the page's, but those of its prompt are found", () => {
  const browser = (...states: AccessibleNode['states']) => [
    node('bar', 'toolbar', ''),
    node('address', 'textbox', 'Address', { parent: 'bar' }),
    node('page', 'document', '', { web: true, rect: { x: 20, y: 40, width: 40, height: 40 } }),
    node('bubble', 'alert', 'Save password?'),
    node('caption', 'text', 'Password', { parent: 'bubble' }),
    node('list', 'combobox', 'Password', { parent: 'bubble' }),
    node('offered', 'textbox', 'Password', { parent: 'list', states }),
  ];
  expect(inTree('Password', ...browser(), node('own', 'textbox', 'Password', { parent: 'page' }))).toEqual(['own']);
  expect(inTree('Password', ...browser())).toEqual([]);
  expect(inTree('Password', ...browser('focused'))).toEqual(['offered']);
});

test('a command is never taken by a part of its name, though a check box is', () => {
  const caption = node('caption', 'text', "Don't Save", { parent: 'a' });
  expect(inTree('Save', node('a', 'button', "Don't Save"), caption, node('b', 'menuitem', 'Save All'))).toEqual([]);
  expect(inTree('I accept', node('a', 'checkbox', 'I accept the terms'))).toEqual(['a']);
  expect(inTree('Item 18', node('a', 'option', 'Item 187'))).toEqual([]);
});

test('an element answers to its alias as well as to its name', () => {
  const items = [node('a', 'menuitem', 'New tab Ctrl+T', { alias: 'New tab' }), node('b', 'menuitem', 'New tab group')];
  expect(inTree('New tab', ...items)).toEqual(['a']);
  expect(inTree('New tab Ctrl+T', ...items)).toEqual(['a']);
});

test('a field and its caption are one target, also when only their places tie them', () => {
  const caption = node('caption', 'text', 'City:');
  const field = node('field', 'textbox', '', { value: '', rect: { x: 70, y: 18, width: 50, height: 14 } });
  expect(inTree('City:', caption, field)).toEqual(['field']);
  expect(inTree('City:', caption, { ...field, name: 'City' })).toEqual(['field']);
  expect(inTree('City', caption, { ...field, name: 'Where you live' })).toEqual(['field']);
});

test('an open menu wins over what is under it, and "Format…" is not the menu that holds it', () => {
  const menu = node('menu', 'menuitem', 'Format');
  const item = node('item', 'menuitem', 'Save', { parent: 'menu' });
  expect(inTree('Save', node('tool', 'button', 'Save'), menu, item)).toEqual(['item']);
  expect(inTree('Format…', menu)).toEqual([]);
});

test.each([
  ['Item 101', 'ltem 1O1'],
  ['Later', '(Later）'],
  ['Restart now', 'Restar now'],
  ['Save As', 'SaveAs'],
  ['保存', '名前を付けて保存'],
])('the label %j is what OCR read as %j', (label, line) => {
  expect(byOcr(label, 'Cancel', line).map(({ element }) => element.name)).toEqual([line]);
});

test.each([
  ['Item 187', 'Item 181'],
  ['Plan A', 'Plan B'],
  ['Import', 'Export'],
  ['Lock screen', 'Unlock screen'],
  ['Invoice20241', 'Invoice20243'],
])('the label %j is not what OCR read as %j', (label, line) => {
  expect(byOcr(label, line)).toEqual([]);
});

test('a word in a line has its own place, and a word that is there twice is ambiguous', () => {
  expect(byOcr('Search', 'File Edit Search')[0]?.rect).toEqual({ x: 80, y: 0, width: 48, height: 12 });
  expect(byOcr('保存', '取消关闭保存')[0]?.rect).toMatchObject({ x: 32, width: 16 });
  expect(byOcr('on', 'on and on')).toHaveLength(2);
  expect(byOcr('Save', "Don't Save   Save")).toMatchObject([{ whole: true, rect: { x: 104 } }]);
});

test.each([
  ['Save', "Don't Save"],
  ['Save', 'Save As'],
  ['Delete', 'Delele all'],
  ['Enregistrer', 'Ne pas enregistrer'],
  ['保存', '不保存'],
])('the label %j finds what OCR read as %j, but does not press it', (label, line) => {
  expect(byOcr(label, line)).toHaveLength(1);
  expect(matchLabel(readLines([line]), label, PRESS)).toEqual([]);
});

test.each([
  ['Express', 'O Express'],
  ['I accept', '□I accept'],
  ['Large', 'Large v'],
  ['Later', '( Later )'],
  ['Restart now', 'Restar now'],
])('the label %j presses what OCR read as %j', (label, line) => {
  expect(matchLabel(readLines([line]), label, PRESS)).toHaveLength(1);
});

test('in a tree, a part presses only a choice that begins with it', () => {
  const presses = (label: string, role: Role, name: string): boolean =>
    matchLabel(elementsOfTree([node('root', 'window', ''), node('it', role, name)], 1), label, PRESS).length > 0;
  expect(presses('I accept', 'checkbox', 'I accept the terms')).toBe(true);
  expect(presses('Send reports', 'radio', 'Never send reports')).toBe(false);
  expect(presses('Delete', 'link', 'Delete my account')).toBe(false);
  expect(presses('Save', 'text', "Don't Save")).toBe(false);
});
