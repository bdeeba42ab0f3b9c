import { focusedWindow, namedWindow, privateWindowHasFocus, windowsAndFocus } from '../desktop/find-window.js';
import { belongsTo, desktopRect, listSurfaces, surfaceAt, uncoveredPart } from '../desktop/surfaces.js';
import type { WindowInfo } from '../platform/types.js';
import { invalidArgument } from '../protocol/errors.js';
import type { InputOf, ReplyOf } from '../protocol/index.js';
import type { SeenElement } from '../protocol/operations/agent.js';
import { centerOf, intersect, type Rect } from '../util/geometry.js';
import { quoted } from '../util/quoted.js';
import type { AgentContext } from './context.js';
import { compactCost, compactLines, elementLines, isInView, isListed, mostUseful, partNote } from './listing.js';
import { findText } from './read/find-text.js';
import { type Element, guessOf, isFoldedAway, isFromOcr } from './see/element.js';
import { holdsText } from './see/labels.js';
import { noteSeen } from './see/last-seen.js';
import { unreadableNote } from './see/ocr-unreadable.js';
import { takePicture } from './see/picture.js';
import { seenWindow } from './see/refs.js';
import { selectedRange } from './see/sheet.js';
import { deepen, readView } from './see/view.js';
import type { View } from './see/view-types.js';
import { elementLine, PRIVATE_IN_FRONT, pictureLine, windowLine } from './text.js';

type Request = InputOf<'look'>;

/** In a look at the whole screen, the windows beyond these are read by OCR alone. */
const MOST_TREES = 5;
const USUAL_ELEMENTS = 150;
const MOST_OTHER_WINDOWS = 30;

async function viewWindow(context: AgentContext, window: WindowInfo, { find }: Request): Promise<View> {
  const view = await readView(context, window, 'normal', { maySketch: find === undefined });
  const isMissing = find !== undefined && !view.elements.some((element) => holdsText(element, find));
  return isMissing ? deepen(context, view, 'thorough') : view;
}

/** The windows in view, each without what is covered, then the text on the rest of the screen. */
async function viewScreen(context: AgentContext, windows: WindowInfo[], area: Rect): Promise<View[]> {
  const surfaces = await listSurfaces(context);
  const isOn = (window: WindowInfo, { rect }: Element): boolean => {
    const top = rect && surfaceAt(surfaces, centerOf(rect));
    return top ? belongsTo(window, top) : false;
  };
  const covers = (outer: Rect, inner: Rect): boolean => {
    const shared = intersect(outer, inner);
    return shared?.width === inner.width && shared.height === inner.height;
  };
  const shows = (window: WindowInfo, rect: Rect | null): boolean => {
    const part = rect && intersect(rect, area);
    return !!part && uncoveredPart(part, window, surfaces ?? []) !== undefined;
  };
  const shown = windows.filter((window) => shows(window, window.rect)).slice(0, MOST_TREES);
  const views: View[] = [];
  for (const window of shown) {
    const view = await readView(context, window, 'normal');
    views.push({ ...view, elements: view.elements.filter(({ rect }) => shows(window, rect)) });
  }
  if (shown.some(({ rect }) => rect && covers(rect, area))) return views;
  const rest = await readView(context, undefined, 'normal');
  return [...views, { ...rest, elements: rest.elements.filter((text) => !shown.some((each) => isOn(each, text))) }];
}

function select(elements: Element[], { find }: Request, region: Rect | undefined): Element[] {
  const within = elements.filter(({ rect }) => !region || (rect && intersect(rect, region)));
  if (find === undefined) return within.filter(region ? isInView : isListed);
  const named = (element: Element): Element => ({ ...element, name: element.name || (guessOf(element) ?? '') });
  return within.filter((element) => (!element.quiet || element.role === 'cell') && holdsText(named(element), find));
}

function viaOf(elements: Element[]): ReplyOf<'look'>['via'] {
  const byTree = elements.some((element) => !element.quiet && !isFromOcr(element));
  if (!elements.some(isFromOcr)) return byTree ? 'accessibility' : 'none';
  return byTree ? 'accessibility+ocr' : 'ocr';
}

