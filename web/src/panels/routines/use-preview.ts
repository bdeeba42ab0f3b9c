import { useEffect, useState } from 'preact/hooks';
import { type ApiError, call, type ReplyOf, type RequestOf, toApiError } from '../../server/api.js';
import { pause, untilCleanUp } from '../../timing.js';

interface Preview {
  reply?: ReplyOf<'saveRoutine'>;
  error?: ApiError;
  /** False while it is still that of an earlier request. */
  isCurrent: boolean;
}

/** Each preview is an entry of the audit log, so it is asked for only once the request has rested for `restMs`. */
export function usePreview(request: Omit<RequestOf<'saveRoutine'>, 'name'> | undefined, restMs: number): Preview {
  const key = JSON.stringify(request);
  const [known, setKnown] = useState<Omit<Preview, 'isCurrent'> & { key?: string }>({});
  const ask = async (signal: AbortSignal): Promise<void> => {
    await pause(restMs, signal);
    if (signal.aborted) return;
    const answer = await call('saveRoutine', { ...request, name: 'preview', preview: true }).then(
      (reply) => ({ reply }),
      (cause) => ({ error: toApiError(cause) }),
    );
    if (!signal.aborted) setKnown({ ...answer, key });
  };
  useEffect(() => (request ? untilCleanUp(ask) : setKnown({})), [key]);
  return { ...known, isCurrent: known.key === key };
}
