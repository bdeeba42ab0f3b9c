import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { root, run, say } from './run.mjs';

/**
 * The folder in .cache for this set of pinned packages.
 * @param {string[]} packages
 */
export const condaPrefix = (packages) => join(root, '.cache', packages.join('-').replaceAll('=', ''));

/**
 * Installs them in their folder. Does nothing if micromamba is not on the PATH.
 * @param {string} what
 * @param {string[]} packages
 */
export function installFromConda(what, packages) {
  if (spawnSync('micromamba', ['--version']).status !== 0) return;
  say(`Installing ${what} from conda-forge...`);
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  run('micromamba', ['create', '--yes', '--quiet', '--prefix', condaPrefix(packages), ...channel, ...packages]);
}
