/** The metrics' names, and their text in Prometheus's format. */
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import { type Backlog, DURATION_BUCKETS, type Levels } from './backlog.js';

function addProcessMetrics(register: Registry): void {
  collectDefaultMetrics({ register });
  // The library counts processor time only from now on.
  const { user, system } = process.cpuUsage();
  const used = { user_seconds: user, system_seconds: system, seconds: user + system };
  for (const [name, microseconds] of Object.entries(used)) {
    (register.getSingleMetric(`process_cpu_${name}_total`) as Counter).inc(microseconds / 1e6);
  }
}

export function createExporter(
  backlogs: Record<'requests' | 'durations' | 'steps', Backlog>,
): (levels: Levels) => Promise<string> {
  const registry = new Registry();
  const named = (name: string, help: string, labelNames: string[] = []) => ({
    name: `screen_control_${name}`,
    help,
    labelNames,
    registers: [registry],
  });
  const requests = new Counter(named('requests_total', 'Requests that ended.', ['route', 'action', 'outcome', 'code']));
  const durations = new Histogram({
    ...named('request_duration_seconds', 'Time to the reply, with the wait in the queue.', ['route', 'action']),
    buckets: DURATION_BUCKETS,
  });
  const steps = new Counter(named('steps_total', 'Steps of batches that ended.', ['do', 'outcome']));
  const queued = new Gauge(named('queue_length', 'Input requests that run or wait.'));
  const paused = new Gauge(named('paused', '1 while agents are paused, otherwise 0.'));
  const streams = new Gauge(named('streams', 'Live streams that are open.'));
  addProcessMetrics(registry);

  return async (levels) => {
    for (const { labels, count } of backlogs.requests.take()) requests.inc(labels, count);
    for (const { labels, count } of backlogs.steps.take()) steps.inc(labels, count);
    // The mean of a bucket's values lies in that bucket, so the histogram is just as if it had been given each.
    for (const { labels, count, total } of backlogs.durations.take()) {
      for (let left = count; left > 0; left--) durations.observe(labels, total / count);
    }
    queued.set(levels.queued);
    paused.set(Number(levels.isPaused));
    streams.set(levels.streams);
    return registry.metrics();
  };
}
