import type { Point, Rect } from '../../util/geometry.js';
import type { Win32 } from './native/api.js';
import { TRANSPARENT } from './native/constants.js';
import { toEdges } from './native/values.js';

interface Painting {
  fills: { rect: Rect; color: [red: number, green: number, blue: number] }[];
  /** In black. */
  caption: Point & { text: string; height: number };
}

/** Answers WM_PAINT for a window of our own. */
export function paint(api: Win32, hwnd: number, { fills, caption }: Painting): void {
  const dc = api.GetDC(hwnd);
  for (const { rect, color } of fills) {
    const brush = api.CreateSolidBrush(Buffer.from(color).readUIntLE(0, 3));
    api.FillRect(dc, toEdges(rect), brush);
    api.DeleteObject(brush);
  }
  const font = api.CreateFontW(-caption.height, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 'Tahoma');
  const former = api.SelectObject(dc, font);
  api.SetBkMode(dc, TRANSPARENT);
  api.TextOutW(dc, caption.x, caption.y, caption.text, caption.text.length);
  api.SelectObject(dc, former);
  api.DeleteObject(font);
  api.ReleaseDC(hwnd, dc);
  api.ValidateRect(hwnd, null);
}
