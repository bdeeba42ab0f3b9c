/** What a local sandbox sees of this machine, as arguments for bubblewrap. What is not named here is not there. */

import { execFileSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, readlinkSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { COMMAND_LINE } from '../../client/command-line.js';
import { dataFolder, TOKEN_FILE } from '../../util/data-folder.js';
import { truePath } from '../../util/files.js';
import { dataFolderOf } from '../folder.js';
import { NAME_SERVER } from './network.js';
import { INSIDE, isWithin, writableFolders } from './paths.js';

/** Of /var, only what programs need to run: the rest has databases, mail and sockets. */
export const SYSTEM_FOLDERS = `/usr /etc /opt /bin /sbin /lib /lib32 /lib64 /nix/store /sys/devices/system
  /var/cache/fontconfig /var/lib/aspell /var/lib/ca-certificates /var/lib/dbus /var/lib/dictionaries-common
  /var/lib/ghostscript /var/lib/libreoffice`.split(/\s+/);
/** The kernel lets root's user write to these with no capability. */
const KERNEL_SETTINGS = ['/proc/sys', '/proc/sysrq-trigger', '/proc/irq', '/proc/bus', '/proc/fs', '/proc/acpi'];

const readOnly = (path: string, as = path): string[] => ['--ro-bind', path, as];
const isInSystem = (path: string): boolean => SYSTEM_FOLDERS.some((folder) => isWithin(path, folder));
const hide = (path: string): string[] =>
  statSync(path).isDirectory() ? ['--tmpfs', path] : readOnly('/dev/null', path);

function system(): string[] {
  return SYSTEM_FOLDERS.filter(existsSync).flatMap((path) => {
    const isLinkInSystem = lstatSync(path).isSymbolicLink() && isInSystem(realpathSync(path));
    return isLinkInSystem ? ['--symlink', readlinkSync(path), path] : readOnly(path);
  });
}

/** As on a machine whose homes are in /usr/home, or with a data folder in /opt. */
function personalFoldersInSystem(folder: string): string[] {
  const personal = [homedir(), dataFolderOf(folder), dataFolder(undefined, {})].filter(existsSync).map(truePath);
  return personal.filter((path) => isInSystem(path) && !SYSTEM_FOLDERS.includes(path)).flatMap(hide);
}

/** A sandbox of root's owns the system's files, so their modes keep nothing from it. */
function whatOnlyRootMay(): string[] {
  const search = ['/etc', '!', '-type', 'l', '!', '-perm', '-004', '-prune', '-print0'];
  const secret = execFileSync('find', search, { encoding: 'utf8' }).split('\0').filter(Boolean);
  return [...secret.flatMap(hide), ...KERNEL_SETTINGS.filter(existsSync).flatMap((path) => readOnly(path))];
}

/** /etc/resolv.conf is often a link into /run, and a mount cannot replace a link. */
function mountPointOf(path: string): string {
  const isLink = isInSystem(path) && lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? mountPointOf(resolve(dirname(path), readlinkSync(path))) : path;
}

/** Its own user, host name and name server, in place of the machine's. */
function ownSettings(folder: string, shell: string): string[] {
  const { user, id, home } = INSIDE;
  const files = {
    passwd: `${user}:x:${id}:${id}::${home}:${shell}\nnobody:x:65534:65534::/:/bin/false\n`,
    group: `${user}:x:${id}:\nnogroup:x:65534:\n`,
    hosts: `127.0.0.1 localhost ${basename(folder)}\n::1 localhost\n`,
    'resolv.conf': `nameserver ${NAME_SERVER}\n`,
  };
  mkdirSync(join(folder, 'etc'), { recursive: true });
  return Object.entries(files).flatMap(([name, contents]) => {
    const [source, point] = [join(folder, 'etc', name), mountPointOf(join('/etc', name))];
    writeFileSync(source, contents);
    return isInSystem(point) && !existsSync(point) ? [] : readOnly(source, point);
  });
}

function ancestorsOf(path: string): string[] {
  return path === '/' ? [path] : [path, ...ancestorsOf(dirname(path))];
}

/** Node and this package may be in the person's home. A checkout's other files, such as its history, stay out. */
function install(): string[] {
  const root = dirname(dirname(dirname(COMMAND_LINE)));
  const { sharedObjects } = process.report.getReport() as { sharedObjects: string[] };
  // Package managers put dependencies in a node_modules above the package, or beside it in .pnpm.
  const outer = ancestorsOf(root).findLast((path) => ['node_modules', '.pnpm'].includes(basename(path)));
  const own = outer ? [outer] : ['package.json', 'dist', 'models', 'node_modules'].map((name) => join(root, name));
  return [process.execPath, ...sharedObjects.filter((path) => path.startsWith('/')), ...own]
    .filter((path) => existsSync(path) && (!isInSystem(resolve(path)) || isWithin(path, homedir())))
    .flatMap((path) => readOnly(path, resolve(path)));
}

export function mountArguments(folder: string, shares: string[], shell: string): string[] {
  const { home, data } = writableFolders(folder);
  return [
    ...system(),
    ...['--proc', '/proc', '--dev', '/dev', '--tmpfs', '/tmp', '--tmpfs', '/var/tmp'],
    ...['--dir', '/run', '--symlink', '/run', '/var/run'],
    ...personalFoldersInSystem(folder),
    ...(process.getuid?.() === 0 ? whatOnlyRootMay() : []),
    ...ownSettings(folder, shell),
    ...['--bind', home, INSIDE.home, '--bind', data, INSIDE.data],
    ...readOnly(join(folder, TOKEN_FILE), INSIDE.token),
    ...shares.toSorted().flatMap((path) => ['--bind', path, path]),
    // After the shares, so that one which holds this install cannot change it.
    ...install(),
    ...['--remount-ro', '/'],
  ];
}
