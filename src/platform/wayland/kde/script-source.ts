import type { Point, Rect } from '../../../util/geometry.js';

export const EXCHANGE = { path: '/ScreenControl', interface: 'local.ScreenControl', member: 'Exchange' };
/** Longer than the server ever leaves the script without a command. */
const ABANDONED_MS = 30_000;

/** A window, menu or panel. Places are in the compositor's units. */
export interface KWinWindow {
  uuid: string;
  owner: string | null;
  title: string;
  className: string;
  pid: number;
  frame: Rect;
  /** It may reach beyond the frame, by a shadow. Null where KWin 5 has put a title bar on an X11 window. */
  content: Rect | null;
  /** False for menus, tooltips, panels and the wallpaper. */
  ordinary: boolean;
  showing: boolean;
  active: boolean;
  minimized: boolean;
  maximized: boolean;
  topmost: boolean;
  desktop: number | null;
}

export type Command =
  | { verb: 'wait' | 'list' | 'pointer' }
  | { verb: 'focus' | 'close' | 'maximize' | 'minimize' | 'restore' | 'topmost' | 'untopmost'; uuid: string }
  | { verb: 'move'; uuid: string; frame: Rect };

export interface Answer {
  windows?: KWinWindow[];
  pointer?: Point;
  error?: string;
}

/**
 * What runs inside KWin. A script can make D-Bus calls but take none, so each call brings the last answer and gets the
 * next command. Where two names are tried, the first is KWin 6's and the second KWin 5's.
 */
export function scriptSource(server: string, name: string): string {
  return `
const all = () => Array.from(workspace.windowList ? workspace.windowList() : workspace.clientList());
const plain = (rect) => ({ x: rect.x, y: rect.y, width: rect.width, height: rect.height });
const desktopOf = (w) => (w.onAllDesktops ? null : w.desktop || w.desktops[0].x11DesktopNumber);

function contentOf(w) {
  if (w.clientGeometry) return plain(w.clientGeometry);
  return w.windowId && !w.noBorder ? null : plain(w.bufferGeometry);
}

function isShowing(w) {
  const current = workspace.currentDesktop;
  const onDesktop = w.onAllDesktops || (w.desktop ? w.desktop === current : Array.from(w.desktops).includes(current));
  const activities = Array.from(w.activities || []);
  return !w.minimized && !w.hidden && onDesktop && (!activities.length || activities.includes(workspace.currentActivity));
}

function fillsScreen(w) {
  const area = workspace.clientArea(KWin.MaximizeArea, w);
  return ['x', 'y', 'width', 'height'].every((side) => Math.abs(area[side] - w.frameGeometry[side]) < 1);
}

function describe(w) {
  const ordinary = w.managed && !w.specialWindow && !w.popupWindow;
  return {
    uuid: String(w.internalId),
    owner: w.transientFor ? String(w.transientFor.internalId) : null,
    title: w.caption,
    className: String(w.resourceClass),
    pid: Math.max(w.pid, 0),
    frame: plain(w.frameGeometry),
    content: contentOf(w),
    ordinary,
    showing: isShowing(w),
    active: w.active,
    minimized: w.minimized,
    maximized: ordinary && fillsScreen(w),
    topmost: w.keepAbove,
    desktop: desktopOf(w),
  };
}

const VERBS = {
  focus: (w) => { workspace[workspace.windowList ? 'activeWindow' : 'activeClient'] = w; },
  close: (w) => w.closeWindow(),
  maximize: (w) => { w.minimized = false; w.setMaximize(true, true); },
  minimize: (w) => { w.minimized = true; },
  restore: (w) => { if (w.minimized) VERBS.focus(w); else { w.fullScreen = false; w.setMaximize(false, false); } },
  topmost: (w) => { w.keepAbove = true; },
  untopmost: (w) => { w.keepAbove = false; },
  move: (w, command) => { w.frameGeometry = command.frame; },
};

function carryOut(command) {
  if (command.verb === 'wait') return {};
  if (command.verb === 'pointer') return { pointer: { x: workspace.cursorPos.x, y: workspace.cursorPos.y } };
  const windows = all().filter((w) => !w.deleted);
  if (command.verb === 'list') return { windows: windows.sort((a, b) => b.stackingOrder - a.stackingOrder).map(describe) };
  windows.filter((w) => String(w.internalId) === command.uuid).forEach((w) => VERBS[command.verb](w, command));
  return {};
}

const abandoned = new QTimer();
abandoned.interval = ${ABANDONED_MS};
abandoned.timeout.connect(() => callDBus('org.kde.KWin', '/Scripting', 'org.kde.kwin.Scripting', 'unloadScript', '${name}'));

function exchange(answer) {
  abandoned.start();
  callDBus('${server}', '${EXCHANGE.path}', '${EXCHANGE.interface}', '${EXCHANGE.member}', JSON.stringify(answer), (command) => {
    try {
      exchange(carryOut(JSON.parse(command)));
    } catch (error) {
      exchange({ error: String(error) });
    }
  });
}

exchange({});
`;
}
