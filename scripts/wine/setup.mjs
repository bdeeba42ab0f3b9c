/** Sets up Windows Node under Wine in .cache/wine. Each step is done once, and again when its inputs change. */
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const SOURCES = join(ROOT, 'scripts/wine');
const CACHE = join(ROOT, '.cache/wine');

export const WINE_PACKAGES = ['wine', 'wine64', 'fonts-wine', 'gcc-mingw-w64-x86-64'];
// Called directly, because Debian's wrappers print a warning about 32-bit Wine and make the server quit at once.
const WINE = '/usr/lib/wine/wine64';
export const WINESERVER = '/usr/lib/wine/wineserver64';
export const COMPILER = 'x86_64-w64-mingw32-gcc';
/** Node 24 does not start under Wine 8. */
const NODE = 'nodejs=22';
/** Debian's mingw-w64 headers lack UI Automation. */
const HEADERS = 'mingw-w64-ucrt-x86_64-headers-git=12';
const NATIVE_MODULES = ['@koromix/koffi-win32-x64', '@img/sharp-win32-x64', '@napi-rs/keyring-win32-x64-msvc'];

/** @param {string} path */
export const windowsPath = (path) => `Z:${path.replaceAll('/', '\\')}`;

/**
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
function run(program, args, options = {}) {
  const { status, error, stdout, stderr } = spawnSync(program, args, { encoding: 'utf8', ...options });
  if (status === 0) return;
  throw new Error(`${program} ${args.join(' ')} failed. ${error?.message ?? ''}${stdout ?? ''}${stderr ?? ''}`);
}

/**
 * Debian's Wine has no preloader, so about one start in 2,500 finds the heap on an address that Windows fixes, and
 * dies. A fixed layout, which children inherit, prevents that. Some containers do not allow it.
 * @returns {[string, ...string[]]}
 */
function wineCommand() {
  const fixedLayout = '--addr-no-randomize';
  return spawnSync('setarch', [fixedLayout, 'true']).status === 0 ? ['setarch', fixedLayout, WINE] : [WINE];
}

/**
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} env
 */
function runWine(args, env) {
  const [program, ...before] = wineCommand();
  run(program, [...before, ...args], { env, stdio: 'ignore' });
}

/**
 * The folder `name`, which `make` fills unless it was already filled from the same inputs.
 * @param {string} name
 * @param {unknown} inputs
 * @param {(folder: string) => void} make
 */
function cached(name, inputs, make) {
  const folder = join(CACHE, name);
  const stamp = join(folder, '.made-from');
  const hash = createHash('sha256').update(JSON.stringify(inputs)).digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === hash) return folder;
  console.error(`Setting up ${folder}`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(CACHE, { recursive: true });
  make(folder);
  writeFileSync(stamp, hash);
  return folder;
}

/**
 * @param {string} name
 * @param {string} spec
 * @param {string} platform
 */
function fromCondaForge(name, spec, platform) {
  return cached(name, spec, (folder) => {
    if (spawnSync('micromamba', ['--version']).status !== 0) {
      throw new Error(`Running under Wine needs micromamba on PATH, to fetch ${spec} from conda-forge. Install it.`);
    }
    const source = ['--override-channels', '-c', 'conda-forge', '--platform', platform, '--no-deps'];
    run('micromamba', ['create', '-q', '-y', '-p', folder, ...source, spec]);
  });
}

/** Compiler flags for headers that declare everything the backend calls. */
export function headerFlags() {
  const include = join(fromCondaForge('headers', HEADERS, 'linux-64'), 'x86_64-w64-mingw32/sysroot/usr/include');
  return ['-isystem', include, '-D__MSVCRT_VERSION__=0x700', '-D_WIN32_WINNT=0x0A00', '-DNTDDI_VERSION=0x0A000006'];
}

