import { placeOn, type Rect } from '../geometry.js';
import { clicks } from '../server/activity.js';
import { useStore } from '../store.js';
import { marks } from './overlay.js';

/** The panels' boxes and the agent's clicks. */
export function Marks({ area }: { area: Rect }) {
  return (
    <div class="layer marks" aria-hidden="true">
      {useStore(marks).map(({ kind, rect }) => (
        <div class={`mark ${kind}`} style={placeOn(area, rect)} />
      ))}
      {useStore(clicks).map(({ id, who, at }) => (
        <div key={id} class="click" style={placeOn(area, at)}>
          <span>{who}</span>
        </div>
      ))}
    </div>
  );
}
