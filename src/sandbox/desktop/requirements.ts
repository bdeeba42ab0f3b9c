import { findProgram } from '../../platform/posix/host.js';
import { ScreenControlError } from '../../protocol/errors.js';

const PROGRAMS = ['Xvfb', 'openbox', 'xterm', 'dbus-daemon'];

/** By package manager. Each line also brings accessibility and fonts, without which the desktop is of little use. */
const INSTALL_LINES = {
  'apt-get': 'apt-get install -y xvfb openbox xterm dbus at-spi2-core fonts-dejavu-core fonts-wqy-microhei',
  dnf: 'dnf install -y xorg-x11-server-Xvfb openbox xterm dbus-daemon dbus-tools at-spi2-core dejavu-sans-mono-fonts',
  pacman: 'pacman -S --needed xorg-server-xvfb openbox xterm dbus at-spi2-core ttf-dejavu',
};

/** What a named sandbox adds: isolation, a network, a file manager and an editor. */
const FOR_NAMED = 'bubblewrap slirp4netns pcmanfm mousepad xdg-utils file adwaita-icon-theme';
/** Debian's file manager uses GTK 2, which has no accessibility without these. */
const FOR_NAMED_ON_DEBIAN = `${FOR_NAMED} libgail-common libatk-adaptor`;

export async function installLine(env: NodeJS.ProcessEnv, isNamed: boolean): Promise<string> {
  const sudo = process.getuid?.() === 0 ? '' : 'sudo ';
  const managers = Object.keys(INSTALL_LINES) as (keyof typeof INSTALL_LINES)[];
  const paths = await Promise.all(managers.map((name) => findProgram(name, env)));
  const manager = managers.find((_, index) => paths[index]) ?? 'apt-get';
  const more = manager === 'apt-get' ? FOR_NAMED_ON_DEBIAN : FOR_NAMED;
  return `${sudo}${INSTALL_LINES[manager]}${isNamed ? ` ${more}` : ''}`;
}

/** Throws, with the one line that installs them all, unless the sandbox's programs are there. */
export async function requirePrograms(env: NodeJS.ProcessEnv, forNamed: string[] = []): Promise<void> {
  if (process.platform !== 'linux') {
    throw new ScreenControlError('UNSUPPORTED_PLATFORM', 'The sandbox desktop runs only on Linux.', {
      remediation: 'Start without --sandbox.',
    });
  }
  const needed = [...PROGRAMS, ...forNamed];
  const paths = await Promise.all(needed.map((name) => findProgram(name, env)));
  const missing = needed.filter((_, index) => !paths[index]);
  if (missing.length === 0) return;
  throw new ScreenControlError('BACKEND_UNAVAILABLE', `The sandbox desktop needs ${missing.join(', ')}.`, {
    remediation: `Run: ${await installLine(env, forNamed.length > 0)}`,
  });
}
