import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline/promises';
import { messageOf, root, run, runNpm, say } from './run.mjs';

export const SANDBOX_PACKAGES = [
  'xvfb',
  'openbox',
  'xterm',
  'dbus',
  'at-spi2-core',
  'fonts-dejavu-core',
  'fonts-wqy-microhei',
];

export const NAMED_SANDBOX_PACKAGES = [
  ...SANDBOX_PACKAGES,
  'bubblewrap',
  'slirp4netns',
  'pcmanfm',
  'xdg-utils',
  'mousepad',
  'file',
  'adwaita-icon-theme',
  'libgail-common',
  'libatk-adaptor',
];

/** @param {string[]} path */
const readJson = (...path) => JSON.parse(readFileSync(join(root, ...path), 'utf8'));

/** Installs the npm packages, unless node_modules already holds the locked versions. */
export function installNodeModules() {
  // Our own optional packages are needed too, for their types, unless they are only for some systems.
  const ours = Object.keys(readJson('package.json').optionalDependencies).map((name) => `node_modules/${name}`);
  /** @param {[string, { version: string, optional?: boolean, os?: string[] }]} entry */
  const isInstalled = ([path, { version, optional, os }]) =>
    existsSync(join(root, path, 'package.json'))
      ? readJson(path, 'package.json').version === version
      : optional && (os !== undefined || !ours.includes(path));
  const locked = Object.entries(readJson('package-lock.json').packages).filter(([path]) => path !== '');
  if (locked.every(isInstalled)) return;

  say('Installing npm packages...');
  runNpm(['ci', '--include=dev', '--include=optional']);
}

/**
 * On Debian and Ubuntu, installs those of `packages` that are missing: directly as root, otherwise after asking.
 * Anywhere else, or when the answer is no, it carries on: whatever needs a missing program says so itself.
 * @param {string[]} packages
 * @param {string} purpose
 */
export async function installSystemPackages(packages, purpose) {
  const installed = installedPackages();
  const missing = installed ? [...new Set(packages)].filter((name) => !installed.has(name)) : [];
  if (missing.length === 0) return;

  say(`System packages missing for ${purpose}: ${missing.join(' ')}`);
  const asRoot = process.getuid?.() === 0;
  // A CI runner has nobody to ask, and a sudo that needs no password.
  if (!asRoot && !process.env.CI && !(await confirm('Install them now with sudo apt-get?'))) {
    say(`Not installed. To install them: sudo apt-get install ${missing.join(' ')}`);
    return;
  }
  say('Installing them with apt-get...');
  /** @param {string[]} args */
  const aptGet = (...args) => {
    const command = [
      'env',
      'DEBIAN_FRONTEND=noninteractive',
      'apt-get',
      '-qq',
      '-o',
      'DPkg::Lock::Timeout=300',
      ...args,
    ];
    const [program = '', ...rest] = asRoot ? command : ['sudo', ...command];
    run(program, rest, { label: `apt-get ${args.join(' ')}`, stdio: ['inherit', 'ignore', 2] });
  };
  try {
    aptGet('update');
  } catch (error) {
    say(`${messageOf(error)} One broken source is enough for that, so trying the install anyway.`);
  }
  aptGet('install', '-y', '--no-install-recommends', ...missing);
}

/** Every name that an installed package answers to, or undefined where there is no dpkg. */
function installedPackages() {
  if (process.platform !== 'linux') return undefined;
  const fields = ['db:Status-Status', 'Package', 'Architecture', 'Provides'].map((field) => `\${${field}}`);
  const query = ['--show', '--showformat', `${fields.join('\t')}\n`];
  const { stdout } = spawnSync('dpkg-query', query, { encoding: 'utf8', maxBuffer: Number.POSITIVE_INFINITY });
  if (!stdout) return undefined;
  const names = new Set();
  for (const line of stdout.split('\n')) {
    const [status, name, architecture, provides = ''] = line.split('\t');
    if (status !== 'installed') continue;
    names.add(name).add(`${name}:${architecture}`);
    for (const alias of provides.split(', ')) names.add(alias.split(' ')[0]);
  }
  return names;
}

/** @param {string} question */
async function confirm(question) {
  if (!process.stdin.isTTY) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  try {
    return /^(y|yes|)$/i.test((await terminal.question(`${question} [Y/n] `)).trim());
  } finally {
    terminal.close();
  }
}
