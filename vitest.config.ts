import { defineConfig } from 'vitest/config';
import { Sequencer } from './scripts/lib/sequencer.mjs';
import { loadSuites } from './scripts/lib/suites.mjs';

const projects = (await loadSuites()).map(({ name, timeoutSeconds, workers = 2, sharesProcesses }, groupOrder) => ({
  test: {
    name,
    include: [`tests/${name}/**/*.test.ts`],
    testTimeout: timeoutSeconds * 1000,
    hookTimeout: timeoutSeconds * 1000,
    expect: { poll: { timeout: 30_000, interval: 25 } },
    // All but unit tests run the built server, which must not be older than its source.
    globalSetup: name === 'unit' ? [] : ['tests/support/build-first.mjs'],
    ...(sharesProcesses ? { isolate: false, setupFiles: ['tests/support/reset-after-file.ts'] } : {}),
    maxWorkers: workers,
    sequence: { groupOrder },
  },
}));

const reporters = [
  'default',
  './scripts/lib/failure-reporter.mjs',
  ...(process.env.GITHUB_ACTIONS ? ['github-actions'] : []),
];

export default defineConfig({ test: { projects, reporters, sequence: { sequencer: Sequencer } } });
