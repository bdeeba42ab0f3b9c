import { focusedWindow, namedWindow, privateWindowHasFocus, windowsAndFocus } from '../desktop/find-window.js';
import { belongsTo, desktopRect, listSurfaces, surfaceAt, uncoveredPart } from '../desktop/surfaces.js';
import type { WindowInfo } from '../platform/types.js';
import { invalidArgument } from '../protocol/errors.js';
import type { InputOf, ReplyOf } from '../protocol/index.js';
import type { SeenElement } from '../protocol/operations/agent.js';
import { centerOf, intersect, type Rect } from '../util/geometry.js';
import { quoted } from '../util/quoted.js';
import type { AgentContext } from './context.js';
import { findText } from './read/find-text.js';
import { ancestorsOf, type Element, is, isFoldedAway, isFromOcr, isInPopup } from './see/element.js';
import { holdsText } from './see/labels.js';
import { takePicture } from './see/picture.js';
import { seenWindow } from './see/refs.js';
import { deepen, readView, type View } from './see/view.js';
import { elementLine, elementLines, PRIVATE_IN_FRONT, pictureLine, windowLine } from './text.js';

type Request = InputOf<'look'>;

/** In a look at the whole screen, the windows beyond these are read by OCR alone. */
const MOST_TREES = 5;
const MOST_OTHER_WINDOWS = 30;

async function viewWindow(context: AgentContext, window: WindowInfo, { find }: Request): Promise<View> {
  const view = await readView(context, window, 'normal');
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

/** Over the limit, an open menu and the focus stay first and toolbars go first. The order is kept. */
export function mostUseful(elements: Element[], most: number): Element[] {
  const rank = (element: Element): number => {
    if (is(element, 'focused') || isInPopup(element)) return 0;
    return ancestorsOf(element).some(({ role }) => role === 'toolbar') && element.value === undefined ? 2 : 1;
  };
  const kept = new Set(elements.toSorted((a, b) => rank(a) - rank(b)).slice(0, most));
  return elements.filter((element) => kept.has(element));
}

export function isListed(element: Element): boolean {
  return !element.quiet && !is(element, 'offscreen');
}

function select(elements: Element[], { find }: Request, region: Rect | undefined): Element[] {
  const within = elements.filter(({ rect }) => !region || (rect && intersect(rect, region)));
  if (find === undefined) return within.filter(isListed);
  return within.filter((element) => (!element.quiet || element.role === 'cell') && holdsText(element, find));
}

function viaOf(elements: Element[]): ReplyOf<'look'>['via'] {
  const byTree = elements.some((element) => !element.quiet && !isFromOcr(element));
  if (!elements.some(isFromOcr)) return byTree ? 'accessibility' : 'none';
  return byTree ? 'accessibility+ocr' : 'ocr';
}

function notesOn(views: View[], { find }: Request, found: number, listed: number): string[] {
  const elements = views.flatMap((view) => view.elements);
  const away = elements.filter((each) => !each.quiet && is(each, 'offscreen') && !isFoldedAway(each)).length;
  const unread = views.find((view) => view.unread)?.unread;
  return [
    found > listed && `${found - listed} more not listed: use find, region or max_elements`,
    find === undefined && away > 0 && `${away} more out of view, which labels and find reach`,
    views.some(({ truncated }) => truncated) && 'the tree was read only in part',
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
  const window = named ?? (request.screen || region ? undefined : await focusedWindow(context));
  const { windows, focused } = await windowsAndFocus(context);

  let views: View[];
  if (request.max_elements === 0) views = [{ window, elements: [], depth: 'tree', truncated: false }];
  else if (window) views = [await viewWindow(context, window, request)];
  else views = await viewScreen(context, windows, region ?? (await desktopRect(context)));

  const all = views.flatMap((view) => view.elements);
  const found = select(all, request, region);
  const listed = new Set(mostUseful(found, request.max_elements ?? 150));
  const elements: SeenElement[] = [];
  const lines: string[] = sandbox ? ["sandbox:true (a private desktop, not the person's)"] : [];
  for (const view of views) {
    const heading = view.window ? windowLine(seenWindow(view.window, focused)) : 'screen';
    lines.push(`${heading} via=${viaOf(view.elements)}`);
    const seen = view.elements.filter((each) => listed.has(each)).map((each) => context.refs.show(each));
    elements.push(...seen.map((each) => (window || !view.window ? each : { ...each, hwnd: view.window.id })));
    lines.push(...elementLines(seen, (each) => elementLine(each, request.boxes)));
  }
  const others = windows.filter(({ id }) => !views.some((view) => view.window?.id === id));
  const searched = await findText(context, window && !region ? views[0] : undefined, request, found);
  lines.push(
    ...searched.lines,
    ...notesOn(views, request, found.length, listed.size),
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
