// A stand-in for Node's own Debian image, made without an image registry.
import { appendFileSync, copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run, runNpm, say } from '../lib/run.mjs';
import { buildah, IMAGE_CACHE } from './buildah.mjs';

const NAME = 'localhost/bookworm-node-22';
const SYSTEM_PATH = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';

/** @param {string} folder */
function installDebian(folder) {
  run('debootstrap', ['--variant=minbase', 'bookworm', folder], { stdio: ['ignore', 'ignore', 2] });
  run('chroot', [folder, 'apt-get', 'clean']);
  // Chromium's current version is only among the security updates.
  const sources = join(folder, 'etc/apt/sources.list');
  const [, mirror] = readFileSync(sources, 'utf8').split(' ');
  appendFileSync(sources, `deb ${mirror}-security bookworm-security main\n`);
}

/** @param {string} folder */
function installNode(folder) {
  const prefix = join(folder, 'usr/local');
  runNpm(['install', '--global', '--prefix', prefix, `node-linux-${process.arch}@22`, 'npm@10']);
  run('chroot', [folder, 'useradd', '--uid', '1000', '--create-home', 'node']);
  // The build's npm must trust what the tester's does.
  const certificates = process.env.NODE_EXTRA_CA_CERTS;
  if (!certificates) return;
  mkdirSync(join(prefix, 'etc'), { recursive: true });
  copyFileSync(certificates, join(prefix, 'etc/npm-ca.pem'));
  writeFileSync(join(folder, 'root/.npmrc'), 'cafile=/usr/local/etc/npm-ca.pem\n');
}

/** Makes the base unless it is there, and gives its name. */
export function makeBase() {
  if (buildah(['images', '--format', '{{.Name}}']).split('\n').includes(NAME)) return NAME;
  say('Making a base image with debootstrap...');
  const folder = join(IMAGE_CACHE, 'base');
  rmSync(folder, { recursive: true, force: true });
  installDebian(folder);
  installNode(folder);
  const container = buildah(['from', 'scratch']);
  buildah(['add', '--quiet', container, folder, '/']);
  buildah(['config', '--env', `PATH=${SYSTEM_PATH}`, container]);
  buildah(['commit', '--quiet', '--rm', container, NAME]);
  rmSync(folder, { recursive: true });
  return NAME;
}
