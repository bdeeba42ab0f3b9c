import { readdir } from 'node:fs/promises';
import { isIPv6 } from 'node:net';
import { join } from 'node:path';
import { ignore } from '../../util/async.js';
import type { Connection, Host } from '../host.js';
import { findProgram, kill, restrictToOwner, runOpener } from '../posix/host.js';
import { bindNative } from './native/bindings.js';
import { describeProcess } from './processes.js';
import { runTool, SYSTEM_TOOLS, type Tools } from './tools.js';

const APP_FOLDERS = [
  '/Applications',
  '/Applications/Utilities',
  '/System/Applications',
  '/System/Applications/Utilities',
];

/** Prints the name of the executable that opens a path or a URL. */
const NAME_HANDLER = `function run([target]) {
  ObjC.import('AppKit');
  const url = target.startsWith('/') ? $.NSURL.fileURLWithPath(target) : $.NSURL.URLWithString(target);
  const app = $.NSWorkspace.sharedWorkspace.URLForApplicationToOpenURL(url);
  return $.NSBundle.bundleWithURL(app).executablePath.lastPathComponent.js;
}`;

export function createHost(native = bindNative(), tools = SYSTEM_TOOLS): Host {
  return {
    os: 'macos',
    process: async (pid) => describeProcess(native, pid),
    kill,
    findProgram: async (name, env) => (await findProgram(name, env)) ?? findApp(tools, name, env),
    async open(target, env) {
      const [, handler] = await Promise.all([
        runOpener(tools.open, [target], env),
        runTool(tools.osascript, ['-l', 'JavaScript', '-e', NAME_HANDLER, target]).catch(ignore),
      ]);
      // The system starts the app, so the opener's pid is not the app's.
      return { pid: null, programs: handler?.trim() ? [handler.trim()] : [] };
    },
    restrictToOwner,
    peerIsSameUser: (connection) => peerIsSameUser(tools, connection),
  };
}

/** Apps are not on PATH. `textedit` stands for the executable inside TextEdit.app. */
async function findApp(tools: Tools, name: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const wanted = `${name.toLowerCase().replace(/\.app$/, '')}.app`;
  for (const folder of env.HOME ? [...APP_FOLDERS, join(env.HOME, 'Applications')] : APP_FOLDERS) {
    const bundle = (await readdir(folder).catch(ignore))?.find((entry) => entry.toLowerCase() === wanted);
    if (!bundle) continue;
    const contents = join(folder, bundle, 'Contents');
    const args = ['-extract', 'CFBundleExecutable', 'raw', '-o', '-', join(contents, 'Info.plist')];
    const executable = await runTool(tools.plutil, args).catch(ignore);
    if (executable) return findProgram(executable.trim(), { PATH: join(contents, 'MacOS') });
  }
  return undefined;
}

/** As lsof writes it. */
function endpoint(address: string, port: number): string {
  const plain = address.replace(/^::ffff:(?=\d+\.)/i, '');
  return isIPv6(plain) ? `[${plain}]:${port}` : `${plain}:${port}`;
}

/** Looks for the peer's end of the connection among this user's sockets. Our own end has the two addresses swapped. */
async function peerIsSameUser(tools: Tools, connection: Connection): Promise<boolean> {
  const { localAddress, localPort, remoteAddress, remotePort } = connection;
  const args = ['-nPw', '-a', `-u${process.getuid?.()}`, `-iTCP:${remotePort}`, '-Fn'];
  const sockets = await runTool(tools.lsof, args).catch(ignore);
  const peer = `n${endpoint(remoteAddress, remotePort)}->${endpoint(localAddress, localPort)}`;
  return sockets?.split('\n').includes(peer) ?? false;
}
