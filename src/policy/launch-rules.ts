/** What may be launched. These are guard rails against a confused agent, not a sandbox. */
import { open, realpath, stat } from 'node:fs/promises';
import { basename, extname, isAbsolute } from 'node:path';
import type { MenuEntry, ProcessInfo } from '../platform/host.js';
import { invalidArgument, ScreenControlError } from '../protocol/errors.js';
import { quote } from '../protocol/operation.js';
import { ignore } from '../util/async.js';
import type { Policy } from './policy.js';
import { namesProgram, ruleCovers, sameProgram } from './program-names.js';

const setOf = (names: string): Set<string> => new Set(names.trim().split(/\s+/));

/** Shells, interpreters, and programs whose job is to run or fetch another. */
const RUNNERS = setOf(`
  sh bash rbash dash ash zsh ksh mksh csh tcsh fish nu elvish xonsh busybox toybox cmd command powershell powershell_ise pwsh wsl
  python pythonw py pyw pypy ipython node nodejs deno bun perl ruby irb php lua luajit tclsh wish expect rscript julia guile
  java javaw jshell dotnet mono awk gawk mawk sed osascript automator wscript cscript mshta rundll regsvr msiexec msbuild
  env sudo su doas pkexec runas runuser sg newgrp nohup setsid nice ionice timeout time xargs find watch strace ltrace gdb
  chroot unshare nsenter stdbuf flock taskset script screen tmux systemd-run systemctl launchctl at crontab schtasks sc reg
  setarch chrt prlimit setpriv bwrap firejail fakeroot run0 dbus-launch dbus-run-session xvfb-run parallel loginctl kstart
  git-bash git-cmd wslg wslhost ubuntu debian kali openconsole mintty cmstp msdt tskill logoff
  forfiles wmic pcalua conhost start open xdg-open gio gtk-launch exo-open kde-open kioclient dbus-send gdbus busctl xdotool
  npm npx pnpm yarn pip pipx uv uvx gem cargo go make git docker podman flatpak snap wine winget
  curl wget ssh scp sftp rsync nc ncat netcat socat telnet ftp certutil bitsadmin
  rm dd mkfs shred kill pkill killall taskkill shutdown reboot poweroff halt format diskpart
`);

/** A link to one of these is an ordinary program: they run what the link is named for, or are a program's own script. */
const GO_BY_LINK_NAME = setOf('snap firejail wine start');

/** They open freely, but their arguments are a command to run. */
const TERMINALS = setOf(`
  xterm uxterm lxterm koi8rxterm x-terminal-emulator gnome-terminal kgx ptyxis konsole xfce4-terminal lxterminal qterminal
  mate-terminal terminator tilix alacritty kitty wezterm foot ghostty urxvt rxvt st wt windowsterminal terminal iterm iterm2
`);

/** A terminal's options that take a value. Any other word that is no option may be a command. */
const TERMINAL_SETTINGS = setOf(`
  -T -t -title --title -g -geometry --geometry -fa -fs -fn -bg -fg -name --name -class --class -p --profile
  -d --directory --workdir --working-directory
`);

/** Files that the system runs, installs or follows when they are opened. */
const ACTIVE_EXTENSIONS = setOf(`
  exe com scr pif cpl dll bat cmd ps1 psm1 psc1 vb vbs vbe js jse mjs cjs ws wsf wsh wsc hta msc msi msp mst msix msixbundle appx
  appxbundle appinstaller application appref-ms gadget lnk url scf shs reg inf chm jar jnlp xll diagcab settingcontent-ms
  library-ms search-ms searchconnector-ms website rdp ahk au3 sh bash zsh ksh csh fish py pyw pyc pyz pl rb php lua tcl
  desktop appimage run bin deb rpm flatpakref snap app command tool terminal workflow action scpt scptd applescript pkg mpkg
  prefpane saver webloc inetloc fileloc
`);

