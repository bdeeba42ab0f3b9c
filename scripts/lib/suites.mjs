import { readdirSync } from 'node:fs';
import { basename } from 'node:path';

/**
 * The default export of scripts/suites/NAME.mjs. Its tests are the `.test.ts` files under tests/NAME.
 *
 * @typedef {object} Suite
 * @property {boolean} [quick] Part of `npm test`. The others run with `npm run test:NAME` and `npm run test:all`.
 * @property {boolean} [onlyByName] Too slow for `npm run test:all`.
 * @property {number} timeoutSeconds For one test or hook. It only ends a hang: no test passes or fails on speed.
 * @property {string[]} [platforms] Values of `process.platform`. Elsewhere the suite is skipped, and says so.
 * @property {string[]} [packages] Every Debian package that it needs. Recommended ones are not installed.
 * @property {() => Promise<Record<string, string> | void>} [prepare] Further set-up. Gives variables for the tests.
 * @property {number} [workers] How many of its files run at once. By default two, as many as the smallest CI has cores.
 * @property {boolean} [sharesProcesses] A worker loads each module once for all its files, so none may use `vi.mock`.
 * @property {string} [beside] A suite that leaves a core idle. If both are run, this one starts with it, at a low priority.
 * @property {string[]} [longFiles] Its longest or busiest files, the longest first, without the suite's folder and `.test.ts`.
 */

/** @returns {Promise<(Suite & { name: string })[]>} Those that need the least come first. */
export async function loadSuites() {
  const folder = new URL('../suites/', import.meta.url);
  /** @param {string} file */
  const load = async (file) => ({
    ...(await import(new URL(file, folder).href)).default,
    name: basename(file, '.mjs'),
  });
  const files = readdirSync(folder).filter((file) => file.endsWith('.mjs'));
  const suites = await Promise.all(files.map(load));
  return suites.sort((a, b) => a.timeoutSeconds - b.timeoutSeconds);
}
