import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../lib/run.mjs';

/** Holds the layers too, so that the tester's own images are left alone and deleting it frees everything. */
export const IMAGE_CACHE = join(root, '.cache', 'image');

/**
 * Runs Buildah with no container runtime, and gives what it printed unless that is to be shown.
 * @param {string[]} args
 */
export function buildah(args, { isShown = false } = {}) {
  const hasOverlay = /\boverlay$/m.test(readFileSync('/proc/filesystems', 'utf8'));
  const driver = hasOverlay ? ['overlay', '--storage-opt', 'overlay.skip_mount_home=true'] : ['vfs'];
  const storage = ['--root', join(IMAGE_CACHE, 'layers'), '--runroot', join(IMAGE_CACHE, 'run')];
  const output = execFileSync('buildah', [...storage, '--storage-driver', ...driver, ...args], {
    cwd: root,
    env: { ...process.env, BUILDAH_ISOLATION: 'chroot', BUILDAH_FORMAT: 'docker' },
    stdio: ['ignore', isShown ? 2 : 'pipe', 2],
    encoding: 'utf8',
  });
  return isShown ? '' : output.trim();
}
