import { ScreenControlError } from '../../protocol/errors.js';
import { clamp, type Point, type Rect } from '../../util/geometry.js';
import type { Button, Pointer } from '../types.js';
import type { Seat } from './display.js';
import { clicksDelivered, noteClick } from './windows/manager.js';
import { u16, u32 } from './wire/bytes.js';
import type { XConnection } from './wire/connection.js';
import { type FakeEvent, fakeInput } from './wire/devices.js';
import { XFIXES } from './wire/extensions.js';

const BUTTONS: Record<Button, number> = { left: 1, middle: 2, right: 3, back: 8, forward: 9 };
const Wheel = { up: 4, down: 5, left: 6, right: 7 } as const;
const Motion = { absolute: 0, relative: 1 } as const;
const Barrier = { Create: 31, Delete: 32 } as const;
const LONGEST_MOVE = 0x7fff;

/** XTEST presses physical buttons, which the left-handed and lovers of reversed scrolling have swapped. */
async function buttonEvent(x: XConnection, logical: number, down: boolean): Promise<FakeEvent> {
  const physical = (await x.call('GetPointerMapping')).indexOf(logical) + 1;
  if (physical === 0 && down) {
    throw new ScreenControlError('INPUT_FAILED', `Button ${logical} is switched off in the pointer's button map.`, {
      remediation: 'Restore the map with `xmodmap -e "pointer = default"`.',
    });
  }
  return { type: down ? 'buttonDown' : 'buttonUp', detail: physical || logical };
}

/** Sent in one write with a press, so that no hand can move the pointer between the two. */
function motionTo(aim: Point | undefined): FakeEvent[] {
  return aim ? [{ type: 'motion', detail: Motion.absolute, x: aim.x, y: aim.y }] : [];
}

/** For a release. Nothing if the pointer is still there: to some programs any motion begins a drag. */
async function motionBackTo(x: XConnection, aim: Point | undefined): Promise<FakeEvent[]> {
  if (!aim) return [];
  const { rootX, rootY } = await x.call('QueryPointer', x.root);
  return rootX === aim.x && rootY === aim.y ? [] : motionTo(aim);
}

/** Barriers belong to the connection, so they fall by themselves if the server dies. */
async function raiseBarriers(x: XConnection, rect: Rect): Promise<number[]> {
  const fixes = await XFIXES.require(x);
  const [left, top, right, bottom] = [rect.x, rect.y, rect.x + rect.width, rect.y + rect.height];
  // The last number is the direction in which the pointer may still cross: inwards.
  const sides: [line: number[], inwards: number][] = [
    [[left, top, left, bottom], 1],
    [[left, top, right, top], 2],
    [[right, top, right, bottom], 4],
    [[left, bottom, right, bottom], 8],
  ];
  return Promise.all(
    sides.map(async ([line, inwards]) => {
      const id = x.newId();
      await fixes.send(Barrier.Create, u32(id, x.root), u16(...line), u32(inwards, 0));
      return id;
    }),
  );
}

export function createPointer(seat: Seat): Pointer {
  let fence: { x: XConnection; rect: Rect; barriers: number[] } | undefined;
  const pressed = new Map<Button, FakeEvent>();

  async function turnWheel(x: XConnection, button: number, notches: number, aim?: Point): Promise<void> {
    if (notches === 0) return;
    await clicksDelivered(x).then(seat.beforeButton);
    const notch = await Promise.all([buttonEvent(x, button, true), buttonEvent(x, button, false)]);
    await fakeInput(x, [...motionTo(aim), ...Array.from({ length: Math.abs(notches) }, () => notch).flat()]);
    noteClick(x);
  }

  return {
    async position() {
      const x = await seat.connect();
      await clicksDelivered(x);
      const { rootX, rootY } = await x.call('QueryPointer', x.root);
      return { x: rootX, y: rootY };
    },
    async moveTo(point) {
      const x = await seat.connect();
      // Barriers stop only relative motion.
      const rect = fence?.x === x ? fence.rect : { x: 0, y: 0, width: LONGEST_MOVE, height: LONGEST_MOVE };
      const at = {
        x: clamp(point.x, rect.x, rect.x + rect.width - 1),
        y: clamp(point.y, rect.y, rect.y + rect.height - 1),
      };
      await fakeInput(x, motionTo(at));
    },
    async moveBy(dx, dy) {
      const by = { x: clamp(dx, -LONGEST_MOVE, LONGEST_MOVE), y: clamp(dy, -LONGEST_MOVE, LONGEST_MOVE) };
      await fakeInput(await seat.connect(), [{ type: 'motion', detail: Motion.relative, ...by }]);
    },
    async button(button, down, _count, aim) {
      const x = await seat.connect();
      if (down) await clicksDelivered(x).then(seat.beforeButton);
      // What was pressed is released, even if the buttons have been swapped since.
      const release = down ? undefined : pressed.get(button);
      const [back, event] = await Promise.all([
        down ? motionTo(aim) : motionBackTo(x, aim),
        release ? { ...release, type: 'buttonUp' as const } : buttonEvent(x, BUTTONS[button], down),
      ]);
      if (down) pressed.set(button, event);
      else pressed.delete(button);
      await fakeInput(x, [...back, event]);
      if (down) noteClick(x);
    },
    async scroll(dx, dy, aim) {
      const x = await seat.connect();
      await turnWheel(x, dy > 0 ? Wheel.up : Wheel.down, dy, aim);
      await turnWheel(x, dx > 0 ? Wheel.right : Wheel.left, dx, aim);
    },
    async confine(rect) {
      const old = fence;
      fence = undefined;
      if (old && !old.x.ended.aborted) {
        const fixes = await XFIXES.require(old.x);
        await Promise.all(old.barriers.map((id) => fixes.send(Barrier.Delete, u32(id))));
      }
      if (!rect) return;
      const x = await seat.connect();
      fence = { x, rect, barriers: await raiseBarriers(x, rect) };
    },
  };
}