function notesOn(views: View[], { find }: Request, region: Rect | undefined, found: number, listed: number): string[] {
  const elements = views.flatMap((view) => view.elements);
  const away = elements.filter((each) => !each.quiet && !isInView(each) && !isFoldedAway(each)).length;
  const isFolded = find === undefined && !region && elements.some(({ frame }) => frame === 'folded');
  const isSearchedWhole = find !== undefined && !region && views.length === 1;
  const selected = selectedRange(elements);
  const unread = views.find((view) => view.unread)?.unread;
  return [
    selected && `selected in view: ${selected}`,
    isFolded && "labels and find reach the browser's own buttons",
    found > listed && `${found - listed} more not listed: use find, region or max_elements`,
    find === undefined && away > 0 && `${away} more out of view, which labels and find reach`,
    ...views
      .filter(({ truncated }) => truncated && !isSearchedWhole)
      .map(partNote)
      .slice(0, 1),
    unreadableNote(elements.filter(({ rect }) => !region || (rect && intersect(rect, region)))),
    unread && `some text could not be read: ${unread.code}. ${unread.remediation ?? ''}`,
  ].filter((note) => typeof note === 'string');
}

function otherWindowsLine(windows: WindowInfo[], focused: number | null): string[] {
  const names = windows
    .slice(0, MOST_OTHER_WINDOWS)
    .map(({ id, title }) => `${id} ${quoted(title, 80)}${id === focused ? ' focused' : ''}`);
  if (windows.length > names.length) names.push(`and ${windows.length - names.length} more`);
  return names.length > 0 ? [`other windows: ${names.join(', ')}`] : [];
}

async function regionOf(context: AgentContext, { region }: Request): Promise<Rect | undefined> {
  if (!region) return undefined;
  const [x, y, width, height] = region;
  const rect = intersect({ x, y, width, height }, await desktopRect(context));
  if (rect) return rect;
  throw invalidArgument('region', 'lies on no monitor');
}

export async function look(context: AgentContext, request: Request, sandbox: boolean): Promise<ReplyOf<'look'>> {
  const named = await namedWindow(context, request);
  if (named && request.screen) throw invalidArgument('screen', 'cannot go with hwnd or title');
  const region = await regionOf(context, request);
  const [window, { windows, focused }] = await Promise.all([
    named ?? (request.screen || region ? undefined : focusedWindow(context)),
    windowsAndFocus(context),
  ]);

  let views: View[];
  if (request.max_elements === 0) views = [{ window, elements: [], depth: 'tree', truncated: false }];
  else if (window) views = [await viewWindow(context, window, request)];
  else views = await viewScreen(context, windows, region ?? (await desktopRect(context)));

  const isWhole = window && !region && request.find === undefined && request.max_elements === undefined;
  if (isWhole) for (const view of views) noteSeen(context.refs, view);

  const all = views.flatMap((view) => view.elements);
  const found = select(all, request, region);
  // Boxes and marks need a ref on each element, and what was searched for is wanted in full.
  const isCompact = !request.boxes && !request.marks && request.find === undefined;
  const costOf = isCompact && request.max_elements === undefined ? compactCost : undefined;
  const listed = new Set(mostUseful(found, request.max_elements ?? USUAL_ELEMENTS, costOf));
  const show = (element: Element): SeenElement => context.refs.show(element);
  const elements: SeenElement[] = [];
  const lines: string[] = sandbox ? ["sandbox:true (a private desktop, not the person's)"] : [];
  for (const view of views) {
    const heading = view.window ? windowLine(seenWindow(view.window, focused)) : 'screen';
    lines.push(`${heading} via=${viaOf(view.elements)}`);
    const own = view.elements.filter((each) => listed.has(each));
    const seen = own.map(show);
    elements.push(...seen.map((each) => (window || !view.window ? each : { ...each, hwnd: view.window.id })));
    lines.push(
      ...(isCompact ? compactLines(own, show) : elementLines(own, (each) => elementLine(show(each), request.boxes))),
    );
  }
  const others = windows.filter(({ id }) => !views.some((view) => view.window?.id === id));
  const searched = await findText(context, window && !region ? views[0] : undefined, request, found);
  lines.push(
    ...searched.lines,
    ...notesOn(views, request, region, found.length, listed.size),
    ...otherWindowsLine(others, focused),
  );

  if (!window && (await privateWindowHasFocus(context))) lines.push(PRIVATE_IN_FRONT);

  const marks = request.marks ? elements : undefined;
  const picture = request.image || marks ? await takePicture(context, { window, region, marks }) : undefined;
  if (picture) lines.push(pictureLine(picture));
  return {
    window: window ? seenWindow(window, focused) : null,
    via: viaOf(all),
    elements,
    truncated: found.length > listed.size || searched.isPartial || views.some(({ truncated }) => truncated),
    windows: windows.filter(({ id }) => id !== window?.id).map((other) => seenWindow(other, focused)),
    ...(sandbox ? { sandbox } : {}),
    text: lines.join('\n'),
    ...picture,
  };
}
