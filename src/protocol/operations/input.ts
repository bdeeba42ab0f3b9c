import { z } from 'zod';
import * as field from '../fields.js';
import { LIMITS } from '../limits.js';
import { nothing, type Operation, operation } from '../operation.js';

const guard = { expect_hwnd: field.hwnd.optional().describe('Refuse unless this window has the focus throughout') };
const place = { x: field.coordinate.optional(), y: field.coordinate.optional(), frame: field.frameId.optional() };
const button = field.button.default('left');
const hold = field.seconds.optional().describe('Seconds between press and release');
const released = z.object({ released: z.array(z.string()) });

export const clickFields = { button, clicks: field.integer(1, 100).default(1), hold };

export const scrollFields = {
  clicks: field
    .integer(-LIMITS.notches * 120, LIMITS.notches * 120)
    .optional()
    .describe('Notches, positive is up. From 100 on, wheel units of 120 a notch'),
  notches: field.integer(-LIMITS.notches, LIMITS.notches).optional(),
  direction: field.direction.optional(),
};

export const dragFields = {
  x1: field.coordinate.optional(),
  y1: field.coordinate.optional(),
  x: field.coordinate.optional(),
  y: field.coordinate.optional(),
  x2: field.coordinate.optional(),
  y2: field.coordinate.optional(),
  duration: field.seconds.optional().describe('Seconds that the motion takes'),
  button,
};

export const typeFields = {
  text: field.text.default(''),
  interval: field.number(0, 10).optional().describe('Seconds between characters'),
  method: field.typingMethod.default('auto'),
};

export const TypeReply = z.object({
  chars: z.int(),
  released: z.array(z.string()).optional().describe('Held keys that were let go, as they would have typed too'),
  note: z.string().optional(),
});

function mouse<S extends z.ZodRawShape>(action: string, summary: string, shape: S) {
  const input = z.object({ ...shape, ...guard });
  const isDefault = action === 'move';
  return operation({ route: 'POST /api/mouse', action, isDefault, summary, needs: 'control', input, output: nothing });
}

function key<S extends z.ZodRawShape, O extends z.ZodObject>(action: string, summary: string, shape: S, output: O) {
  const input = z.object({ ...shape, ...guard });
  const isDefault = action === 'press';
  return operation({ route: 'POST /api/key', action, isDefault, summary, needs: 'control', input, output });
}

function game<I extends z.ZodObject, O extends z.ZodObject>(
  action: string,
  summary: string,
  input: I,
  output: O,
): Operation<I, O> {
  return operation({ route: 'POST /api/game', action, summary, needs: 'control', input, output });
}

const sensitivity = field.number(0.01, 1000).describe('Pixels of motion for each unit of `dx` and `dy`');
const turn = field.number(-10_000, 10_000).default(0);

export const inputOperations = {
  move: mouse('move', 'Move the pointer', {
    ...place,
    x: field.coordinate,
    y: field.coordinate,
    duration: field.seconds.optional().describe('Seconds that the motion takes'),
  }),
  click: mouse('click', 'Click, in place if no point is given', { ...place, ...clickFields }),
  scroll: mouse('scroll', 'Turn the wheel', { ...place, ...scrollFields }),
  drag: mouse('drag', 'Drag from x1,y1 to x,y (or x2,y2)', { ...place, ...dragFields }),
  buttonDown: mouse('down', 'Hold a button down', { ...place, button }),
  buttonUp: mouse('up', 'Let a button go', { button }),
  cursor: operation({
    route: 'GET /api/cursor',
    summary: 'Where the pointer is',
    needs: 'view',
    input: nothing,
    output: z.object({ x: z.int(), y: z.int() }),
  }),

  press: key('press', 'Press and release a key', { key: field.keyName, hold }, nothing),
  keyDown: key('down', 'Hold a key down', { key: field.keyName }, nothing),
  keyUp: key('up', 'Let a key go', { key: field.keyName }, nothing),
  hotkey: key(
    'hotkey',
    'Press keys together, and release them in reverse',
    { keys: field.keyNames.default([]), hold },
    nothing,
  ),
  type: key('type', 'Type exact text. A line feed is Enter, a tab is Tab', typeFields, TypeReply),

  readClipboard: operation({
    route: 'GET /api/clipboard',
    summary: "The clipboard's text",
    needs: 'control',
    input: nothing,
    output: z.object({ text: z.string() }),
  }),
  writeClipboard: operation({
    route: 'POST /api/clipboard',
    summary: 'Put text on the clipboard',
    needs: 'control',
    input: z.object({ text: field.text }),
    output: nothing,
  }),

  gameStart: game(
    'start',
    'Keep the pointer in the focused window and allow relative motion',
    z.object({ sensitivity: sensitivity.default(12), ...guard }),
    z.object({ center: field.pair, sensitivity: z.number(), note: z.string() }),
  ),
  gameMove: game(
    'move',
    'Turn the camera by dx and dy times the sensitivity',
    z.object({ dx: turn, dy: turn, sensitivity: sensitivity.optional(), ...guard }),
    nothing,
  ),
  gameStop: game('stop', 'End game mode and lift held input', nothing, released),
  gameHeartbeat: game('heartbeat', 'Keep held input from the watchdog', nothing, z.object({ game_mode: z.boolean() })),
};
