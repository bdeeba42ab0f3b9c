// node scripts/test.mjs [all | SUITE...] [ARGUMENTS FOR VITEST]
// With no suite named: scripts/check.mjs and the quick suites. scripts/suites/ has a file for each suite.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { constants, setPriority } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { build } from './lib/build.mjs';
import { installNodeModules, installSystemPackages } from './lib/install.mjs';
import { main, messageOf, root, say, TOOLS } from './lib/run.mjs';
import { loadSuites } from './lib/suites.mjs';

/** @typedef {Awaited<ReturnType<typeof loadSuites>>[number]} Suite */

/**
 * @param {Suite[]} suites
 * @param {string[]} args
 */
function choose(suites, args) {
  const quick = suites.filter((suite) => suite.quick);
  const slow = suites.filter((suite) => !suite.quick && !suite.onlyByName);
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
 * Resolves to its line of the summary. Beside another suite, it keeps its output until its end.
 * @param {Suite} suite
 * @param {string[]} vitestArgs
 */
async function runSuite(suite, vitestArgs, { isBeside = false } = {}) {
  if (!runsHere(suite)) return `SKIPPED ${suite.name}: these tests run only on ${suite.platforms?.join(', ')}`;
  const failuresFile = newFailuresFile(suite);
  try {
    const env = { ...process.env, ...(await suite.prepare?.()), FAILURES_FILE: failuresFile };
    const args = [
      TOOLS.vitest,
      'run',
      '--project',
      suite.name,
      ...(isBeside ? ['--no-file-parallelism'] : []),
      ...vitestArgs,
    ];
    const vitest = spawn(process.execPath, args, {
      cwd: root,
      env,
      stdio: isBeside ? ['ignore', 'pipe', 2] : 'inherit',
    });
    if (isBeside) setPriority(Number(vitest.pid), constants.priority.PRIORITY_BELOW_NORMAL);
    const [[status], output] = await Promise.all([once(vitest, 'exit'), vitest.stdout ? text(vitest.stdout) : '']);
    process.stdout.write(output);
    if (status === 0) return `passed  ${suite.name}`;
    throw new Error(`vitest ${args.slice(1).join(' ')} failed.`);
  } catch (error) {
    process.exitCode = 1;
    return `FAILED  ${suite.name}: ${messageOf(error)}\n${readFileSync(failuresFile, 'utf8')}`.trimEnd();
  }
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
  const companions = [];
  for (const suite of chosen.filter(({ beside }) => !chosen.some(({ name }) => name === beside))) {
    for (const each of chosen.filter(({ beside }) => beside === suite.name)) {
      companions.push(runSuite(each, vitestArgs, { isBeside: true }));
    }
    summary.push(await runSuite(suite, vitestArgs));
    if (!(await codeIsClean))
      throw new Error(`${summary.join('\n')}\nFAILED  code checks: npm run check runs them alone`);
  }
  summary.push(...(await Promise.all(companions)));
  say(`\n${summary.join('\n')}`);
});
