/** Checks a tree against the pixels, which costs far less than OCR: what nameless things show, and what does not show. */
import type { Surface, WindowInfo } from '../../platform/types.js';
import type { Rect } from '../../util/geometry.js';
import type { Raster, Shot } from '../../vision/raster.js';
import { crop } from '../../vision/raster.js';
import type { AgentContext } from '../context.js';
import { ancestorsOf, CONTROLS, type Element, holdersOf, is } from './element.js';
import { grabWindow, type WindowShot } from './pixels.js';
import { drawnIn, isOneColour } from './shapes.js';
import { strayMarks } from './stray-marks.js';
import { blindSpots } from './tree.js';

const PICTURED = new Set(['button', 'link', 'image']);
const WRITTEN = new Set(['text', 'heading', 'button', 'link']);
const MARGIN = 2;
const LARGEST_PICTURE = 200 * 200;
const MOST_PICTURES = 150;
/** More than these are a pattern or a photograph, not icons. */
const MOST_DRAWINGS = 24;
const SCROLL_BAR = 16;
const ROWS = new Set(['listitem', 'row', 'cell']);
/** With more of its words blank than this, a page has not been drawn yet. */
const MOST_BLANK_SHARE = 0.5;

interface Tree {
  window: WindowInfo | undefined;
  elements: readonly Element[];
  truncated: boolean;
}

type Placed = Element & { rect: Rect };

function grown({ x, y, width, height }: Rect): Rect {
  return { x: x - MARGIN, y: y - MARGIN, width: width + 2 * MARGIN, height: height + 2 * MARGIN };
}

/** A picture that is much wider than high shows several things, or none that has a name. */
function isStrip({ role, name, rect }: Element): boolean {
  return role === 'image' && !name && rect !== null && rect.width > 2.5 * rect.height;
}

function describePicture(shot: Shot<Raster>, element: Placed): void {
  const picture = crop(shot, grown(element.rect));
  const drawn = picture && drawnIn(picture, MARGIN);
  if (!drawn) return;
  const { colour, shape } = drawn;
  // Most icons are black, grey or white, so that says nothing of one.
  const isTelling = shape !== undefined || !/black|grey|white/.test(colour);
  element.pictured = isTelling ? `${colour} ${shape ?? 'icon'}` : undefined;
}

/** A page's tree has what is transparent, or of the colour of its background. */
function markBlank(shot: Shot<Raster>, elements: readonly Placed[]): void {
  const blank = elements.filter(({ rect }) => {
    const picture = crop(shot, grown(rect));
    return picture !== undefined && isOneColour(picture);
  });
  if (blank.length < elements.length * MOST_BLANK_SHARE) for (const element of blank) element.isBlank = true;
}

/** They have no lasting identity, so each goes by its place in the window. */
function drawingsIn(shot: WindowShot, page: Placed, elements: readonly Element[]): Placed[] {
  const area = { ...page.rect, width: page.rect.width - SCROLL_BAR };
  const holders = holdersOf(elements.filter(({ quiet }) => !quiet));
  const isKnown = (each: Element): boolean => {
    if (each.role === 'text') return each.name !== '';
    if (CONTROLS.has(each.role) && !ROWS.has(each.role)) return true;
    return !each.quiet && !holders.has(each) && !isStrip(each);
  };
  const known = elements.flatMap((each) => (each.rect && !is(each, 'offscreen') && isKnown(each) ? [each.rect] : []));
  const places = strayMarks(shot, area, [...known, ...shot.own.slice(1), ...blindSpots(elements)]);
  if (places.length > MOST_DRAWINGS) return [];
  return places.map((rect) => ({
    id: `${page.id}/drawing/${rect.x - page.rect.x},${rect.y - page.rect.y}`,
    hwnd: page.hwnd,
    parent: undefined,
    role: 'image',
    name: '',
    value: undefined,
    states: [],
    rect,
    words: [],
    quiet: false,
  }));
}

/** Sets `pictured` and `isBlank` on the tree's elements. Returns the drawings in its page that the tree lacks. */
export async function glance(
  context: AgentContext,
  { window, elements, truncated }: Tree,
  surfaces?: Surface[],
): Promise<Element[]> {
  const placed = elements.filter((each): each is Placed => !is(each, 'offscreen') && each.rect !== null);
  const shown = placed.filter(({ quiet }) => !quiet);
  const pictures = shown.filter(
    ({ role, name, rect, frame }) =>
      !name && !frame && PICTURED.has(role) && rect.width * rect.height <= LARGEST_PICTURE,
  );
  const page = placed.find(({ web }) => web);
  if (!window?.rect || (!page && pictures.length === 0)) return [];
  const shot = await grabWindow(context, window, 3, surfaces);
  const drawings = page && !truncated ? drawingsIn(shot, page, elements) : [];
  for (const element of [...pictures.filter((each) => !isStrip(each)).slice(0, MOST_PICTURES), ...drawings])
    describePicture(shot, element);
  markBlank(
    shot,
    shown.filter((each) => each.name && WRITTEN.has(each.role) && ancestorsOf(each).some(({ web }) => web)),
  );
  context.camera.recycle(shot);
  return drawings;
}
