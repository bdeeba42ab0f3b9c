/**
 * A sandbox on a cluster is a Job, and a pod and a Secret that the Job owns. The Job runs no pod itself. It holds the
 * name and is the timer: at its deadline the cluster deletes it, and with it the other two. A Job that ran the pod
 * would end at a crash as well, and take the reason with it, and a pod that is refused would be only an event.
 */
import { randomBytes } from 'node:crypto';
import type { V1Job, V1ObjectMeta, V1Pod, V1PodTemplateSpec, V1Secret } from '@kubernetes/client-node';
import { formatSize } from '../../util/geometry.js';
import type { SandboxSettings } from '../types.js';

const MANAGER = 'app.kubernetes.io/managed-by';
const NAME = 'screen-control/sandbox';
/** The chart's network policy lets out only those with `internet`. */
const NETWORK = 'screen-control/network';
const SIZE = 'screen-control/size';
/** The name of its pod and of its Secret. It is new at each start, so that nothing meant for one reaches the next. */
const POD = 'screen-control/pod';
/** What the chart calls these. */
const CONTAINER = 'desktop';
const KEY_VOLUME = 'key';

export const OURS = `${MANAGER}=screen-control,${NAME}`;

export const jobName = (name: string): string => `sandbox-${name}`;
export const podNameOf = (job: V1Job): string => job.metadata?.annotations?.[POD] ?? '';
export const sandboxNameOf = (job: V1Job): string => job.metadata?.labels?.[NAME] ?? '';

export function isOurs(job: V1Job): boolean {
  const { name, labels } = job.metadata ?? {};
  return labels?.[MANAGER] === 'screen-control' && name === jobName(sandboxNameOf(job)) && podNameOf(job) !== '';
}

export function isOwnedBy(job: V1Job, { metadata }: V1Pod | V1Secret): boolean {
  return metadata?.ownerReferences?.some(({ uid }) => uid === job.metadata?.uid) ?? false;
}

export function settingsOf({ metadata, spec }: V1Job): SandboxSettings {
  const [width = 0, height = 0] = (metadata?.annotations?.[SIZE] ?? '').split('x').map(Number);
  const network = metadata?.labels?.[NETWORK] === 'internet';
  return { size: { width, height }, ttlSeconds: spec?.activeDeadlineSeconds, shares: [], network };
}

export function tokenOf({ data }: V1Secret): string {
  return Buffer.from(data?.token ?? '', 'base64').toString();
}

/** `template` is the chart's. */
export function newJob(name: string, settings: SandboxSettings, template: V1PodTemplateSpec): V1Job {
  const size = formatSize(settings.size);
  const podName = `${jobName(name)}-${randomBytes(3).toString('hex')}`;
  const labels = { [MANAGER]: 'screen-control', [NAME]: name, [NETWORK]: settings.network ? 'internet' : 'none' };
  const pod = structuredClone(template);
  pod.metadata = { ...pod.metadata, labels: { ...pod.metadata?.labels, ...labels } };
  for (const container of pod.spec?.containers ?? []) {
    if (container.name === CONTAINER)
      container.args = [`--sandbox=${size}`, `--sandbox-name=${name}`, ...(container.args ?? [])];
  }
  for (const volume of pod.spec?.volumes ?? []) {
    if (volume.name === KEY_VOLUME) volume.secret = { ...volume.secret, secretName: podName };
  }
  const deadline = settings.ttlSeconds === undefined ? {} : { activeDeadlineSeconds: Math.ceil(settings.ttlSeconds) };
  return {
    metadata: { name: jobName(name), labels, annotations: { [SIZE]: size, [POD]: podName } },
    spec: { parallelism: 0, completions: 1, ttlSecondsAfterFinished: 0, ...deadline, template: pod },
  };
}

/** Not as its controller: the Job's controller would disown a pod that it did not make. */
function ownedBy(job: V1Job): V1ObjectMeta {
  const { name = '', uid = '', labels = {} } = job.metadata ?? {};
  return { name: podNameOf(job), labels, ownerReferences: [{ apiVersion: 'batch/v1', kind: 'Job', name, uid }] };
}

/** `template` is as it was sent. The cluster has since added labels to the Job's own, by which the Job would claim the pod. */
export function newPod(job: V1Job, template: V1PodTemplateSpec): V1Pod {
  const { labels = {}, annotations = {} } = template.metadata ?? {};
  return { ...template, metadata: { ...ownedBy(job), labels, annotations } };
}

export function newSecret(job: V1Job, token: string): V1Secret {
  return { metadata: ownedBy(job), immutable: true, stringData: { token } };
}

export function desktopStatusOf(pod: V1Pod | undefined) {
  return pod?.status?.containerStatuses?.find(({ name }) => name === CONTAINER);
}
