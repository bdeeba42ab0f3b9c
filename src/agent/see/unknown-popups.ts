import type { Surface, WindowInfo } from '../../platform/types.js';
import { isPopupOf } from '../../platform/window.js';
import { areaOf, centerOf, contains, intersect, type Rect } from '../../util/geometry.js';
import { type Element, is, isInPopup } from './element.js';

/** Anything lower is a tooltip or a link's address, which is not worth the time that OCR takes. */
const LEAST_HEIGHT = 36;
const SAME_PLACE = 0.7;

function tellsOf(element: Element, popup: Rect): boolean {
  const { rect } = element;
  if (!rect || is(element, 'offscreen')) return false;
  const fills = areaOf(intersect(rect, popup)) > SAME_PLACE * Math.max(areaOf(rect), areaOf(popup));
  return fills || (isInPopup(element) && contains(popup, centerOf(rect)));
}

/** The window's open menus and lists that its tree leaves out. */
export function unknownPopups(
  window: WindowInfo,
  elements: readonly Element[],
  surfaces: readonly Surface[] = [],
): Rect[] {
  const own = surfaces.filter((each) => isPopupOf(window, each));
  const popups = own.map(({ rect }) => rect).filter(({ height }) => height >= LEAST_HEIGHT);
  return popups.filter((popup) => !elements.some((each) => tellsOf(each, popup)));
}
