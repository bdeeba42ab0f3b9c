import { useLayoutEffect, useRef } from 'preact/hooks';
import { held } from '../../server/state.js';
import { useStore } from '../../store.js';
import { OthersProgress, OwnProgress } from './Progress.js';
import { Result } from './Result.js';
import { type OwnRun, ownRun, seenRun } from './runs.js';

function toneOf({ phase, error }: OwnRun): string {
  if (phase !== 'ended') return 'accent';
  return error ? 'danger' : 'good';
}

export function RunStatus() {
  const own = useStore(ownRun);
  const seen = useStore(seenRun);
  const isPaused = useStore(held)?.paused;
  const card = useRef<HTMLElement>(null);
  const isUnderWay = own !== undefined && own.phase !== 'ended';
  useLayoutEffect(() => {
    // Not Stop itself, which a second press of Enter would hit.
    if (isUnderWay) card.current?.focus();
  }, [isUnderWay]);
  return (
    <>
      {seen && !seen.isOwn && !isPaused && (
        <section class="run" data-tone="accent" aria-label="Another caller's run">
          <OthersProgress {...seen} />
        </section>
      )}
      {own && (
        <section ref={card} class="run" data-tone={toneOf(own)} aria-label="Your run" aria-live="polite" tabIndex={-1}>
          {isUnderWay ? <OwnProgress own={own} entry={seen?.isOwn ? seen.entry : undefined} /> : <Result own={own} />}
        </section>
      )}
    </>
  );
}
