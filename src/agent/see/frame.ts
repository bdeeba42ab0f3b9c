/** A browser's own bars are the same around every page, so replies keep only what tells something. */
import { centerOf, type Rect } from '../../util/geometry.js';
import { ancestorsOf, type Element, is, isIn, isInPopup, TYPABLE } from './element.js';

const ADDRESS = /^([a-z]+:\S+|localhost\b\S*|([\w-]+\.)+[a-z]{2,}([:/]\S*)?|\d+(\.\d+){3}\S*)$/i;
/** Of the window's width. Less, and the page is one pane of some other program. */
const LEAST_PAGE_SHARE = 0.6;

export function isInToolbar(element: Element): boolean {
  return isIn(element, 'toolbar');
}

/** A bubble, a prompt, an info bar or a menu. */
function isNews(element: Element): boolean {
  const own = [element, ...ancestorsOf(element)];
  return (
    own.some(({ role }) => role === 'alert' || role === 'dialog') || (isInPopup(element) && !TYPABLE.has(element.role))
  );
}

/** Sets `frame` on what lies above the page, in a window that has a page and an address bar. */
export function markBrowserFrame(elements: readonly Element[]): void {
  const [window] = elements;
  const least = (window?.rect?.width ?? Infinity) * LEAST_PAGE_SHARE;
  const page = elements.find(
    (each) => each.role === 'document' && !is(each, 'offscreen') && each.rect && each.rect.width >= least,
  );
  if (!page) return;
  const isAbove = (element: Element): boolean => {
    const ancestors = ancestorsOf(element);
    const isOwn = ancestors.at(-1) === window && !ancestors.some(({ role }) => role === 'document');
    return isOwn && element.rect !== null && centerOf(element.rect).y < (page.rect as Rect).y;
  };
  const bars = elements.filter((element) => !element.quiet && isAbove(element) && !isNews(element));
  const address = bars.find(
    (each) => TYPABLE.has(each.role) && isInToolbar(each) && (page.web || ADDRESS.test(each.value ?? '')),
  );
  if (!address) return;
  const tabs = bars.filter(({ role }) => role === 'tab');
  for (const element of bars) {
    const isKept = element === address || (tabs.length > 1 && tabs.includes(element)) || is(element, 'focused');
    element.frame = isKept ? 'kept' : 'folded';
  }
}
