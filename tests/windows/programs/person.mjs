// person.mjs COMMAND [ARGUMENT...]: the person at the desk, and Windows' own account of things. Prints JSON.
import { setTimeout as sleep } from 'node:timers/promises';

import koffi from 'koffi';
import { readAll, replaceAll, withClipboard } from '../../../dist/platform/windows/clipboard/store.js';
import { becomeDpiAware } from '../../../dist/platform/windows/dpi.js';
import { Layout } from '../../../dist/platform/windows/input/layout.js';
import { chordEvents, mouseEvent, sendInput } from '../../../dist/platform/windows/input/send-input.js';
import { win32 } from '../../../dist/platform/windows/native/api.js';
import { MOUSEEVENTF_WHEEL } from '../../../dist/platform/windows/native/constants.js';
import { OwnWindow } from '../../../dist/platform/windows/own-window.js';
import { userOf } from '../../../dist/platform/windows/tokens.js';

const api = win32();
becomeDpiAware(api);
const [user32, advapi32] = [koffi.load('user32.dll'), koffi.load('advapi32.dll')];
const clipboard = (use) => withClipboard(api, new OwnWindow(api, { pumpEveryMs: 10 }).hwnd, use);
const [SE_FILE_OBJECT, DACL] = [1, 4];

const commands = {
  /** Without the mark that the server puts on its own events. */
  press(...names) {
    const events = chordEvents(names.map((name) => new Layout(api, 0).locate(name, false)));
    for (const event of events) event.u.ki.dwExtraInfo = 0;
    sendInput(api, events);
  },

  /** Types letters until a line comes on the standard input, and at least `least` of them. Gives them. */
  async typeUntilTold(least) {
    let [typed, isTold] = ['', false];
    process.stdin.once('data', () => {
      isTold = true;
      process.stdin.destroy();
    });
    while (!isTold || typed.length < Number(least)) {
      typed += 'abcdefghijklmnopqrstuvwxyz'[typed.length % 26];
      commands.press(typed.at(-1));
      await sleep(isTold ? 1 : 15);
    }
    return typed;
  },

  turnWheel() {
    const event = mouseEvent(MOUSEEVENTF_WHEEL, { mouseData: 120 });
    event.u.mi.dwExtraInfo = 0;
    sendInput(api, [event]);
  },

  moveMouse: (x, y) => api.SetCursorPos(Number(x), Number(y)),

  confinement() {
    const edges = new Int32Array(4);
    user32.func('int GetClipCursor(void *)')(edges);
    return [...edges];
  },

  /** Takes and gives `[format, hex][]`, where a format is a number or a name. */
  copy(json) {
    const numberOf = (format) => (typeof format === 'string' ? api.RegisterClipboardFormatW(format) : format);
    const contents = JSON.parse(json).map(([format, hex]) => [numberOf(format), Buffer.from(hex, 'hex')]);
    return clipboard(() => replaceAll(api, new Map(contents)));
  },

  clipboard: () => clipboard(() => [...readAll(api)].map(([format, bytes]) => [format, bytes.toString('hex')])),

  /** Who is let in by a file's access list, and who we are. */
  readers(path) {
    const [descriptor, text] = [[null], [null]];
    const read = advapi32.func(
      'uint GetNamedSecurityInfoW(str16, int, uint, void *, void *, void *, void *, _Out_ void **)',
    );
    const spell = advapi32.func(
      'int ConvertSecurityDescriptorToStringSecurityDescriptorW(void *, uint, uint, _Out_ str16 *, void *)',
    );
    read(path, SE_FILE_OBJECT, DACL, null, null, null, null, descriptor);
    spell(descriptor[0], 1, DACL, text, null);
    return {
      allowed: [...text[0].matchAll(/\(A;[^)]*;([^;)]+)\)/g)].map(([, who]) => who),
      me: userOf(api, process.pid),
    };
  },

  async get(url) {
    const response = await fetch(url);
    return { status: response.status, body: await response.json() };
  },
};

const [command, ...args] = process.argv.slice(2);
console.log(JSON.stringify((await commands[command](...args)) ?? null));