function nativeModules() {
  const { packages } = JSON.parse(readFileSync(join(ROOT, 'package-lock.json'), 'utf8'));
  const specs = NATIVE_MODULES.map((name) => `${name}@${packages[`node_modules/${name}`].version}`);
  return cached('modules', specs, (folder) => {
    mkdirSync(folder);
    // Without --force, npm refuses packages meant for another system.
    run('npm', ['install', '--prefix', folder, '--force', '--ignore-scripts', '--no-audit', '--no-fund', ...specs]);
  });
}

function shims() {
  const sources = ['pipes.c', 'bcryptprimitives.c'].map((name) => join(SOURCES, name));
  const [pipes = '', random = ''] = sources;
  const texts = sources.map((path) => readFileSync(path, 'utf8'));
  return cached('shims', texts, (folder) => {
    mkdirSync(folder);
    run(COMPILER, ['-O1', '-o', join(folder, 'pipes.exe'), pipes, '-lshlwapi']);
    run(COMPILER, ['-shared', '-o', join(folder, 'bcryptprimitives.dll'), random, '-ladvapi32']);
  });
}

/** @param {string} prefix */
const wineVariables = (prefix) => ({
  WINEPREFIX: prefix,
  WINEARCH: 'win64',
  WINEDEBUG: '-all',
  // No offers to download Mono and Gecko, no menu entries on the host, and no debugger that waits after a crash.
  WINEDLLOVERRIDES: 'mscoree,mshtml=;winemenubuilder.exe=d;winedbg.exe=d',
  LC_ALL: 'C.UTF-8',
});

/** The major version, such as 10. */
export function wineVersion() {
  const { stdout } = spawnSync(WINE, ['--version'], { encoding: 'utf8' });
  return Number(/\d+/.exec(stdout)?.[0]);
}

/** @param {string} name */
function prefix(name) {
  const steps = [
    ['wineboot', '-i'],
    // Node refuses the default, Windows 7.
    ['winecfg', '-v', 'win10'],
    // Wine accelerates even raw mouse input, which Windows does not.
    ['reg', 'add', 'HKCU\\Control Panel\\Mouse', '/v', 'MouseSpeed', '/d', '0', '/f'],
    // Wine then asks Xinerama, which tells of the monitors that `xrandr --setmonitor` makes.
    ['reg', 'add', 'HKCU\\Software\\Wine\\X11 Driver', '/v', 'UseXRandR', '/d', 'N', '/f'],
    // Text files open in Notepad, as on Windows.
    ['reg', 'add', 'HKCR\\.txt', '/ve', '/d', 'txtfile', '/f'],
  ];
  return cached(`prefix-${name}`, [wineVersion(), steps], (folder) => {
    const env = { ...process.env, ...wineVariables(folder), DISPLAY: '' };
    for (const step of steps) runWine(step, env);
    run(WINESERVER, ['-w'], { env });
  });
}

/**
 * A prefix serves one display at a time, so each use has its own `name`.
 * Gives the variables for Wine, the command that runs Windows Node, and its file.
 * @param {string} name
 */
export function prepareWine(name) {
  const shimFolder = shims();
  const node = join(fromCondaForge('node', NODE, 'win-64'), 'node.exe');
  const env = {
    ...wineVariables(prefix(name)),
    WINEPATH: windowsPath(shimFolder),
    NODE_PATH: windowsPath(join(nativeModules(), 'node_modules')),
    // Following links would cost a millisecond for each module.
    NODE_OPTIONS: `--preserve-symlinks --require ${JSON.stringify(windowsPath(join(SOURCES, 'preload.cjs')))}`,
  };
  return { env, node: [...wineCommand(), join(shimFolder, 'pipes.exe'), windowsPath(node)], nodeFile: node };
}

/**
 * Starts Wine's own services apart from any program, whose output they would otherwise hold open.
 * @param {NodeJS.ProcessEnv} env
 */
export function bootWine(env, { stay = false } = {}) {
  // Unless it is to stay, it ends ten seconds after its last program. This fails harmlessly if it is already up.
  spawnSync(WINESERVER, [stay ? '-p' : '-p10'], { env, stdio: 'ignore' });
  runWine(['wineboot'], env);
}
