import { printTable } from '../lib/measure.js';
import type { Origin } from './generate.js';
import { type Claim, FAULTS, type Fault, type FaultKind } from './judge.js';
import { TOOLKITS } from './scene.js';
import { kindOf } from './trial.js';

const MOST_FALSE_FAILURES = 0.01;
const SLOWEST_SHOWN = 8;

export interface Place extends Origin {
  trial: number;
  /** The trial's. */
  name: string;
}

export interface Result extends Place {
  isPossible: boolean;
  outcome: Claim['outcome'];
  faults: Fault[];
  ms: number;
}

const withFault = (results: Result[], kind: FaultKind): Result[] =>
  results.filter(({ faults }) => faults.some((fault) => fault.kind === kind));

function row(title: string[], results: Result[]): string[] {
  const right = (...outcomes: Claim['outcome'][]): Result[] =>
    results.filter(({ outcome, faults }) => faults.length === 0 && outcomes.includes(outcome));
  const groups = [results, right('confirmed'), right('sent', 'no_change'), right('failed')];
  const counts = [...groups, ...FAULTS.map((kind) => withFault(results, kind))].map(({ length }) => String(length));
  const meanMs = results.reduce((sum, { ms }) => sum + ms, 0) / Math.max(1, results.length);
  return [...title, ...counts, meanMs.toFixed(0)];
}

/** Where the time of a run goes. */
function slowestCases(results: Result[]): string {
  const totals = new Map<string, number>();
  for (const { name, ms } of results) totals.set(name, (totals.get(name) ?? 0) + ms);
  const slowest = [...totals].sort(([, a], [, b]) => b - a).slice(0, SLOWEST_SHOWN);
  return slowest.map(([name, ms]) => `${name} ${(ms / 1000).toFixed(0)} s`).join(', ');
}

/** The results of a run. It prints each fault as it comes, so that a run which is cut short is still of use. */
export class Tally {
  readonly results: Result[] = [];
  /** The steps that could not be judged, as a program crashed or was stuck. */
  private readonly breakdowns: string[] = [];

  constructor(private readonly only: string[]) {}

  add(result: Result): void {
    this.results.push(result);
    for (const { kind, why } of result.faults) console.log(`${kind}: ${this.describe(result, why)}`);
  }

  addBreakdown(place: Place, error: unknown): void {
    this.breakdowns.push(this.describe(place, error instanceof Error ? error.message : String(error)));
    console.log(`not judged: ${this.breakdowns.at(-1)}`);
  }

  /** The share of the possible steps that failed. */
  get falseFailureRate(): number {
    const possible = this.results.filter(({ isPossible }) => isPossible);
    return withFault(possible, 'false failure').length / Math.max(1, possible.length);
  }

  get meetsTargets(): boolean {
    const hasWorse = this.results.some(({ faults }) => faults.some(({ kind }) => kind !== 'false failure'));
    return !hasWorse && this.breakdowns.length === 0 && this.falseFailureRate < MOST_FALSE_FAILURES;
  }

  print(title: string): void {
    const rows = TOOLKITS.flatMap((toolkit) => {
      const own = this.results.filter((result) => result.toolkit === toolkit);
      const ofKind = (kind: string): Result[] => own.filter((result) => kindOf(result) === kind);
      return [...new Set(own.map(kindOf))].sort().map((kind) => row([toolkit, kind], ofKind(kind)));
    });
    const head = ['Toolkit', 'Step', 'steps', 'confirmed', 'sent', 'rightly refused', ...FAULTS, 'mean ms'];
    printTable(title, head, [...rows, row(['all', 'all'], this.results)]);
    console.log(`\nMost time: ${slowestCases(this.results)}`);
    for (const kind of FAULTS) {
      const whyOf = ({ faults }: Result): string => faults.find((fault) => fault.kind === kind)?.why ?? '';
      printGroup(
        kind,
        withFault(this.results, kind).map((result) => this.describe(result, whyOf(result))),
      );
    }
    printGroup('not judged', this.breakdowns);
    const rate = `${(100 * this.falseFailureRate).toFixed(2)}% of the possible steps failed`;
    console.log(`\n${rate}. The targets are ${this.meetsTargets ? 'met' : 'missed'}.`);
  }

  private describe({ name, toolkit, seed, scene, trial }: Place, why: string): string {
    const only = this.only.length > 0 ? ` --only ${this.only.join(',')}` : '';
    const replay = `npm run bench:truth -- --seed ${seed}${only} --replay ${toolkit}:${scene}:${trial}`;
    return `${name} in ${toolkit}: ${why}\n    ${replay}`;
  }
}

function printGroup(title: string, entries: string[]): void {
  if (entries.length > 0) console.log(`\n### ${title}: ${entries.length}\n\n${entries.toSorted().join('\n')}`);
}
