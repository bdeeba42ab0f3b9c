/** One reading of a window: its accessibility tree, and OCR for what the tree lacks. */

import { mayScrollToRead } from '../../desktop/beside-person.js';
import { focusedId } from '../../desktop/find-window.js';
import { listSurfaces } from '../../desktop/surfaces.js';
import type { AccessibleTree, TreeLimits } from '../../platform/accessibility.js';
import type { WindowInfo } from '../../platform/types.js';
import { hasCode, ScreenControlError } from '../../protocol/errors.js';
import { abortable, ignore } from '../../util/async.js';
import { centerOf, contains, intersect, type Rect, union } from '../../util/geometry.js';
import { crop } from '../../vision/raster.js';
import type { AgentContext } from '../context.js';
import { asOneReading, type Element, isFromOcr, isInside } from './element.js';
import { withGaps } from './gaps.js';
import { glance } from './glance.js';
import { elementsOfOcr } from './ocr-text.js';
import { grabWindow } from './pixels.js';
import { blindMenus, blindSpots, describedRects, elementsOfTree, hidesChoice } from './tree.js';
import { unknownPopups } from './unknown-popups.js';
import type { Depth, View } from './view-types.js';

const TREE_LIMITS = { timeoutMs: 5000, maxNodes: 3000 };
const CUT_REACH = 2;
const NO_TREE: AccessibleTree = { nodes: [], truncated: false };

async function readTree(
  context: AgentContext,
  window: WindowInfo | undefined,
  part: Pick<TreeLimits, 'only' | 'withClosedMenus' | 'maySketch'> = {},
): Promise<AccessibleTree> {
  const { backend, signal } = context;
  if (!window || !backend.accessibility) return NO_TREE;
  const mayScroll = (): Promise<boolean> => mayScrollToRead(context, window);
  try {
    return await backend.accessibility.read(window, { ...TREE_LIMITS, ...part, mayScroll }, signal);
  } catch (error) {
    // Without a tree there are still the pixels. A refusal, or a window that has gone, is the caller's to hear.
    signal.throwIfAborted();
    if (hasCode(error, 'PRIVATE_WINDOW') || hasCode(error, 'WINDOW_NOT_FOUND')) throw error;
    return NO_TREE;
  }
}

/** Gives each drop-down list that does not tell its choice the text that lies on it. Returns the other texts. */
function withoutChoices(texts: Element[], elements: readonly Element[]): Element[] {
  let rest = texts;
  for (const combo of elements.filter(hidesChoice)) {
    const own = rest.filter(({ rect }) => contains(combo.rect as Rect, centerOf(rect as Rect)));
    combo.pictured = own.map(({ name }) => name).join(' ');
    rest = rest.filter((text) => !own.includes(text));
  }
  return rest;
}

async function readPixels(context: AgentContext, view: View, spots: Rect[] | undefined, popups: Rect[]): Promise<View> {
  const { window, elements } = view;
  // With its place hidden, the screen can stand for a window only while that is in front.
  if (window && !window.rect && window.id !== (await focusedId(context))) return view;
  const shot = await grabWindow(context, window);
  const part = spots ? crop(shot, union(spots)) : shot;
  if (!part) return view;
  const items = await abortable(context.ocr.read(part, context.signal), context.signal);
  const [described, menus] = [describedRects(elements), [...blindMenus(elements), ...popups]];
  const isIn = (rects: Rect[], { rect }: Element): boolean =>
    rects.some((each) => contains(each, centerOf(rect as Rect)));
  const covered = shot.own.slice(1);
  // What is left of a word at a menu's edge would pass for another word.
  const isCutOff = (text: Element): boolean =>
    !isIn(covered, text) &&
    covered.some(({ x, y, width, height }) =>
      intersect({ x: x - CUT_REACH, y, width: width + 2 * CUT_REACH, height }, text.rect as Rect),
    );
  const texts = elementsOfOcr(items, part.rect, window)
    .filter((text) => !isCutOff(text))
    .filter((text) => isIn(spots ?? shot.own, text) && (isIn(menus, text) || !isIn(described, text)))
    .map((text) => ({ ...text, words: withGaps(text.words ?? [], part) }));
  return {
    ...view,
    elements: [...elements, ...asOneReading(withoutChoices(texts, elements))],
    covered,
  };
}

const READ_FAILURES = ['OCR_UNAVAILABLE', 'CAPTURE_FAILED', 'RESOURCE_LIMIT', 'BACKEND_UNAVAILABLE'];

/** The same view with OCR added, as far as `depth` asks. */
export async function deepen(context: AgentContext, view: View, depth: Depth): Promise<View> {
  if (depth === 'tree' || view.depth === depth || view.depth === 'thorough') return view;
  const tree = { ...view, elements: view.elements.filter(({ words }) => !words) };
  const isBlind = describedRects(tree.elements).length === 0;
  const surfaces = isBlind ? undefined : await listSurfaces(context);
  const popups = tree.window ? unknownPopups(tree.window, tree.elements, surfaces) : [];
  const spots = isBlind || depth === 'thorough' ? undefined : [...blindSpots(tree.elements), ...popups];
  const reached = spots ? depth : 'thorough';
  // The tree is worth having even where no picture can be taken.
  const drawings = await glance(context, tree, surfaces).catch(ignore);
  context.signal.throwIfAborted();
  tree.elements.push(...(drawings ?? []));
  try {
    const seen = spots?.length === 0 ? tree : await readPixels(context, tree, spots, popups);
    // With its place hidden, the window may not have been read at all.
    if (seen.window && (seen !== tree || spots?.length === 0)) {
      const holdsSecret = seen.elements.some((each) => isFromOcr(each) && context.secrets.isMarkedIn(each.name));
      context.secrets.showing.noteDrawn(seen.window, holdsSecret);
    }
    return { ...seen, depth: reached };
  } catch (error) {
    if (!(error instanceof ScreenControlError) || !READ_FAILURES.includes(error.code)) throw error;
    return { ...tree, depth: reached, unread: error };
  }
}

/** With `maySketch` the view is only good for telling what shows, and not for finding what a step is to act on. */
export async function readView(
  context: AgentContext,
  window: WindowInfo | undefined,
  depth: Depth,
  hints: Pick<TreeLimits, 'maySketch'> = {},
): Promise<View> {
  const { nodes, truncated } = await readTree(context, window, hints);
  const elements = window ? asOneReading(elementsOfTree(nodes, window.id)) : [];
  return deepen(context, { window, elements, depth: 'tree', truncated }, depth);
}

/** One element's present value, states and place, which costs far less than its window's. */
export async function readElement(
  context: AgentContext,
  window: WindowInfo,
  element: Element,
): Promise<Element | undefined> {
  const { nodes } = await readTree(context, window, element.isSentence ? {} : { only: element.node });
  const now = elementsOfTree(nodes, window.id).find(({ id }) => id === element.id);
  return now && { ...element, value: now.value, states: now.states, rect: now.rect };
}

/** The items of a menu that is closed, and of its submenus. None where the program does not tell them. */
export async function readClosedMenu(context: AgentContext, window: WindowInfo, menu: Element): Promise<View> {
  const { nodes, truncated } = await readTree(context, window, { only: menu.node, withClosedMenus: true });
  const elements = elementsOfTree(nodes, window.id).filter((each) => each.role === 'menuitem' && isInside(each, menu));
  return { window, elements, depth: 'tree', truncated };
}
