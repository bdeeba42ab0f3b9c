/** Makes, finds and deletes a sandbox's objects. It knows nothing of this machine. */
import type { V1Job, V1Pod, V1PodTemplateSpec } from '@kubernetes/client-node';
import { hasCode, messageOf, ScreenControlError, toScreenControlError } from '../../protocol/errors.js';
import { poll } from '../../util/async.js';
import { nameTaken } from '../folder.js';
import type { SandboxSettings } from '../types.js';
import type { Cluster } from './cluster.js';
import { isRefusal } from './errors.js';
import { isOurs, isOwnedBy, jobName, newJob, newPod, newSecret, OURS, podNameOf, tokenOf } from './objects.js';
import { endOf, isOver, sentence, stateOf, whyCannotStart, whyUnschedulable } from './state.js';

export interface Found {
  job: V1Job;
  pod: V1Pod | undefined;
}

/** What the chart has installed. */
export interface Chart {
  template: V1PodTemplateSpec;
  nodeMs: number;
  startMs: number;
}

const CHART_TEMPLATE = 'screen-control';
const POLL_MS = 250;
const DELETE_MS = 90_000;

export async function readChart(cluster: Cluster): Promise<Chart> {
  const { template, metadata } = (await cluster.podTemplate(CHART_TEMPLATE)) ?? {};
  const ms = (name: string): number => Number(metadata?.annotations?.[`screen-control/${name}-seconds`]) * 1000;
  if (template && ms('start') > 0) return { template, nodeMs: ms('node'), startMs: ms('start') };
  const where = `the namespace ${cluster.namespace} of ${cluster.context}`;
  throw new ScreenControlError('BACKEND_UNAVAILABLE', `Screen Control's Helm chart is not installed in ${where}.`, {
    remediation: 'Install it as docs/kubernetes.md says, or give your context the namespace that has it.',
  });
}

async function podOf(cluster: Cluster, job: V1Job): Promise<V1Pod | undefined> {
  const pod = await cluster.pod(podNameOf(job));
  return pod && isOwnedBy(job, pod) ? pod : undefined;
}

/** A Job that only has a sandbox's name is none. */
export async function find(cluster: Cluster, name: string): Promise<Found | undefined> {
  const job = await cluster.job(jobName(name));
  return job && isOurs(job) && !isOver(job) ? { job, pod: await podOf(cluster, job) } : undefined;
}

export async function findAll(cluster: Cluster): Promise<Found[]> {
  const jobs = (await cluster.jobs(OURS)).filter((job) => isOurs(job) && !isOver(job));
  const pods = await cluster.pods(OURS);
  return jobs.map((job) => ({ job, pod: pods.find((pod) => isOwnedBy(job, pod)) }));
}

export async function readKey(cluster: Cluster, job: V1Job): Promise<string | undefined> {
  const secret = await cluster.secret(podNameOf(job));
  return secret && isOwnedBy(job, secret) ? tokenOf(secret) : undefined;
}

/** Resolves once its pod and its key are gone too. */
export async function destroy(cluster: Cluster, job: V1Job): Promise<void> {
  await cluster.deleteJob(job);
  const isGone = async (): Promise<boolean> => !(await podOf(cluster, job)) && !(await readKey(cluster, job));
  if (await poll(isGone, { timeoutMs: DELETE_MS, intervalMs: POLL_MS })) return;
  throw new ScreenControlError('OPERATION_TIMEOUT', `The cluster has not yet deleted the pod ${podNameOf(job)}.`, {
    remediation: 'It will, once its node answers. `kubectl describe pod` says more.',
  });
}

