import type { WindowInfo } from '../../platform/types.js';
import type { ScreenControlError } from '../../protocol/errors.js';
import type { Rect } from '../../util/geometry.js';
import type { Element } from './element.js';

/** `tree` uses no OCR, `normal` reads the tree's blind spots, and `thorough` all that the tree does not describe. */
export type Depth = 'tree' | 'normal' | 'thorough';

export interface View {
  /** Undefined for the bare screen. */
  window: WindowInfo | undefined;
  elements: Element[];
  /** How deep the reading went, which may be deeper than was asked. */
  depth: Depth;
  truncated: boolean;
  /** The open menus that hid a part of the window from OCR. */
  covered?: Rect[];
  /** Why OCR was needed and could not be had. */
  unread?: ScreenControlError;
}
