/** Questions about windows that still have an answer on a desktop which hides some or all of them. */
import type { Services } from '../api/services.js';
import { caseless, requireWindow, titleHas } from '../desktop/find-window.js';
import { requireDevice } from '../platform/require.js';
import type { Surface, WindowId, WindowInfo } from '../platform/types.js';
import { type ErrorCode, hasCode, invalidArgument, ScreenControlError } from '../protocol/errors.js';
import { contains, intersect, type Point, type Rect, union } from '../util/geometry.js';
import { quoted } from './text.js';

/** Less than this of an element is only its border. */
const LEAST_SHOWN_PIXELS = 6;
const MOST_PARTS = 32;

/** What seeing takes. */
export interface Desk extends Pick<Services, 'backend' | 'camera' | 'frames' | 'ocr' | 'refs'> {
  signal: AbortSignal;
}

export interface WindowName {
  hwnd?: WindowId | undefined;
  title?: string | undefined;
}

function unless(code: ErrorCode): (error: unknown) => undefined {
  return (error) => {
    if (!hasCode(error, code)) throw error;
    return undefined;
  };
}

const unlessUnavailable = unless('BACKEND_UNAVAILABLE');

export async function listWindows({ backend }: Desk): Promise<WindowInfo[]> {
  return (await backend.windows?.list().catch(unlessUnavailable)) ?? [];
}

export async function focusedId({ backend }: Desk): Promise<WindowId | null> {
  return (await backend.windows?.focused().catch(unlessUnavailable)) ?? null;
}

/** A private window counts as none. It is blacked out of the screen and refuses input, and the rest stays usable. */
export async function focusedWindow(desk: Desk): Promise<WindowInfo | undefined> {
  const id = await focusedId(desk);
  return id === null ? undefined : desk.backend.windows?.get(id).catch(unless('PRIVATE_WINDOW'));
}

/** The topmost first. Undefined where the platform cannot tell. */
export async function listSurfaces({ backend }: Desk): Promise<Surface[] | undefined> {
  return backend.windows?.surfaces?.().catch(unlessUnavailable);
}

export async function desktopRect({ backend }: Desk): Promise<Rect> {
  return union((await backend.screen.monitors()).map(({ rect }) => rect));
}

export function surfaceAt(surfaces: readonly Surface[] | undefined, point: Point): Surface | undefined {
  return surfaces?.find(({ rect }) => contains(rect, point));
}

export function isPopupOf(window: WindowInfo, { popup, owner, pid }: Surface): boolean {
  return popup && (owner === window.id || (pid !== 0 && pid === window.pid));
}

export function belongsTo(window: WindowInfo, surface: Surface): boolean {
  return surface.id === window.id || isPopupOf(window, surface);
}

/** Whether the screen shows all of the window, apart from what its own menus hide. */
export function isInFullView(window: WindowInfo, surfaces: readonly Surface[]): boolean {
  const { rect } = window;
  const depth = surfaces.findIndex(({ id }) => id === window.id);
  if (!rect || depth < 0) return false;
  return surfaces.slice(0, depth).every((above) => isPopupOf(window, above) || !intersect(above.rect, rect));
}

/** The strips of `rect` above, below, left and right of `hole`. They overlap, so that each is as large as can be. */
function around(rect: Rect, hole: Rect): Rect[] {
  const shared = intersect(rect, hole);
  if (!shared) return [rect];
  const [right, bottom] = [shared.x + shared.width, shared.y + shared.height];
  return [
    { ...rect, height: shared.y - rect.y },
    { ...rect, y: bottom, height: rect.y + rect.height - bottom },
    { ...rect, width: shared.x - rect.x },
    { ...rect, x: right, width: rect.x + rect.width - right },
  ].filter(({ width, height }) => Math.min(width, height) >= LEAST_SHOWN_PIXELS);
}

/** A large part of `rect` in which the screen shows the window or its menus. Undefined if there is none. */
export function uncoveredPart(rect: Rect, window: WindowInfo, surfaces: readonly Surface[]): Rect | undefined {
  const largest = (rects: Rect[]): Rect[] =>
    rects.sort((a, b) => b.width * b.height - a.width * a.height).slice(0, MOST_PARTS);
  let open = [rect];
  const shown: Rect[] = [];
  for (const surface of surfaces) {
    if (belongsTo(window, surface)) shown.push(...open.flatMap((part) => intersect(part, surface.rect) ?? []));
    else open = largest(open.flatMap((part) => around(part, surface.rect)));
  }
  return largest(shown)[0];
}

export function nameWindows(windows: readonly WindowInfo[]): string {
  return windows.map(({ id, title }) => `${id} ${quoted(title, 80)}`).join(', ');
}

/** The one window that a title stands for. A whole title wins over a part of one. */
export function onlyWindow(matches: WindowInfo[], title: string): WindowInfo | undefined {
  const whole = matches.filter((window) => caseless(window.title) === caseless(title));
  const best = whole.length > 0 ? whole : matches;
  if (best.length <= 1) return best[0];
  throw new ScreenControlError('AMBIGUOUS_TARGET', `${quoted(title)} fits several windows: ${nameWindows(best)}.`, {
    remediation: 'Name one by its hwnd.',
    details: { candidates: best.map(({ id, title }) => ({ hwnd: id, title })) },
  });
}

/** The top-level window that a request names, or undefined if it names none. */
export async function namedWindow(desk: Desk, { hwnd, title }: WindowName): Promise<WindowInfo | undefined> {
  const { backend } = desk;
  if (hwnd !== undefined && title !== undefined) throw invalidArgument('hwnd, title', 'give one, not both');
  if (hwnd !== undefined) return requireWindow(backend, (await requireWindow(backend, hwnd)).root);
  if (title === undefined) return undefined;
  const windows = await requireDevice(backend, 'windows').list();
  const matches = windows.filter((window) => titleHas(window, title));
  const found = onlyWindow(matches, title);
  if (found) return found;
  throw new ScreenControlError('WINDOW_NOT_FOUND', `No window has ${quoted(title)} in its title.`, {
    remediation: windows.length > 0 ? `The windows are: ${nameWindows(windows)}.` : 'No window is open. Launch one.',
  });
}
