/** Which of the person's folders a sandbox may be given. */

import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { invalidArgument, ScreenControlError } from '../../protocol/errors.js';
import { dataFolder } from '../../util/data-folder.js';
import { truePath } from '../../util/files.js';
import { INSIDE, isWithin } from './paths.js';

const SYSTEM = ['/proc', '/sys', '/dev', '/run', '/etc', '/usr', '/boot', INSIDE.home];
/** Removable drives, which are the person's files like any other. */
const DRIVES = '/run/media';

/** What would give a sandbox the person's desktop or a token, by what it is called in a message. */
function guarded(dataDir: string): [name: string, path: string | undefined][] {
  return [
    ["Screen Control's data folder", dataDir],
    ["Screen Control's data folder", dataFolder(undefined, {})],
    ["your display's socket", '/tmp/.X11-unix'],
    ["your display's key", process.env.XAUTHORITY],
    ["your session's sockets", process.env.XDG_RUNTIME_DIR],
  ];
}

function objection(path: string, dataDir: string): string | undefined {
  if (!existsSync(path)) return 'does not exist';
  if (!statSync(path).isDirectory()) return 'is not a folder';
  if (isWithin(truePath(homedir()), path)) return 'holds your whole home folder';
  for (const [name, given] of guarded(dataDir)) {
    const other = given && truePath(resolve(given));
    if (other && isWithin(other, path)) return `holds ${name} (${other})`;
    if (other && isWithin(path, other)) return `is within ${name} (${other})`;
  }
  const isSystem = SYSTEM.some((each) => isWithin(path, each) || isWithin(each, path));
  return isSystem && !isWithin(path, DRIVES) ? 'is a folder of the system' : undefined;
}

/** Gives its real path. */
export function checkShare(given: string, dataDir: string): string {
  if (given === '') throw invalidArgument('--share', 'is empty');
  const path = truePath(resolve(given));
  const problem = objection(path, dataDir);
  if (!problem) return path;
  throw invalidArgument('--share', `${path} ${problem}`, 'Share a folder that holds only what the sandbox needs.');
}

/** Before each start, as another sandbox with a share above this one could have put a link in its place. */
export function recheckShare(path: string, dataDir: string): void {
  const problem = truePath(path) === path ? objection(path, dataDir) : 'has become a link to another folder';
  if (!problem) return;
  throw new ScreenControlError('OPERATION_FAILED', `The sandbox's shared folder ${path} ${problem}.`, {
    remediation: 'Put the folder back, or copy out what you need and create another sandbox.',
  });
}