/** A script, an ELF, Windows or Mach-O program, a Windows shortcut, or a desktop entry, whatever its name. */
const ACTIVE_CONTENT = [
  /^#!/,
  /^\x7fELF/,
  /^MZ.*\0/s,
  /^(\xcf\xfa\xed\xfe|\xca\xfe\xba\xbe)/,
  /^L\0\0\0/,
  /^\[Desktop Entry\]/m,
];

function notAllowed(what: string): ScreenControlError {
  return new ScreenControlError('FORBIDDEN', `${what} is not in the owner's launch_allow list.`, {
    remediation: "Ask the computer's owner to add it in policy.json.",
    forPerson: "It must be added to that list, in the data folder's policy.json.",
  });
}

function isListed(allow: string[] | undefined, name: string): boolean {
  return allow?.some((entry) => sameProgram(entry.replace(/:(\/\/)?$/, ''), name)) ?? false;
}

/** `python3.11.exe`, `python3.13t`, `python3-dbg` and `python` are one program. */
function namesOf(fileName: string): string[] {
  const name = fileName.toLowerCase().replace(/\.(exe|com)$/, '');
  const plain = name.replace(/[.-](static|dbg|preview|rs|openbsd|traditional|wrapper|real)$/, '');
  return [name, plain.replace(/\d\.\d.*$/, '').replace(/[\d.-]+$/, '')];
}

export function isTerminal(program: ProcessInfo): boolean {
  return [...TERMINALS].some((name) => ruleCovers(name, program));
}

/** With `only_windows`, only its programs start, unless `launch_allow` says what does. A link or a file may open any. */
export function checkConfinement(app: string | undefined, { onlyWindows, launchAllow }: Policy): void {
  if (!onlyWindows || launchAllow) return;
  if (app !== undefined && namesProgram(onlyWindows, { name: app })) return;
  throw new ScreenControlError('FORBIDDEN', "Only the programs in the owner's only_windows list may be launched.", {
    remediation: "Launch one of those as `app`, or ask the computer's owner to set launch_allow in policy.json.",
    forPerson: "For others, launch_allow must be set in the data folder's policy.json.",
  });
}

export function isBareName(app: string): boolean {
  return /^[\p{L}\p{N}_][\p{L}\p{N}_.+ -]*$/u.test(app);
}

function checkArgs(args: string[]): void {
  if (args.some((arg) => arg.includes('\0'))) throw invalidArgument('args', 'must not hold a NUL character');
}

/** A listed app is allowed whatever it is: that is the owner's word. */
export function checkAppName(app: string, args: string[], allow: string[] | undefined): void {
  if (!isBareName(app)) {
    const advice = /^[\w-]{2,}:/.test(app) ? 'Pass an address as `url`.' : undefined;
    throw invalidArgument('app', 'must be the bare name of a program, without a path or shell syntax', advice);
  }
  checkArgs(args);
  if (allow && !isListed(allow, app)) throw notAllowed(quote(app));
  if (!allow) refuseRunner(app, args);
}

/** A name in the menu gets what its program would. The list may hold either. */
export async function checkMenuEntry(entry: MenuEntry, args: string[], allow: string[] | undefined): Promise<void> {
  const { names, program, path, isCarried } = entry;
  checkArgs(args);
  if (allow && ![program, ...names].some((name) => isListed(allow, name))) throw notAllowed(quote(program));
  const all = isCarried ? args : [...entry.args.flat(), ...args];
  if (!allow) refuseRunner(program, all);
  if (!isCarried) await checkAppTarget(path, all, allow);
}

/** A harmless name may be a link to a shell. */
export async function checkAppTarget(path: string, args: string[], allow: string[] | undefined): Promise<void> {
  const target = basename((await realpath(path).catch(ignore)) ?? path);
  if (!allow && !GO_BY_LINK_NAME.has(target)) refuseRunner(target, args);
}

function mayHoldCommand(terminal: string, args: string[]): boolean {
  // Windows Terminal begins another command at a semicolon, even within a quoted title.
  if (['wt', 'windowsterminal'].includes(terminal) && args.some((arg) => arg.includes(';'))) return true;
  return args.some((arg, index) =>
    arg.startsWith('-') ? /^(-e|-x$|--$|--command|--exec)/.test(arg) : !TERMINAL_SETTINGS.has(args[index - 1] ?? ''),
  );
}

