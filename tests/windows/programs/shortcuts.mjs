// shortcuts.mjs add|remove JSON: entries of the Start menu, each [name, a program of the system, arguments].
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import koffi from 'koffi';
import { win32 } from '../../../dist/platform/windows/native/api.js';
import { createObject, guidBytes, obtain } from '../../../dist/platform/windows/native/com.js';

const [verb, json] = process.argv.slice(2);
const folder = join(process.env.APPDATA, 'Microsoft', 'Windows', 'Start Menu', 'Programs', 'Screen Control tests');
const SLOTS = { setArguments: 11, setPath: 20, save: 6 };
const TAKES_TEXT = koffi.proto('int', ['intptr', 'str16', 'int']);
const api = win32();

function call(object, slot, text) {
  const method = koffi.decode(koffi.decode(BigInt(object), 'void *'), slot * 8, 'void *');
  if (koffi.call(method, TAKES_TEXT, object, text, 1) < 0) throw new Error(`Method ${slot} refused ${text}.`);
}

rmSync(folder, { recursive: true, force: true });
for (const [name, program, args] of verb === 'add' ? JSON.parse(json) : []) {
  mkdirSync(folder, { recursive: true });
  const link = createObject(api, 'CLSID_ShellLink', 'IID_IShellLinkW');
  call(link, SLOTS.setPath, join(process.env.SystemRoot, 'System32', program));
  call(link, SLOTS.setArguments, args);
  const file = obtain((result) => api.invoke(link, 'IUnknown.QueryInterface', guidBytes('IID_IPersistFile'), result));
  call(file, SLOTS.save, join(folder, `${name}.lnk`));
}
console.log('true');
