/** Finds what a person can click or tell apart, though it has no name. */
import { ancestorsOf, CONTROLS, type Element, holdersOf, is } from './element.js';

/** Anything larger that takes clicks is a backdrop or a pane, and anything smaller a line or a dot. */
const ICON_SIDE = { least: 5, most: 200 };

/** The nameless elements that are worth a line. A bare box that takes clicks becomes a button, with the hint of its picture. */
export function findIcons(elements: readonly Element[]): Set<Element> {
  const tells = (each: Element): boolean => each.name !== '' || CONTROLS.has(each.role) || is(each, 'clickable');
  const holders = holdersOf(elements.filter(tells));
  const besideText = new Set(elements.filter(({ role, name }) => role === 'text' && name).map(({ parent }) => parent));
  const icons = new Set<Element>();
  for (const element of elements) {
    const { role, name, hint, rect, parent } = element;
    if ((name && role !== 'group') || !rect || Math.min(rect.width, rect.height) < ICON_SIDE.least) continue;
    const ancestors = ancestorsOf(element);
    const control = ancestors.find((each) => each.role === 'button' || each.role === 'link');
    if (control) {
      if (!control.name && hint) control.hint = hint;
    } else if (role === 'tab' || (role === 'link' && !holders.has(element))) {
      icons.add(element);
    } else if (holders.has(element)) {
      element.hint = undefined;
    } else if (is(element, 'clickable') && Math.max(rect.width, rect.height) <= ICON_SIDE.most) {
      Object.assign(element, { role: 'button', states: element.states.filter((state) => state !== 'clickable') });
    } else if (role === 'image' && ancestors.some(({ web }) => web)) {
      // A picture beside words only decorates them.
      if (is(element, 'clickable') || !besideText.has(parent)) icons.add(element);
    }
  }
  return icons;
}
