import type { Rect } from '../util/geometry.js';

export type WindowId = number;

export interface WindowInfo {
  id: WindowId;
  /** The top-level window that holds it; its own id unless it is a child. */
  root: WindowId;
  /** For a dialog, the window that it belongs to. */
  owner: WindowId | null;
  title: string;
  className: string;
  /** 0 when unknown. */
  pid: number;
  /** With its frame. Null only where the platform hides windows' places. */
  rect: Rect | null;
  client: Rect | null;
  minimized: boolean;
  maximized: boolean;
  topmost: boolean;
  /** It shows only while its program starts. Left out where the platform cannot tell. */
  isSplash?: boolean;
  /** Its program calls it a dialog, even if it has no owner. Left out where the platform cannot tell. */
  isDialog?: boolean;
  /** From 1. Null when on all desktops, or unknown. */
  desktop: number | null;
}
