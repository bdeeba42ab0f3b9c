/** The shortcuts of the Start menu. For a helper process, as one may point at a drive that does not answer. */
import { existsSync, readdirSync } from 'node:fs';
import { win32 as paths } from 'node:path';
import type { MenuEntry } from '../host.js';
import type { Win32 } from './native/api.js';
import { createObject, failed, guidBytes, obtain, release } from './native/com.js';

const PROGRAMS = 'Microsoft\\Windows\\Start Menu\\Programs';
const MOST_CHARACTERS = 4096;
/** An installer's shortcut names only its icon, which is a program file in this folder. */
const INSTALLER_ICON = /\\Windows\\Installer\\/i;

function textFrom(call: (buffer: Buffer) => number): string {
  const buffer = Buffer.alloc(2 * MOST_CHARACTERS);
  return failed(call(buffer)) ? '' : (buffer.toString('utf16le').split('\0')[0] ?? '');
}

function readShortcut(api: Win32, file: string): { path: string; line: string } | undefined {
  const link = createObject(api, 'CLSID_ShellLink', 'IID_IShellLinkW');
  if (!link) return undefined;
  const stored = obtain((result) => api.invoke(link, 'IUnknown.QueryInterface', guidBytes('IID_IPersistFile'), result));
  try {
    if (!stored || failed(api.invoke(stored, 'IPersistFile.Load', file, 0))) return undefined;
    return {
      path: textFrom((buffer) => api.invoke(link, 'IShellLinkW.GetPath', buffer, MOST_CHARACTERS, null, 0)),
      line: textFrom((buffer) => api.invoke(link, 'IShellLinkW.GetArguments', buffer, MOST_CHARACTERS)),
    };
  } finally {
    release(api, stored);
    release(api, link);
  }
}

function toMenuEntry(api: Win32, file: string): MenuEntry | undefined {
  const { path = '', line = '' } = readShortcut(api, file) ?? {};
  // Windows would sign in to another computer just to see whether the file exists.
  if (!/^[a-z]:\\.*\.(exe|com)$/i.test(path) || INSTALLER_ICON.test(path) || !existsSync(path)) return undefined;
  const args = line.match(/(?:"[^"]*"|[^\s"])+/g)?.map((word) => word.replaceAll('"', '')) ?? [];
  const program = paths.basename(path);
  const names = [paths.parse(file).name];
  return { names, kinds: [], program, windowPrograms: [program], path, args: [args, []] };
}

export function listStartMenu(api: Win32): MenuEntry[] {
  const roots = [process.env.APPDATA, process.env.ProgramData].filter((root) => root !== undefined);
  const folders = roots.map((root) => paths.join(root, PROGRAMS)).filter((folder) => existsSync(folder));
  const files = folders.flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => paths.join(folder, name)),
  );
  return files.filter((file) => /\.lnk$/i.test(file)).flatMap((file) => toMenuEntry(api, file) ?? []);
}
