import { desktopPoint, holdButton, pointerPosition } from '../../desktop/pointer.js';
import { dragEnds, notchesOf, pointOf, toButton } from '../../desktop/pointer-fields.js';
import type { Job } from '../../input/job.js';
import { click, drag, move, scroll } from '../../input/mouse.js';
import type { Point } from '../../util/geometry.js';
import { toMs } from '../../util/time.js';
import { type Context, defineHandlers } from '../handler.js';

interface Placed {
  x?: number | undefined;
  y?: number | undefined;
  frame?: string | undefined;
  expect_hwnd?: number | undefined;
}

/** Finds the point, if one was given, and runs `work` on the real pointer. */
async function withPointer(
  action: string,
  { x, y, frame, expect_hwnd }: Placed,
  context: Context,
  work: (job: Job, at: Point | undefined) => Promise<void>,
): Promise<Record<string, never>> {
  const given = pointOf(x, y);
  const at = given && (await desktopPoint(context, given, frame));
  await work(await context.jobs.foreground(context, expect_hwnd, { sendsKeys: false }), at);
  context.sessionLog.add('mouse', { action, x: at?.x ?? null, y: at?.y ?? null });
  return {};
}

export const mouseHandlers = defineHandlers({
  move: {
    lane: 'input',
    run: (input, context) =>
      withPointer('move', input, context, (job, at) => move(job, at as Point, toMs(input.duration))),
  },
  click: {
    lane: 'input',
    run: (input, context) =>
      withPointer('click', input, context, (job, at) =>
        click(job, { at, button: toButton(input.button), clicks: input.clicks, holdMs: toMs(input.hold) }),
      ),
  },
  scroll: {
    lane: 'input',
    run: (input, context) => withPointer('scroll', input, context, (job, at) => scroll(job, notchesOf(input), at)),
  },
  drag: {
    lane: 'input',
    async run(input, context) {
      const { from, to } = dragEnds(input);
      const start = await desktopPoint(context, from, input.frame, 'x1, y1');
      return withPointer('drag', { ...input, ...to }, context, (job, end) =>
        drag(job, { path: [start, end as Point], button: toButton(input.button), durationMs: toMs(input.duration) }),
      );
    },
  },
  buttonDown: {
    lane: 'input',
    run: (input, context) =>
      withPointer('down', input, context, (job, at) => holdButton(job, toButton(input.button), at)),
  },
  buttonUp: {
    lane: 'release',
    async run({ button }, { supervisor, sessionLog }) {
      await supervisor.held.releaseButton(toButton(button));
      sessionLog.add('mouse', { action: 'up', x: null, y: null });
      return {};
    },
  },
  cursor: { run: (_input, context) => pointerPosition(context) },
});
