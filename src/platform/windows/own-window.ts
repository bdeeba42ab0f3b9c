/** Windows of this process, whose messages are handled on the event loop. */

import koffi from 'koffi';
import type { Rect } from '../../util/geometry.js';
import type { Win32 } from './native/api.js';
import { CS_DBLCLKS, HWND_MESSAGE } from './native/constants.js';
import { PM_REMOVE } from './native/messages.js';
import { MSG } from './native/structs.js';
import { lastFailure } from './native/values.js';

/** Gives undefined to leave the message to Windows. */
type MessageHandler = (message: number, wParam: number, lParam: number) => number | undefined;

interface OwnWindowOptions {
  /** Without it, the window only receives messages: it is in no list and gets no broadcasts. */
  shape?: { title: string; rect: Rect; style: number; owner?: number };
  pumpEveryMs: number;
  onMessage?: MessageHandler;
}

const CLASS_NAME = 'ScreenControlWindow';
const handlers = new Map<number, MessageHandler>();
const registered = new WeakSet<Win32>();

function registerClass(api: Win32): void {
  if (registered.has(api)) return;
  registered.add(api);
  const lpfnWndProc = api.export(
    (hwnd, message, wParam, lParam) =>
      handlers.get(hwnd)?.(message, Number(wParam), Number(lParam)) ??
      api.DefWindowProcW(hwnd, message, wParam, lParam),
  );
  api.RegisterClassW({
    style: CS_DBLCLKS,
    lpfnWndProc,
    hInstance: api.GetModuleHandleW(null),
    lpszClassName: CLASS_NAME,
  });
}

export class OwnWindow {
  readonly hwnd: number;
  private readonly timer: NodeJS.Timeout;
  private readonly message = Buffer.alloc(koffi.sizeof(MSG));

  constructor(
    private readonly api: Win32,
    { shape, pumpEveryMs, onMessage }: OwnWindowOptions,
  ) {
    registerClass(api);
    const { x, y, width, height } = shape?.rect ?? { x: 0, y: 0, width: 0, height: 0 };
    const parent = shape ? (shape.owner ?? 0) : HWND_MESSAGE;
    const place = [x, y, width, height, parent, 0, api.GetModuleHandleW(null), 0] as const;
    this.hwnd = api.CreateWindowExW(0, CLASS_NAME, shape?.title ?? null, shape?.style ?? 0, ...place);
    if (!this.hwnd) {
      throw lastFailure(api, 'OPERATION_FAILED', 'Windows did not create a window', 'Close some programs, then retry.');
    }
    if (onMessage) handlers.set(this.hwnd, onMessage);
    this.timer = setInterval(() => this.pump(), pumpEveryMs).unref();
  }

  /** Handles what has arrived for any window of this thread. */
  pump(): void {
    while (this.api.PeekMessageW(this.message, 0, 0, 0, PM_REMOVE)) {
      this.api.TranslateMessage(this.message);
      this.api.DispatchMessageW(this.message);
    }
  }

  close(): void {
    clearInterval(this.timer);
    this.api.DestroyWindow(this.hwnd);
    handlers.delete(this.hwnd);
  }
}
