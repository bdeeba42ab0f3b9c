import { threadOf } from './hwnd.js';
import type { Win32 } from './native/api.js';

/** Borrows the foreground thread's right. Joined threads wait for each other, so this is for a helper process. */
export function forceForeground(api: Win32, hwnd: number): void {
  const threads = [api.GetCurrentThreadId(), threadOf(api, api.GetForegroundWindow())] as const;
  const joined = api.AttachThreadInput(...threads, 1);
  api.SetForegroundWindow(hwnd);
  if (joined) api.AttachThreadInput(...threads, 0);
}
