import { expect, test } from 'vitest';
import { typedTarget, withoutFieldName } from '../../../web/src/panels/programs/typed-target.js';

test.each([
  [' Text Editor ', { app: 'Text Editor' }],
  ['notepad.exe', { app: 'notepad.exe' }],
  ['gimp-2.10', { app: 'gimp-2.10' }],
  ['org.gimp.GIMP', { app: 'org.gimp.GIMP' }],
  ['draw.io', { app: 'draw.io' }],
  ['example.com', { url: 'https://example.com' }],
  ['bücher.example:8443/setup.exe', { url: 'https://bücher.example:8443/setup.exe' }],
  ['localhost:3000/admin', { url: 'http://localhost:3000/admin' }],
  ['192.0.2.1', { url: 'http://192.0.2.1' }],
  ['http://example.com', { url: 'http://example.com' }],
  ['ms-settings:display', { url: 'ms-settings:display' }],
  ['/home/me/a b.txt', { file: '/home/me/a b.txt' }],
  ['C:\\notes.txt', { file: 'C:\\notes.txt' }],
])('%j is started as %j', (typed, target) => {
  expect(typedTarget(typed, ['Draw.io'])).toEqual(target);
});

test.each([
  ['app: "bash" is a shell', '"bash" is a shell.'],
  ['file: does not exist', 'The file does not exist.'],
  ['Input is paused.', 'Input is paused.'],
])('the refusal %j is shown as %j', (message, shown) => {
  expect(withoutFieldName(message)).toBe(shown);
});
