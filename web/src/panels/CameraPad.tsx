import { useRef } from 'preact/hooks';
import { merging } from '../control/queue.js';
import { Icon } from '../ui/Icon.js';

/** Pixels of the pad to one unit of turn. */
const PIXELS = 4;
const ARROW_TURNS: Record<string, [dx: number, dy: number]> = {
  ArrowLeft: [-5, 0],
  ArrowRight: [5, 0],
  ArrowUp: [0, -5],
  ArrowDown: [0, 5],
};

const turn = merging<{ dx: number; dy: number; sensitivity: number }>(
  (earlier, later) => ({ ...later, dx: earlier.dx + later.dx, dy: earlier.dy + later.dy }),
  (send, fields) => send('gameMove', fields),
);

export function CameraPad({ sensitivity, disabled }: { sensitivity: number; disabled: boolean }) {
  const last = useRef<PointerEvent>(null);
  const onMove = (event: PointerEvent): void => {
    const from = last.current;
    if (!from || disabled) return;
    last.current = event;
    turn({ dx: (event.clientX - from.clientX) / PIXELS, dy: (event.clientY - from.clientY) / PIXELS, sensitivity });
  };
  const onKey = (event: KeyboardEvent): void => {
    const by = ARROW_TURNS[event.key];
    if (!by) return;
    event.preventDefault();
    turn({ dx: by[0], dy: by[1], sensitivity });
  };
  return (
    <button
      type="button"
      class="camera-pad"
      disabled={disabled}
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        last.current = event;
      }}
      onPointerMove={onMove}
      onLostPointerCapture={() => {
        last.current = null;
      }}
      onKeyDown={onKey}
    >
      <Icon name="region" />
      Drag here, or use the arrow keys, to look around
    </button>
  );
}
