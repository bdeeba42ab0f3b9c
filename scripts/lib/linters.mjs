import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { condaPrefix, installFromConda } from './conda.mjs';
import { say } from './run.mjs';

/** Where conda's packages put their programs. */
const PROGRAM_FOLDERS = ['bin', 'Scripts', join('Library', 'bin')];

/** @param {string} program */
const runs = (program) => spawnSync(program, ['--version']).status === 0;

/**
 * The paths of these programs: the pinned ones where micromamba can install them, otherwise those on the PATH. With
 * neither it gives none, and says that `subject` is not checked.
 * @param {string} subject
 * @param {string[]} names
 * @param {string[]} packages
 */
export function findLinters(subject, names, packages) {
  const prefix = condaPrefix(packages);
  const pinned = () =>
    names.flatMap((name) => PROGRAM_FOLDERS.map((each) => join(prefix, each, name)).find(runs) ?? []);
  const installed = pinned();
  if (installed.length === names.length) return installed;
  installFromConda(names.join(' and '), packages);
  const found = [pinned(), names.filter(runs)].find(({ length }) => length === names.length);
  if (found) return found;
  const reason = `neither micromamba nor ${names.join(' with ')} is on the PATH`;
  if (process.env.CI && process.platform === 'linux') throw new Error(`${subject} cannot be checked: ${reason}.`);
  say(`SKIPPED the checks of ${subject}: ${reason}`);
  return [];
}