function refuseRunner(name: string, args: string[]): void {
  const remediation = 'Name the program itself. The owner can allow others with launch_allow in policy.json.';
  if (namesOf(name).some((each) => RUNNERS.has(each))) {
    throw invalidArgument('app', `${quote(name)} is a shell, an interpreter or a runner of commands`, remediation);
  }
  if (namesOf(name).some((each) => TERMINALS.has(each) && mayHoldCommand(each, args))) {
    throw invalidArgument('args', 'could make the terminal run a command', remediation);
  }
  if (sameProgram(name, 'explorer') && args.some(hasActiveExtension)) {
    throw invalidArgument('args', 'would make Explorer run a program, a script or a shortcut', remediation);
  }
}

/** Windows ignores dots and spaces at the end of a name, and a stream's name after a colon. */
function hasActiveExtension(path: string): boolean {
  const extension = extname(basename(path).replace(/:[^.]*$|[. ]+$/, ''));
  return ACTIVE_EXTENSIONS.has(extension.slice(1).toLowerCase());
}

/** Gives the address in its normal form, with spaces and quotes escaped. */
export function checkUrl(text: string, allow: string[] | undefined, settingsScheme?: string): string {
  const url = URL.canParse(text) && !/\p{Cc}/u.test(text) ? new URL(text) : undefined;
  if (!url) throw invalidArgument('url', 'is not an address such as https://example.com');
  const scheme = url.protocol.slice(0, -1);
  if (scheme === 'file') {
    const forPerson = 'Type its path instead.';
    throw invalidArgument('url', 'must not be a file address', 'Pass its path as `file`.').with({ forPerson });
  }
  if (allow && !isListed(allow, scheme)) throw notAllowed(`The scheme ${quote(scheme)}`);
  // Nothing in an address without slashes is escaped, so it may hold only what needs no escape.
  if (scheme === settingsScheme && !/^[\w:?=&.{}%-]+$/.test(url.href)) {
    throw invalidArgument('url', `is not the address of a settings page, such as ${scheme}:display`);
  }
  if (!allow && !['http', 'https', settingsScheme].includes(scheme)) {
    throw invalidArgument(
      'url',
      `must begin with http:// or https://${settingsScheme ? ` or ${settingsScheme}:` : ''}`,
    );
  }
  return url.href;
}

async function headOf(path: string): Promise<string> {
  const file = await open(path, 'r');
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(512), 0, 512, 0);
    return buffer.toString('latin1', 0, bytesRead);
  } finally {
    await file.close();
  }
}

/** Gives the document's real path. With a list set, documents open only if it holds `file`. */
export async function checkDocument(path: string, allow: string[] | undefined): Promise<string> {
  if (allow && !isListed(allow, 'file')) throw notAllowed('Opening files ("file")');
  // Windows would sign in to the named computer just to see whether the file exists.
  if (/^[\\/]{2}/.test(path)) throw invalidArgument('file', 'must be on this computer, not a network path');
  if (!isAbsolute(path) || path.includes('\0')) throw invalidArgument('file', 'must be an absolute path');
  const real = await realpath(path).catch(ignore);
  const info = real === undefined ? undefined : await stat(real).catch(ignore);
  if (!real || !info) throw invalidArgument('file', 'does not exist');
  const head = info.isFile() ? await headOf(real).catch(ignore) : '';
  if (head === undefined) throw invalidArgument('file', 'cannot be read');
  const isActive = [path, real].some(hasActiveExtension) || ACTIVE_CONTENT.some((each) => each.test(head));
  if (isActive || !(info.isFile() || info.isDirectory())) {
    throw invalidArgument(
      'file',
      'is a program, a script or a shortcut, not a document',
      'To edit it, launch an editor with it in `args`.',
    ).with({ forPerson: 'Start a program by its name. To edit the file, open it from within an editor.' });
  }
  return real;
}
