/** Reads a sandbox's state from its Job and its pod. */
import type { V1Job, V1Pod } from '@kubernetes/client-node';
import type { SandboxInfo } from '../../protocol/sandbox.js';
import { quoted } from '../../util/quoted.js';
import { desktopStatusOf } from './objects.js';

export type State = Pick<SandboxInfo, 'state' | 'reason'>;

/** A Job this young may be one whose pod is about to be made. */
const POD_FOLLOWS_MS = 10_000;
/** The kubelet would try these again for ever. */
const CANNOT_START =
  /^(ErrImage\w+|ImagePullBackOff|ImageInspectError|InvalidImageName|CreateContainer\w*Error|RunContainerError)$/;

/** A reason and a message as Kubernetes gives them, as one sentence. */
export function sentence({ reason, message }: { reason?: string | undefined; message?: string | undefined }): string {
  return `${[reason, message?.trim().replace(/\.$/, '')].filter(Boolean).join(': ')}.`;
}

/** Its time is up or it was removed, and the cluster is deleting it. */
export function isOver({ metadata, status }: V1Job): boolean {
  const isPastDeadline = status?.conditions?.some(
    (each) => each.reason === 'DeadlineExceeded' && each.status === 'True',
  );
  return Boolean(metadata?.deletionTimestamp || isPastDeadline);
}

/** The cluster counts from when it first sees the Job, which is a moment later. */
export function expiryOf({ metadata, spec }: V1Job): string | null {
  const start = metadata?.creationTimestamp;
  const seconds = spec?.activeDeadlineSeconds;
  return start && seconds ? new Date(start.getTime() + seconds * 1000).toISOString() : null;
}

/** Undefined unless it has ended or is being ended. */
export function endOf(pod: V1Pod | undefined): State | undefined {
  if (!pod || pod.metadata?.deletionTimestamp) return { state: 'crashed', reason: 'Its pod was deleted or evicted.' };
  if (pod.status?.phase === 'Failed' && pod.status.reason) return { state: 'crashed', reason: sentence(pod.status) };
  const ended = desktopStatusOf(pod)?.state?.terminated;
  // The kubelet's SIGTERM after failed probes leaves the same status as any other.
  if (ended?.exitCode === 0)
    return { state: 'stopped', reason: 'Its server was shut down, or failed its health check.' };
  if (ended?.reason === 'OOMKilled') return { state: 'crashed', reason: 'It ran out of memory (OOMKilled).' };
  if (!ended) return pod.status?.phase === 'Failed' ? { state: 'crashed', reason: 'Its pod failed.' } : undefined;
  // The sandbox wrote this.
  const lastWords = ended.message ? ` It last printed: ${quoted(ended.message.trim(), 400, 'end')}` : '';
  return { state: 'crashed', reason: `Its server ended with status ${ended.exitCode}.${lastWords}` };
}

export function whyUnschedulable(pod: V1Pod | undefined): string | undefined {
  const condition = pod?.status?.conditions?.find(
    (each) => each.type === 'PodScheduled' && each.reason === 'Unschedulable',
  );
  return condition && sentence(condition);
}

export function whyCannotStart(pod: V1Pod | undefined): string | undefined {
  const waiting = desktopStatusOf(pod)?.state?.waiting;
  return waiting && CANNOT_START.test(waiting.reason ?? '') ? sentence(waiting) : undefined;
}

export function stateOf(job: V1Job, pod: V1Pod | undefined): State {
  if (!pod && Date.now() - Number(job.metadata?.creationTimestamp) < POD_FOLLOWS_MS) return { state: 'starting' };
  const end = endOf(pod);
  if (end) return end;
  if (desktopStatusOf(pod)?.ready) return { state: 'running' };
  const reason = whyUnschedulable(pod) ?? whyCannotStart(pod);
  return { state: 'starting', ...(reason ? { reason } : {}) };
}
