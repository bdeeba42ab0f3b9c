// order.mjs: a form of standard controls, titled "Order". Submit prints what it holds as JSON.
import koffi from 'koffi';
import { becomeDpiAware } from '../../../dist/platform/windows/dpi.js';
import { win32 } from '../../../dist/platform/windows/native/api.js';
import { OwnWindow } from '../../../dist/platform/windows/own-window.js';

const [WS_VISIBLE, WS_CHILD, WS_GROUP, WS_OVERLAPPEDWINDOW] = [1 << 28, 1 << 30, 1 << 17, 0xcf0000];
const [BS_AUTOCHECKBOX, BS_AUTORADIOBUTTON, CBS_DROPDOWNLIST] = [3, 9, 3];
const [WM_GETTEXT, WM_COMMAND, BM_GETCHECK, BM_SETCHECK, CB_ADDSTRING, CB_SETCURSEL] = [
  0xd, 0x111, 0xf0, 0xf1, 0x143, 0x14e,
];
const WM_SETTEXT = 0xc;
const [BN_CLICKED, CBN_SELCHANGE] = [0, 1];

const api = win32();
becomeDpiAware(api);
const send = koffi.load('user32.dll').func('intptr SendMessageW(intptr, uint, intptr, void *)');
/** Set once the controls exist. */
let react;
const shape = { title: 'Order', rect: { x: 100, y: 100, width: 360, height: 420 }, style: WS_OVERLAPPEDWINDOW };
const { hwnd } = new OwnWindow(api, { shape, pumpEveryMs: 15, onMessage: (...all) => react?.(...all) });

let count = 0;
function add(className, text, style = 0, height = 28) {
  const place = [20, 10 + count * 34, 240, height];
  return api.CreateWindowExW(0, className, text, WS_CHILD | WS_VISIBLE | style, ...place, hwnd, ++count, 0, 0);
}

function textOf(control) {
  const bytes = Buffer.alloc(512);
  return bytes.toString('utf16le', 0, 2 * Number(send(control, WM_GETTEXT, 256, bytes)));
}

const isChecked = (control) => Number(send(control, BM_GETCHECK, 0, null)) === 1;

add('Static', 'Name');
const name = add('Edit', '');
add('Static', 'Country');
const countries = add('ComboBox', '', CBS_DROPDOWNLIST, 120);
for (const each of ['Choose', 'Portugal', 'Türkiye'])
  send(countries, CB_ADDSTRING, 0, Buffer.from(`${each}\0`, 'utf16le'));
send(countries, CB_SETCURSEL, 0, null);
const terms = add('Button', 'I accept', BS_AUTOCHECKBOX);
const deliveries = [add('Button', 'Post', BS_AUTORADIOBUTTON | WS_GROUP), add('Button', 'Courier', BS_AUTORADIOBUTTON)];
send(deliveries[0], BM_SETCHECK, 1, null);
add('Static', 'Note', WS_GROUP);
const note = add('Edit', 'Ring');
const submit = add('Button', 'Submit');
/** As a program knows it: from the notice of a change, and not by asking. */
let country;

function onMessage(message, wParam, control) {
  if (message !== WM_COMMAND) return undefined;
  if (control === countries && wParam >>> 16 === CBN_SELCHANGE) country = textOf(countries);
  if (control === submit && wParam >>> 16 === BN_CLICKED) {
    const delivery = deliveries.filter(isChecked).map(textOf).join();
    console.log(JSON.stringify({ name: textOf(name), country, terms: isChecked(terms), delivery, note: textOf(note) }));
    send(submit, WM_SETTEXT, 0, Buffer.from('Order accepted\0', 'utf16le'));
  }
  return 0;
}

react = onMessage;
api.SetWindowPos(hwnd, 0, 0, 0, 0, 0, 0x43);
process.stdin.resume();
