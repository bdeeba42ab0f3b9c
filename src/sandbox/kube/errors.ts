/** What the API server and the way to it can refuse, as errors of ours. */
import { messageOf, ScreenControlError } from '../../protocol/errors.js';
import { shorten } from '../../util/shorten.js';
import type { KubePlace } from '../folder.js';

/** The API server explains itself in a `Status`. A proxy before it may send anything. */
function explanation(body: unknown): string {
  try {
    const { message } = typeof body === 'string' ? JSON.parse(body) : body;
    if (typeof message === 'string') return message;
  } catch {}
  return shorten(String(body ?? '').trim(), 200);
}

export function refusal(context: string, status: number, body: unknown): ScreenControlError {
  const said = explanation(body).replace(/\.$/, '') || `status ${status}`;
  const details = { cluster_status: status };
  if (status === 401) {
    return new ScreenControlError('FORBIDDEN', `The cluster does not accept the credentials of ${context}.`, {
      remediation: 'Log in to it again, as you would for kubectl.',
      details,
    });
  }
  if (status === 403) {
    return new ScreenControlError('FORBIDDEN', `The cluster (${context}) refused: ${said}.`, {
      remediation: "You need the chart's Role, and the pod must fit the namespace's quota and rules.",
      details,
    });
  }
  const code = status >= 500 || status === 429 ? 'SERVER_UNREACHABLE' : 'OPERATION_FAILED';
  return new ScreenControlError(code, `The cluster (${context}) answered: ${said}.`, { details });
}

export function isRefusal(error: unknown, status: number): boolean {
  return error instanceof ScreenControlError && error.details.cluster_status === status;
}

export function noSuchPod(name: string, { context, namespace }: KubePlace): ScreenControlError {
  const message = `There is no sandbox named ${name} in the namespace ${namespace} of ${context}.`;
  return new ScreenControlError('NOT_FOUND', message, {
    remediation: '`screen-control sandbox list --kube` shows those that exist. One whose time was up has been removed.',
  });
}

export function unreachable(context: string, error: unknown): ScreenControlError {
  const reason = messageOf(error)
    .replace(/^request to \S+ failed, reason: /, '')
    .trim();
  return new ScreenControlError('SERVER_UNREACHABLE', `Cannot reach the cluster (${context}): ${reason}`, {
    remediation: 'Check that `kubectl get pods` works in that context.',
    cause: error,
  });
}