async function claimName(cluster: Cluster, name: string, job: V1Job): Promise<V1Job> {
  const tryOnce = async (): Promise<V1Job | undefined> => {
    try {
      return await cluster.createJob(job);
    } catch (error) {
      if (!isRefusal(error, 409)) throw error;
    }
    const other = await cluster.job(jobName(name));
    if (!other || (isOurs(other) && isOver(other))) return undefined;
    if (isOurs(other)) throw nameTaken(name);
    throw new ScreenControlError(
      'OPERATION_FAILED',
      `The namespace has a Job ${jobName(name)} that is not a sandbox.`,
      {
        remediation: 'Choose another name.',
      },
    );
  };
  const created = await poll(tryOnce, { timeoutMs: DELETE_MS, intervalMs: POLL_MS });
  if (!created) throw nameTaken(name);
  return created;
}

function didNotStart(name: string, reason: string, remediation: string): ScreenControlError {
  return new ScreenControlError('OPERATION_FAILED', `The sandbox ${name} did not start. ${reason}`, { remediation });
}

async function tooSlow(cluster: Cluster, name: string, job: V1Job, { startMs }: Chart): Promise<ScreenControlError> {
  const pod = await podOf(cluster, job);
  const warnings = pod ? await cluster.warnings(pod) : [];
  const [latest] = warnings.sort(
    (a, b) => Number(b.lastTimestamp ?? b.eventTime) - Number(a.lastTimestamp ?? a.eventTime),
  );
  const reason = `It was not ready in ${startMs / 1000} s.${latest ? ` ${sentence(latest)}` : ''}`;
  return didNotStart(
    name,
    reason,
    "If it only needs longer, as to pull its image, raise the chart's wait.startSeconds.",
  );
}

async function untilRunning(cluster: Cluster, job: V1Job, { name, chart, signal }: Launch): Promise<Found> {
  const nodeDeadline = performance.now() + chart.nodeMs;
  const check = async (): Promise<Found | undefined> => {
    const pod = await podOf(cluster, job);
    const end = endOf(pod);
    if (end && !(await find(cluster, name))) {
      throw didNotStart(
        name,
        'Its time was up, or it was removed.',
        'The --ttl includes the time that it takes to start.',
      );
    }
    const obstacle = end?.reason ?? whyCannotStart(pod);
    if (obstacle) throw didNotStart(name, obstacle, "Check the chart's values, such as image and resources.");
    const noNode = performance.now() >= nodeDeadline && whyUnschedulable(pod);
    if (noNode)
      throw didNotStart(name, noNode, "If the cluster adds nodes on demand, raise the chart's wait.nodeSeconds.");
    return stateOf(job, pod).state === 'running' ? { job, pod } : undefined;
  };
  // A pull can take minutes, and goes on while the API server is away.
  const patiently = () =>
    check().catch((error) => (hasCode(error, 'SERVER_UNREACHABLE') ? undefined : Promise.reject(error)));
  const found = await poll(patiently, { timeoutMs: chart.startMs, intervalMs: POLL_MS, signal });
  if (!found) throw await tooSlow(cluster, name, job, chart);
  return found;
}

export interface Launch {
  name: string;
  settings: SandboxSettings;
  chart: Chart;
  token: string;
  signal?: AbortSignal | undefined;
}

/** Calls `use` once the pod runs. If anything fails, that included, the objects are deleted again. */
export async function launch<T>(cluster: Cluster, plan: Launch, use: (found: Found) => Promise<T>): Promise<T> {
  const { name, settings, chart, token } = plan;
  const wanted = newJob(name, settings, chart.template);
  const job = await claimName(cluster, name, wanted);
  try {
    await cluster.createSecret(newSecret(job, token));
    await cluster.createPod(newPod(job, wanted.spec?.template ?? {}));
    return await use(await untilRunning(cluster, job, plan));
  } catch (error) {
    await destroy(cluster, job).catch((failure) => {
      const remediation = `It may be left on the cluster (${messageOf(failure)}). Run \`screen-control sandbox remove ${name} --kube=${cluster.context}\`.`;
      throw toScreenControlError(error).with({ remediation });
    });
    throw hasCode(error, 'CANCELLED')
      ? toScreenControlError(error).with({ remediation: 'Nothing of it is left.' })
      : error;
  }
}
