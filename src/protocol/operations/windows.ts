import { z } from 'zod';
import * as field from '../fields.js';
import { LIMITS } from '../limits.js';
import { nothing, operation } from '../operation.js';
import { clickFields, dragFields, scrollFields, TypeReply, typeFields } from './input.js';
import { OcrReply, PictureReply, pictureFormat } from './screen.js';

export const WindowEntry = z.object({
  hwnd: z.int(),
  instance: z.string().describe('Differs between two windows that have had one hwnd. See `X-Window-Instance`'),
  title: z.string(),
  process: z.string(),
  pid: z.int(),
  focused: z.boolean(),
  rect: z.array(z.int()).nullable().describe('[left, top, right, bottom]; null where the platform hides it'),
  desktop: z.int().nullable(),
  minimized: z.boolean(),
});
export type WindowEntry = z.infer<typeof WindowEntry>;

const { hwnd } = field;
const side = field.integer(1, LIMITS.regionSide).optional();
/** Clients of the original send an empty string for "no check". */
const expectation = z.string().max(1000).optional();

function window<S extends z.ZodRawShape, O extends z.ZodObject>(action: string, summary: string, shape: S, output: O) {
  return operation({ route: 'POST /api/window', action, summary, needs: 'control', input: z.object(shape), output });
}

function post<S extends z.ZodRawShape, R extends z.ZodRawShape>(action: string, summary: string, shape: S, reply: R) {
  return operation({
    route: 'POST /api/window/post',
    action,
    summary,
    needs: 'control',
    input: z.object({
      hwnd,
      mode: field
        .choice(['auto', 'background', 'focused'])
        .default('auto')
        .describe('`auto` uses the background if the window takes such input there'),
      ...shape,
    }),
    output: z.object({ mode: z.enum(['background', 'focused']), outcome: z.enum(['confirmed', 'sent']), ...reply }),
  });
}

