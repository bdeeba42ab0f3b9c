import { useEffect, useState } from 'preact/hooks';
import { type ApiError, call, type OperationName, type ReplyOf, type RequestOf, toApiError } from '../server/api.js';
import { connection } from '../server/state.js';
import { useStore } from '../store.js';
import { repeat, untilCleanUp } from '../timing.js';

const REFRESH_MS = 3000;

/** The reply to an operation that takes no fields, kept current while the page is connected. */
export function useReply<N extends OperationName>(name: N) {
  const [state, setState] = useState<{ reply?: ReplyOf<N>; error?: ApiError }>({});
  const isLive = useStore(connection) === 'live';
  const refresh = (): Promise<void> =>
    call(name, {} as RequestOf<N>).then(
      (reply) => setState({ reply }),
      (error) => setState({ error: toApiError(error) }),
    );
  useEffect(() => (isLive ? untilCleanUp((signal) => repeat(refresh, REFRESH_MS, signal)) : undefined), [isLive]);
  return { ...state, refresh };
}
