/** Whether what has the focus takes text. */
import { areaOf } from '../../../util/geometry.js';
import { type Element, focusedElement, is, TYPABLE } from '../../see/element.js';
import { blindSpots } from '../../see/tree.js';
import type { Batch } from '../batch.js';
import { unusable } from '../target-errors.js';

/** A field that a click has opened may be given the focus a moment later. */
const LATE_FOCUS_MS = 1000;
/** A canvas with this share of its window may be what takes the keys, whichever control claims the focus. */
const MAIN_CANVAS_SHARE = 0.25;
/** Lists and menus are not among them, as they find an item by its first letters. */
const DEAF = ['button', 'checkbox', 'radio', 'switch', 'link', 'tab', 'slider', 'columnheader'];

export function takesNoText(element: Element): boolean {
  return DEAF.includes(element.role) || is(element, 'readonly');
}

export function takesText(element: Element): boolean {
  return (TYPABLE.has(element.role) || is(element, 'editable')) && !is(element, 'readonly');
}

function mayGoToCanvas({ window }: Batch, focused: Element, elements: readonly Element[]): boolean {
  const canvases = elements.filter((each) => each.role === 'canvas' && !is(each, 'offscreen'));
  if (focused.role === 'document' && canvases.length > 0) return true;
  const areas = [...canvases.map(({ rect }) => rect), ...blindSpots(elements)].map(areaOf);
  return areas.some((area) => area > MAIN_CANVAS_SHARE * areaOf(window?.rect));
}

/** What has the focus, if the tree tells. Throws if text would be lost on it, or would set it off. */
export async function requireReceiver(batch: Batch): Promise<Element | undefined> {
  let focused: Element | undefined;
  const isReady = await batch.until(LATE_FOCUS_MS, async () => {
    const { elements } = await batch.view('tree');
    focused = focusedElement(elements);
    return !focused || !takesNoText(focused) || mayGoToCanvas(batch, focused, elements) || undefined;
  });
  if (isReady || !focused) return focused;
  const advice = 'Name a field. To press keys as commands, use key steps, or method:"physical".';
  throw unusable(batch.context.refs, { ...focused, states: [] }, 'has the focus and takes no text', advice);
}