export const windowOperations = {
  windows: operation({
    route: 'GET /api/windows',
    summary: 'List the titled top-level windows',
    needs: 'view',
    input: nothing,
    output: z.object({ windows: z.array(WindowEntry) }),
  }),
  waitForWindow: operation({
    route: 'GET /api/window/wait',
    summary: 'Wait for a window whose title holds this text, in any case',
    needs: 'view',
    input: z.object({ title: field.name, timeout: field.clamped(0, 30).default(10).describe('Seconds') }),
    output: z.object({ window: WindowEntry }),
  }),
  captureWindow: operation({
    route: 'GET /api/window/capture',
    summary: "A PNG of one window, covered or not; with `ocr`, its text in the picture's coordinates",
    needs: 'view',
    input: z.object({
      hwnd,
      client: field.boolean.default(false).describe('Without the frame'),
      ocr: field.boolean.default(false).describe('Give the text, not the picture'),
      words: field.boolean.default(false).describe("Also give each word's box"),
      ...pictureFormat,
    }),
    output: z.object({ ...OcrReply.shape, ...PictureReply.shape }).partial(),
    media: 'image/png',
  }),
  inputMode: operation({
    route: 'GET /api/window/input-mode',
    summary: 'How input would reach a window: `postmessage` in the background, `uia` only by taking the focus',
    needs: 'view',
    input: z.object({ hwnd }),
    output: z.object({ hwnd: z.int(), mode: z.enum(['focused', 'postmessage', 'uia', 'invalid']) }),
  }),
  windowFront: operation({
    route: 'GET /api/window/front',
    summary: 'What would get input that is aimed at the stream of a window. The web page asks before it sends any',
    needs: 'session',
    input: z.object({ hwnd }),
    output: z.object({
      box: field.box.nullable(),
      top: z.int().describe('Its topmost dialog, or else the window'),
      focused: z.int().nullable().describe('The window or its dialog, if one of them has the focus'),
      above: z
        .array(z.object({ box: field.box, dialog: z.int().optional(), own: z.boolean() }))
        .describe('What lies above it, the topmost first. Its menus and dialogs are its `own`'),
    }),
  }),
  children: operation({
    route: 'GET /api/window/children',
    summary: "All of a window's descendants",
    needs: 'view',
    input: z.object({ hwnd }),
    output: z.object({ children: z.array(z.object({ hwnd: z.int(), class: z.string(), title: z.string() })) }),
  }),

  focusWindow: window('focus', 'Bring a window to the front', { hwnd }, nothing),
  maximizeWindow: window('maximize', 'Maximise a window', { hwnd }, nothing),
  minimizeWindow: window('minimize', 'Minimise a window', { hwnd }, nothing),
  restoreWindow: window('restore', 'Undo minimising or maximising', { hwnd }, nothing),
  topmostWindow: window('topmost', 'Keep a window above the others', { hwnd }, nothing),
  untopmostWindow: window('untopmost', 'Stop keeping a window above the others', { hwnd }, nothing),
  moveWindow: window(
    'move',
    'Move or resize a window, frame included',
    { hwnd, x: field.coordinate.optional(), y: field.coordinate.optional(), width: side, height: side },
    z.object({ rect: z.array(z.int()), note: z.string().optional() }),
  ),
  closeWindow: window(
    'close',
    'Ask a window to close, as its close button does',
    {
      hwnd,
      expect_title: expectation.describe('Refuse unless its title holds this'),
      expect_process: expectation.describe("Refuse unless this is the program's name"),
      expect_focus: field.boolean.optional().describe('Refuse unless it has the focus'),
    },
    z.object({ closed: z.boolean(), title: z.string(), note: z.string() }),
  ),
  killProcess: window(
    'kill',
    'End a process by force. Unsaved work is lost',
    {
      pid: field.integer(0, 2 ** 31 - 1).default(0),
      hwnd: hwnd.optional(),
      expect_process: expectation.describe("Refuse unless this is the program's name"),
    },
    z.object({ output: z.string() }),
  ),

  postType: post('type', 'Type into a window', typeFields, TypeReply.shape),
  postKey: post('key', 'Press a key in a window', { key: field.keyName }, { key: z.string(), vk: z.int().nullable() }),
  postHotkey: post(
    'hotkey',
    'Press keys together in a window',
    { keys: field.keyNames.default([]) },
    { keys: z.array(z.string()), vks: z.array(z.int().nullable()) },
  ),
  postClick: post(
    'click',
    "Click at a point of a window's client area",
    { x: field.coordinate, y: field.coordinate, ...clickFields },
    { x: z.int(), y: z.int(), button: z.string(), clicks: z.int(), at: field.pair },
  ),
  postScroll: post(
    'scroll',
    'Turn the wheel over a window, at its centre if no point is given',
    { x: field.coordinate.optional(), y: field.coordinate.optional(), ...scrollFields },
    { clicks: z.int() },
  ),
  postDrag: post(
    'drag',
    "Drag within a window's client area",
    { ...dragFields, x1: field.coordinate, y1: field.coordinate },
    { from: field.pair, to: field.pair },
  ),

  desktops: operation({
    route: 'GET /api/desktops',
    summary: 'List the virtual desktops',
    needs: 'view',
    input: nothing,
    output: z.object({ desktops: z.array(z.object({ number: z.int(), name: z.string(), current: z.boolean() })) }),
  }),
  switchDesktop: operation({
    route: 'POST /api/desktop',
    action: 'switch',
    summary: 'Go to a virtual desktop',
    needs: 'control',
    input: z.object({ number: field.integer(-1000, 1_000_000) }),
    output: z.object({ switched: z.int() }),
  }),
  createDesktop: operation({
    route: 'POST /api/desktop',
    action: 'create',
    summary: 'Add a virtual desktop',
    needs: 'control',
    input: nothing,
    output: z.object({ created: z.int() }),
  }),

  programs: operation({
    route: 'GET /api/programs',
    summary: "The programs in the system's menu that the owner's rules let a launch start",
    needs: 'control',
    input: nothing,
    output: z.object({
      programs: z.array(
        z.object({
          name: z.string().describe('For the `app` of a launch'),
          kind: z.string().optional().describe('Such as "Text Editor"'),
        }),
      ),
    }),
  }),
  launch: operation({
    route: 'POST /api/launch',
    summary: 'Start a program, or open a web address or a document. Never through a shell',
    needs: 'control',
    input: z.object({
      ...field.launchTarget,
      expect_title: expectation.describe("Wait for the program's window whose title holds this"),
      timeout: field.clamped(0, 30).default(10).describe('Seconds'),
    }),
    output: z.object({ pid: z.int().nullable(), window: WindowEntry.nullable().optional() }),
  }),
};
