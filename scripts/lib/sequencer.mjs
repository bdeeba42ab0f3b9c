import { BaseSequencer } from 'vitest/node';
import { loadSuites } from './suites.mjs';

/** The share of a run's files among which the long ones start. The rest fill the time until those have ended. */
const SHARE = 0.7;

/** Starts a suite's `longFiles` at even intervals, so that few of them run together and none is left for the end. */
export class Sequencer extends BaseSequencer {
  /** @override @param {import('vitest/node').TestSpecification[]} files */
  async sort(files) {
    const sorted = await super.sort(files);
    const paths = (await loadSuites()).flatMap(({ name, longFiles = [] }) =>
      longFiles.map((file) => `/tests/${name}/${file}.test.ts`),
    );
    const long = paths.flatMap((path) => sorted.filter(({ moduleId }) => moduleId.endsWith(path)));
    const order = sorted.filter((file) => !long.includes(file));
    const interval = Math.max(1, (SHARE * files.length) / long.length);
    for (const [index, file] of long.entries()) order.splice(Math.round(index * interval), 0, file);
    return order;
  }
}
