import type { TraceEffect } from '../../../../src/protocol/operations/trace.js';
import { Store, useStore } from '../../store.js';
import { Icon } from '../../ui/Icon.js';
import { useBorrowedFocus } from '../../ui/use-borrowed-focus.js';
import { usePicture } from './use-picture.js';

const SIDES = { before: 'Before', after: 'After' } as const;
type Side = keyof typeof SIDES;

interface Pair {
  effect: TraceEffect;
  title: string;
}

const enlarged = new Store<(Pair & { side: Side }) | undefined>(undefined);

const sidesOf = (effect: TraceEffect): Side[] => (['before', 'after'] as const).filter((side) => effect[side]);

function PastPicture({ effect, side }: { effect: TraceEffect; side: Side }) {
  const { ref, url, isGone } = usePicture(effect[side] ?? '');
  const marks = (url && side === 'before' && effect.marks) || [];
  return (
    <span ref={ref} class="past-picture">
      {url ? <img src={url} alt={`The screen ${side}`} /> : <span class="hint">{isGone && 'No longer kept'}</span>}
      {marks.map(([across = 0, down = 0]) => (
        <span class="press" style={{ left: `${100 * across}%`, top: `${100 * down}%` }} />
      ))}
    </span>
  );
}

export function Pictures({ effect, title }: Pair) {
  const sides = sidesOf(effect);
  if (sides.length === 0) return null;
  return (
    <div class="pictures">
      {sides.map((side) => (
        <button
          key={effect[side]}
          type="button"
          class={side}
          aria-label={SIDES[side]}
          onClick={() => enlarged.set({ effect, title, side })}
        >
          <PastPicture effect={effect} side={side} />
          {SIDES[side]}
        </button>
      ))}
    </div>
  );
}

function Enlargement({ effect, title, side }: Pair & { side: Side }) {
  const closer = useBorrowedFocus();
  const close = (): void => enlarged.set(undefined);
  return (
    <div
      class="enlarged card"
      role="dialog"
      aria-label="Earlier picture"
      tabIndex={-1}
      onKeyDown={({ key }) => key === 'Escape' && close()}
    >
      <div class="row">
        <span class="badge" data-tone="warning">
          Not live
        </span>
        <span class="grow">{title}</span>
        {sidesOf(effect).map((each) => (
          <button
            key={each}
            type="button"
            class="small"
            aria-pressed={each === side}
            onClick={() => enlarged.set({ effect, title, side: each })}
          >
            {SIDES[each]}
          </button>
        ))}
        <button ref={closer} type="button" class="small quiet" aria-label="Close" onClick={close}>
          <Icon name="close" />
        </button>
      </div>
      <PastPicture key={effect[side]} effect={effect} side={side} />
    </div>
  );
}

/** It lies below the header and is not modal, so that Stop stays in reach. */
export function EnlargedPicture() {
  const shown = useStore(enlarged);
  return shown ? <Enlargement {...shown} /> : null;
}
