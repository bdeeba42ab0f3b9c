import { intersect, type Rect } from '../../util/geometry.js';
import type { Surface } from '../types.js';
import {
  classOf,
  extendedStyleOf,
  frameRect,
  isDrawn,
  ownerOf,
  pidOf,
  rootOf,
  styleOf,
  titleOf,
  topLevelWindows,
} from './hwnd.js';
import type { Win32 } from './native/api.js';
import * as c from './native/constants.js';

/** Menus, tooltips and drop-down lists. Some of them have titles. */
const POPUP_CLASSES =
  /^(#32768|tooltips_class32|ComboLBox|Xaml_WindowedPopupClass|Microsoft\.UI\.Content\.PopupWindowSiteBridge)$/;
/** The desktop and the taskbar. Asked to close, they offer to shut Windows down. */
const SHELL_CLASSES = /^(Progman|WorkerW|Shell_TrayWnd|Shell_SecondaryTrayWnd)$/;
const CLICK_THROUGH = c.WS_EX_LAYERED | c.WS_EX_TRANSPARENT;

export const isShell = (api: Win32, hwnd: number): boolean => SHELL_CLASSES.test(classOf(api, hwnd));

export function isPopup(api: Win32, hwnd: number): boolean {
  if (POPUP_CLASSES.test(classOf(api, hwnd))) return true;
  return (styleOf(api, hwnd) & c.WS_CAPTION) !== c.WS_CAPTION && !titleOf(api, hwnd) && !isShell(api, hwnd);
}

/** Graphics drivers and chat programs keep a transparent window over the whole screen. It hides nothing. */
function isOverlay(api: Win32, hwnd: number, { width, height }: Rect): boolean {
  if ((extendedStyleOf(api, hwnd) & CLICK_THROUGH) !== CLICK_THROUGH) return false;
  return width > api.GetSystemMetrics(c.SM_CXSCREEN) / 2 && height > api.GetSystemMetrics(c.SM_CYSCREEN) / 2;
}

/** The topmost first. */
export function surfacesOf(api: Win32): Surface[] {
  const hwnds = topLevelWindows(api);
  // The Start menu and its like lie above all others, and are left out of that list.
  const front = api.GetForegroundWindow();
  if (front && !hwnds.includes(front)) hwnds.unshift(front);
  return hwnds.flatMap((id) => {
    if (!isDrawn(api, id)) return [];
    const rect = frameRect(api, id);
    if (rect.width <= 0 || rect.height <= 0 || isOverlay(api, id, rect)) return [];
    return { id, rect, pid: pidOf(api, id), owner: ownerOf(api, id), popup: isPopup(api, id) };
  });
}

/** Whether no other window lies over this part of `hwnd`. */
export function isUncovered(api: Win32, hwnd: number, part: Rect): boolean {
  const surfaces = surfacesOf(api);
  const root = rootOf(api, hwnd);
  const depth = surfaces.findIndex(({ id }) => id === root);
  return depth >= 0 && isDrawn(api, hwnd) && !surfaces.slice(0, depth).some(({ rect }) => intersect(rect, part));
}
