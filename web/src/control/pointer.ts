/** Passes on the pointer as it moves, presses and scrolls over the picture. */
import { pointAt, type Rect, type Spot, spotOf } from '../geometry.js';
import { shownArea } from '../view/source.js';
import { modifiersOf } from './modifiers.js';
import { merging, perform, releases, type Send } from './queue.js';
import { aimPointer, type Guard } from './watched-window.js';
import { Wheel } from './wheel.js';

/** In the order of `MouseEvent.button`. */
export const BUTTONS = ['left', 'middle', 'right', 'back', 'forward'] as const;

export interface PointerHandlers {
  press(event: PointerEvent): void;
  move(event: PointerEvent): void;
  release(event: PointerEvent): void;
}

export async function holdKeys(send: Send, keys: string[], guard: Guard): Promise<void> {
  for (const key of keys) await send('keyDown', { key, ...guard });
}

export async function releaseKeys(send: Send, keys: string[]): Promise<void> {
  for (const key of keys) await send('keyUp', { key });
}

/** `area` stays as it was at the press, or a window that is dragged by its title would run from the pointer. */
let pressed: { button: (typeof BUTTONS)[number]; modifiers: string[]; area?: Rect } | undefined;
releases.subscribe(() => {
  pressed = undefined;
});

const moveTo = merging<{ spot: Spot; press: typeof pressed }>(
  (_earlier, later) => later,
  async (send, { spot, press }) => {
    const area = press?.area ?? shownArea();
    if (area) await send('move', pointAt(spot, area));
  },
  'motion',
);

export const livePointer: PointerHandlers = {
  press(event) {
    const spot = spotOf(event);
    const press: typeof pressed = { button: BUTTONS[event.button] ?? 'left', modifiers: modifiersOf(event) };
    pressed = press;
    perform(async (send) => {
      const { area, guard } = await aimPointer(send, spot);
      press.area = area;
      await holdKeys(send, press.modifiers, guard);
      await send('buttonDown', { button: press.button, ...pointAt(spot, area), ...guard });
    });
  },
  move(event) {
    moveTo({ spot: spotOf(event), press: pressed });
  },
  release() {
    const press = pressed;
    if (!press) return;
    pressed = undefined;
    perform(async (send) => {
      await send('buttonUp', { button: press.button });
      await releaseKeys(send, press.modifiers);
    });
  },
};

const scrollBy = merging<{ spot: Spot; right: number; down: number; modifiers: string[] }>(
  (earlier, later) => ({ ...later, right: earlier.right + later.right, down: earlier.down + later.down }),
  async (send, { spot, right, down, modifiers }) => {
    const { area, guard } = await aimPointer(send, spot);
    const at = { ...pointAt(spot, area), ...guard };
    await holdKeys(send, modifiers, guard);
    if (down) await send('scroll', { ...at, notches: -down });
    if (right) await send('scroll', { ...at, notches: Math.abs(right), direction: right > 0 ? 'right' : 'left' });
    await releaseKeys(send, modifiers);
  },
);

const wheel = new Wheel();

export function turnWheel(event: WheelEvent): void {
  event.preventDefault();
  const { right, down } = wheel.turn(event);
  if (right || down) scrollBy({ spot: spotOf(event), right, down, modifiers: modifiersOf(event) });
}
