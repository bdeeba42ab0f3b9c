/** Counts what the server does. Every label is a word of our own, so there are only so many, and none is a user's text. */
import { endOf } from '../../access/audit/record.js';
import type { RequestEnd } from '../../access/audit/request-end.js';
import type { ScreenControlError } from '../../protocol/errors.js';
import type { StepResult } from '../../protocol/operations/agent.js';
import { Backlog, DURATION_BUCKETS, type Levels } from './backlog.js';

/** A vendor's call answers in the vendor's format, so its steps are taken from the trace. */
function stepsOf({ operation, result, error, recorder }: RequestEnd): StepResult[] {
  if (operation?.name === 'computer') return recorder?.steps.flatMap((step) => step.result ?? []) ?? [];
  if (operation?.name !== 'act') return [];
  return ((result ?? error?.details) as { steps?: StepResult[] } | undefined)?.steps ?? [];
}

export class Metrics {
  private readonly backlogs = { requests: new Backlog(), durations: new Backlog(), steps: new Backlog() };
  private exporter: Promise<(levels: Levels) => Promise<string>> | undefined;

  countRequest(end: RequestEnd, seconds: number): void {
    const { requests, durations, steps } = this.backlogs;
    const named = { route: end.route, action: end.operation?.action ?? '' };
    const { outcome, code = '' } = endOf(end.error ?? end.trace.failure);
    requests.add({ ...named, outcome, code });
    const bucket = DURATION_BUCKETS.findIndex((bound) => seconds <= bound);
    durations.add(named, seconds, bucket);
    for (const step of stepsOf(end)) steps.add({ do: step.do, outcome: step.outcome });
  }

  /** A request that never reached the dispatcher. `route` is a known one, never a URL as it came. */
  countRefusal(route: string, error: ScreenControlError): void {
    this.backlogs.requests.add({ route, action: '', ...endOf(error) });
  }

  /** Most servers are never scraped, so the library is loaded only now. */
  async scrape(levels: Levels): Promise<string> {
    this.exporter ??= import('./exporter.js').then(({ createExporter }) => createExporter(this.backlogs));
    return (await this.exporter)(levels);
  }
}
