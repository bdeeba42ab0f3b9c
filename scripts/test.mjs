// node scripts/test.mjs [all | SUITE...] [ARGUMENTS FOR VITEST]
// With no suite named: scripts/check.mjs and the quick suites. scripts/suites/ has a file for each suite.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build } from './lib/build.mjs';
import { installNodeModules, installSystemPackages } from './lib/install.mjs';
import { main, messageOf, root, runTool, say } from './lib/run.mjs';
import { loadSuites } from './lib/suites.mjs';

/** @typedef {Awaited<ReturnType<typeof loadSuites>>[number]} Suite */

/**
 * @param {Suite[]} suites
 * @param {string[]} args
 */
function choose(suites, args) {
  const quick = suites.filter((suite) => suite.quick);
  const slow = suites.filter((suite) => !suite.quick);
  const groups = new Map([
    ['all', [...quick, ...slow]],
    ...suites.map((suite) => /** @type {[string, Suite[]]} */ ([suite.name, [suite]])),
  ]);
  const names = args.filter((arg) => groups.has(arg));
  const vitestArgs = args.filter((arg) => !groups.has(arg));
  const chosen = names.length > 0 ? names.flatMap((name) => groups.get(name) ?? []) : quick;
  // A filter may well match the files of one suite only.
  if (vitestArgs.length > 0 && chosen.length > 1) vitestArgs.push('--passWithNoTests');
  return { chosen, vitestArgs, checkCode: args.length === 0 || names.includes('all') };
}

/** @param {Suite} suite */
const runsHere = ({ platforms }) => platforms?.includes(process.platform) ?? true;

/**
 * An empty file for scripts/lib/failure-reporter.mjs to fill.
 * @param {Suite} suite
 */
function newFailuresFile({ name }) {
  const file = join(root, '.cache', 'failures', `${name}.txt`);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, '');
  return file;
}

/**
 * @param {Suite} suite
 * @param {string[]} vitestArgs
 * @param {string} failuresFile
 */
async function runSuite(suite, vitestArgs, failuresFile) {
  const env = { ...process.env, ...(await suite.prepare?.()), FAILURES_FILE: failuresFile };
  runTool('vitest', ['run', '--project', suite.name, ...vitestArgs], { env, stdio: 'inherit' });
}

/** They use one core, so they run beside the installs and the first suite. Resolves to whether they passed. */
async function startCodeChecks() {
  const checks = spawn(process.execPath, [join(root, 'scripts', 'check.mjs')], { stdio: ['ignore', 2, 2] });
  const [status] = await once(checks, 'exit');
  return status === 0;
}

await main(async () => {
  const { chosen, vitestArgs, checkCode } = choose(await loadSuites(), process.argv.slice(2));
  installNodeModules();
  build();
  const codeIsClean = checkCode ? startCodeChecks() : true;
  const packages = chosen.filter(runsHere).flatMap((suite) => suite.packages ?? []);
  await installSystemPackages(packages, 'the tests');

  // One failed suite does not hide the results of the next.
  const summary = [];
  for (const suite of chosen) {
    if (!runsHere(suite)) {
      summary.push(`SKIPPED ${suite.name}: these tests run only on ${suite.platforms?.join(', ')}`);
      continue;
    }
    const failuresFile = newFailuresFile(suite);
    try {
      await runSuite(suite, vitestArgs, failuresFile);
      summary.push(`passed  ${suite.name}`);
    } catch (error) {
      summary.push(`FAILED  ${suite.name}: ${messageOf(error)}\n${readFileSync(failuresFile, 'utf8')}`.trimEnd());
      process.exitCode = 1;
    }
    if (!(await codeIsClean))
      throw new Error(`${summary.join('\n')}\nFAILED  code checks: npm run check runs them alone`);
  }
  say(`\n${summary.join('\n')}`);
});
