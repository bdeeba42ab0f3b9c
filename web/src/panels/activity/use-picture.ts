import { useEffect, useRef, useState } from 'preact/hooks';
import { open, toApiError } from '../../server/api.js';
import { connection } from '../../server/state.js';
import { useStore } from '../../store.js';
import { ignore, untilCleanUp } from '../../timing.js';

let loading: Promise<unknown> = Promise.resolve();

/** One at a time, so that Stop always finds a free connection. */
function load(id: string, signal: AbortSignal): Promise<Blob> {
  const blob = loading.then(async () => (await open('tracePicture', { id }, { signal })).blob());
  loading = blob.catch(ignore);
  return blob;
}

/** A picture of the trace, fetched once the element in `ref` comes into view. `<img>` could not send the token. */
export function usePicture(id: string) {
  const ref = useRef<HTMLSpanElement>(null);
  const [url, setUrl] = useState<string>();
  const [isGone, setGone] = useState(false);
  const isLive = useStore(connection) === 'live';
  useEffect(() => () => url && URL.revokeObjectURL(url), [url]);
  useEffect(() => {
    const element = ref.current;
    if (url || !isLive || !element) return;
    return untilCleanUp((signal) => {
      const observer = new IntersectionObserver((seen) => {
        if (!seen.some(({ isIntersecting }) => isIntersecting)) return;
        observer.disconnect();
        load(id, signal).then(
          (blob) => signal.aborted || setUrl(URL.createObjectURL(blob)),
          (error) => setGone(toApiError(error).code === 'NOT_FOUND'),
        );
      });
      observer.observe(element);
      signal.addEventListener('abort', () => observer.disconnect());
    });
  }, [isLive]);
  return { ref, url, isGone };
}
