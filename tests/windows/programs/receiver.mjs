// receiver.mjs TITLE CAPTION X Y [unaware]: the window that tests/support/receiver.ts describes.
import { writeSync } from 'node:fs';
import { becomeDpiAware } from '../../../dist/platform/windows/dpi.js';
import { forceForeground } from '../../../dist/platform/windows/force-foreground.js';
import { bringToFront } from '../../../dist/platform/windows/foreground.js';
import { clientRect, outerRect } from '../../../dist/platform/windows/hwnd.js';
import { FUNCTIONAL } from '../../../dist/platform/windows/input/key-table.js';
import { win32 } from '../../../dist/platform/windows/native/api.js';
import * as c from '../../../dist/platform/windows/native/constants.js';
import * as m from '../../../dist/platform/windows/native/messages.js';
import { highWord, lowWord } from '../../../dist/platform/windows/native/values.js';
import { OwnWindow } from '../../../dist/platform/windows/own-window.js';
import { paint } from '../../../dist/platform/windows/paint.js';

const [WM_SIZE, WM_KILLFOCUS] = [0x5, 0x8];
const MODIFIERS = { [c.VK_SHIFT]: 'Shift', [c.VK_CONTROL]: 'Control', [c.VK_MENU]: 'Alt' };
const QUADRANTS = ['ff0000', '00ff00', '0000ff', 'ffff00'].map((hex) => [...Buffer.from(hex, 'hex')]);

const [title, caption, x, y, unaware] = process.argv.slice(2);
const api = win32();
const report = (event) => writeSync(1, `${JSON.stringify(event)}\n`);
const placeOf = (lParam) => ({ x: lowWord(lParam), y: highWord(lParam) });
let firstHalf = '';

function keyName(virtualKey) {
  const character = String.fromCharCode(virtualKey);
  if (/[A-Z0-9]/.test(character)) return character.toLowerCase();
  const named = Object.keys(FUNCTIONAL).find((name) => FUNCTIONAL[name][1] === virtualKey);
  return MODIFIERS[virtualKey] ?? named ?? `VK${virtualKey}`;
}

const onKey = (down) => (virtualKey, lParam) => {
  const prefix = highWord(lParam) & c.KF_EXTENDED ? 0xe000 : 0;
  report({ type: 'key', down, key: keyName(virtualKey), code: prefix | (highWord(lParam) & 0xff) });
};

function onCharacter(unit) {
  const text = firstHalf + String.fromCharCode(unit).replace('\r', '\n');
  firstHalf = text.isWellFormed() ? '' : text;
  if (!firstHalf && (text >= ' ' || text === '\n' || text === '\t')) report({ type: 'text', text });
}

function onButton(button, press, doubleClick, release) {
  const listener = (down) => (_, lParam) => report({ type: 'button', down, button, ...placeOf(lParam) });
  return { [press]: listener(true), [doubleClick]: listener(true), [release]: listener(false) };
}

function draw() {
  const client = clientRect(api, window.hwnd);
  const [width, height] = [Math.ceil(client.width / 2), Math.ceil(client.height / 2)];
  const rectOf = (index) => ({ x: (index % 2) * width, y: (index >> 1) * height, width, height });
  paint(api, window.hwnd, {
    fills: QUADRANTS.map((color, index) => ({ rect: rectOf(index), color })),
    caption: { text: caption, x: width + 35, y: Math.round(height * 1.4), height: 22 },
  });
}

function quit() {
  window.close();
  process.exit(0);
}

const HANDLERS = {
  [m.WM_KEYDOWN]: onKey(true),
  [m.WM_SYSKEYDOWN]: onKey(true),
  [m.WM_KEYUP]: onKey(false),
  [m.WM_SYSKEYUP]: onKey(false),
  [m.WM_CHAR]: onCharacter,
  ...onButton('left', m.WM_LBUTTONDOWN, m.WM_LBUTTONDBLCLK, m.WM_LBUTTONUP),
  ...onButton('right', m.WM_RBUTTONDOWN, m.WM_RBUTTONDBLCLK, m.WM_RBUTTONUP),
  ...onButton('middle', m.WM_MBUTTONDOWN, m.WM_MBUTTONDBLCLK, m.WM_MBUTTONUP),
  [m.WM_MOUSEMOVE]: (keys, lParam) => report({ type: 'motion', ...placeOf(lParam), shift: (keys & c.MK_SHIFT) !== 0 }),
  [m.WM_MOUSEWHEEL]: (turn) => report({ type: 'wheel', dx: 0, dy: highWord(turn) / c.WHEEL_DELTA }),
  [m.WM_MOUSEHWHEEL]: (turn) => report({ type: 'wheel', dx: highWord(turn) / c.WHEEL_DELTA, dy: 0 }),
  [m.WM_SETFOCUS]: () => report({ type: 'focus', focused: true }),
  [WM_KILLFOCUS]: () => report({ type: 'focus', focused: false }),
  [m.WM_PAINT]: draw,
  [WM_SIZE]: draw,
  [m.WM_CLOSE]: () => {
    report({ type: 'close' });
    setImmediate(quit);
  },
};

function onMessage(message, wParam, lParam) {
  HANDLERS[message]?.(wParam, lParam);
  return message in HANDLERS ? 0 : undefined;
}

if (!unaware) becomeDpiAware(api);
const rect = { x: Number(x), y: Number(y), width: 400, height: 300 };
const WS_OVERLAPPEDWINDOW = 0x00cf0000;
const window = new OwnWindow(api, { shape: { title, rect, style: WS_OVERLAPPEDWINDOW }, pumpEveryMs: 15, onMessage });
const [outer, client] = [outerRect(api, window.hwnd), clientRect(api, window.hwnd)];
const size = [rect.width + outer.width - client.width, rect.height + outer.height - client.height];
api.SetWindowPos(window.hwnd, c.HWND_TOP, rect.x, rect.y, ...size, c.SWP_SHOWWINDOW);
const inThisProcess = { run: async () => forceForeground(api, window.hwnd) };
await bringToFront(api, inThisProcess, window.hwnd, new AbortController().signal);
report({ type: 'ready' });

// The word "freeze" makes it stop answering Windows, for good.
process.stdin.on('end', quit).on('data', (line) => {
  report({ type: 'synced' });
  if (String(line).includes('freeze')) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
});
