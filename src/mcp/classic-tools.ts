/** The original's 16 tools. */
import type { CallToolResult } from '@modelcontextprotocol/server';
import { MAIN_BUTTONS, plain } from './flat-schema.js';
import { asText, type Fields, type Tool } from './tool.js';

const region = { type: 'string', description: 'x,y,w,h in desktop pixels' } as const;
const point = plain('x', 'y');
const dragStart = { x1: 'Drag start', y1: {} };
const button = MAIN_BUTTONS;
const clicks = 'Click count; for scroll, notches (positive is up)';
const keyFields = { text: {}, key: 'Such as enter, f5, a', keys: 'Such as ["ctrl","s"]' };
const expect_hwnd = 'Refuse unless this window keeps the focus';

/** A shrunk or cropped picture comes with its frame, so that the model never converts coordinates. */
function asImage({ b64, media_type, width, height, frame, shows }: Fields): CallToolResult['content'] {
  const image = { type: 'image' as const, data: String(b64), mimeType: String(media_type) };
  if (String(shows) === String([0, 0, width, height])) return [image];
  const note = 'To use points of this picture, pass this frame to mouse with x and y.';
  return [image, ...asText({ ok: true, width, height, frame, shows, note })];
}

/** Boxes and confidences would double the tokens, and `lines` repeats `text`. The original's fields all stay. */
function asOcr(reply: Fields): CallToolResult['content'] {
  const items = (reply.items as Fields[]).map(({ text, x, y }) => ({ text, x, y }));
  const scripts = (reply.unreadable as Fields[] | undefined)?.map(({ script }) => script);
  return asText({ ...reply, items, unreadable: scripts && { lines: scripts.length, scripts: [...new Set(scripts)] } });
}

/** The original's tool scrolls one notch when told no number. */
function withOneNotch(args: Fields): Fields {
  const isBare = args.action === 'scroll' && [args.clicks, args.notches, args.direction].every((each) => each == null);
  return isBare ? { ...args, clicks: 1 } : args;
}

export const RELEASE_ALL: Tool = {
  name: 'release_all',
  description: 'Emergency stop: cancel running input, lift every key and button, end game mode.',
  effect: 'safe',
  route: 'POST /api/release_all',
  // No stray argument may get a stop refused.
  request: () => ({}),
};

export const CLASSIC_TOOLS: Tool[] = [
  { name: 'get_info', description: 'Screen size, monitors and server state.', effect: 'read', route: 'GET /api/info' },
  {
    name: 'ocr_screen',
    description: 'Read the text on the screen. Each item has the desktop x,y of its centre.',
    effect: 'read',
    fields: { region, scan_focus: { type: 'boolean', description: 'No effect' } },
    route: 'POST /api/ocr',
    present: asOcr,
  },
  {
    name: 'screenshot',
    description: 'A picture of a monitor or region. If it comes with a frame, pass that to mouse with its pixels.',
    effect: 'read',
    fields: {
      monitor: '1 is primary, 0 all',
      region,
      scale: '0.1 to 2',
      quality: { type: 'integer', description: '20 to 95' },
    },
    route: 'GET /api/vision/frame',
    request: (args) => ({ ...args, format: 'base64', fit: true }),
    present: asImage,
  },
  {
    name: 'motion_diff',
    description: 'Where the screen has changed since the last call, without a picture.',
    effect: 'read',
    fields: { region },
    route: 'POST /api/vision/diff',
    request: (args) => ({ ...args, grab: 'gray' }),
  },
  {
    name: 'mouse',
    description: "Move, click, scroll, drag or hold. x,y are desktop pixels, or a picture's if its frame is given.",
    effect: 'input',
    fields: {
      action: {},
      ...point,
      frame: {},
      button,
      clicks,
      direction: {},
      ...dragStart,
      duration: 'Seconds',
      expect_hwnd,
    },
    route: 'POST /api/mouse',
    request: withOneNotch,
  },
  {
    name: 'keyboard',
    description: 'Type exact text (\\n is Enter), press or hold a key, or press a hotkey. Pass expect_hwnd.',
    effect: 'input',
    fields: {
      action: {},
      ...keyFields,
      interval: 'Seconds between characters',
      method: {},
      expect_hwnd,
    },
    route: 'POST /api/key',
  },
  {
    name: 'get_held',
    description: 'Held keys and buttons; pause and watchdog state.',
    effect: 'read',
    route: 'GET /api/held',
  },
  RELEASE_ALL,
  {
    name: 'list_windows',
    description: 'Windows, with hwnd, title, process and place.',
    effect: 'read',
    route: 'GET /api/windows',
  },
  {
    name: 'focus_window',
    description: 'Bring a window to the front.',
    effect: 'safe',
    fields: { hwnd: {} },
    route: 'POST /api/window',
    action: 'focus',
  },
  {
    name: 'window_children',
    description: "A window's child controls.",
    effect: 'read',
    fields: { hwnd: {} },
    route: 'GET /api/window/children',
  },
  {
    name: 'window_input_mode',
    description: 'How window_post would reach a window: postmessage (in the background), uia (by focusing), focused.',
    effect: 'read',
    fields: { hwnd: {} },
    route: 'GET /api/window/input-mode',
  },
  {
    name: 'window_post',
    description: 'Send input to one window, without taking the focus where possible. x,y are in its client area.',
    effect: 'input',
    fields: {
      hwnd: {},
      action: {},
      ...keyFields,
      ...point,
      ...dragStart,
      button,
      clicks,
      mode: {},
    },
    route: 'POST /api/window/post',
    request: withOneNotch,
  },
  {
    name: 'window_capture_ocr',
    description: "Read one window's text, even if covered; with ocr=false, its picture. Pass the frame to mouse.",
    effect: 'read',
    fields: { hwnd: {}, ocr: {}, client: 'Client area only, as window_post counts x,y' },
    route: 'GET /api/window/capture',
    request: (args) => ({ ...args, ocr: args.ocr ?? true, format: 'base64', fit: true }),
    present: (reply) => (reply.b64 ? asImage(reply) : asOcr(reply)),
  },
  {
    name: 'close_window',
    description: 'Ask a window to close. closed:false means that it is still open, perhaps asking to save.',
    effect: 'input',
    fields: { hwnd: {}, expect_title: 'Part of its title', expect_process: {} },
    route: 'POST /api/window',
    action: 'close',
  },
  {
    name: 'game',
    description: 'Game mode: start locks the pointer in the focused window, move turns the camera by dx,dy.',
    effect: 'input',
    fields: {
      action: {},
      dx: {},
      dy: {},
      sensitivity: 'Multiplier, 12 by default',
    },
    route: 'POST /api/game',
  },
];
