/** Keeps private windows from everything above the backend, by standing in for the backend. */
import type { Accessibility, AccessibleNode } from '../../platform/accessibility.js';
import type { Host } from '../../platform/host.js';
import type { Backend, Background, Keyboard, Pointer, Screen, WindowId, Windows } from '../../platform/types.js';
import type { Point } from '../../util/geometry.js';
import type { LivePolicy } from '../live-policy.js';
import { MaskedScreen } from './mask.js';
import { PrivateWindows, privateError } from './private-windows.js';
import { UNCHANGED, wrap } from './wrap.js';

type Check = () => Promise<void>;

function guardScreen(screen: Screen, privateWindows: PrivateWindows, windows: Windows | undefined): Screen {
  const masked = new MaskedScreen(screen, privateWindows, windows?.capture);
  // A window can become private with nothing drawn, so no picture may be reused on the strength of a revision.
  return wrap(screen, {
    monitors: UNCHANGED,
    grab: (rect, use) => (privateWindows.hasRules ? masked : screen).grab(rect, use),
    revision: async () => (privateWindows.hasRules ? undefined : screen.revision?.()),
  });
}

/** Checks before each key and each batch of text. A release is never refused. */
function guardKeyboard(keyboard: Keyboard, check: Check): Keyboard {
  return wrap(keyboard, {
    locate: UNCHANGED,
    canType: UNCHANGED,
    capsLock: UNCHANGED,
    paceMs: UNCHANGED,
    pasteFrom: UNCHANGED,
    async send(code, down) {
      if (down) await check();
      await keyboard.send(code, down);
    },
    async startTyping(...args) {
      await check();
      const typist = await keyboard.startTyping(...args);
      return wrap(typist, {
        write: (text, signal) => check().then(() => typist.write(text, signal)),
        finish: UNCHANGED,
      });
    },
  });
}

/** Plain motion is free, so that a drag can pass over a private window. `Backend.checkPoint` guards its ends. */
function guardPointer(pointer: Pointer, checkPress: (aim?: Point) => Promise<void>, checkTurn: Check): Pointer {
  return wrap(pointer, {
    position: UNCHANGED,
    moveTo: UNCHANGED,
    confine: UNCHANGED,
    async button(button, down, count, aim) {
      if (down) await checkPress(aim);
      await pointer.button(button, down, count, aim);
    },
    scroll: (dx, dy, aim) => checkPress(aim).then(() => pointer.scroll(dx, dy, aim)),
    moveBy: (dx, dy) => checkTurn().then(() => pointer.moveBy(dx, dy)),
  });
}

/** `focused` and `surfaces` stay true, as the focus guard needs them. They give ids and places, which a mask shows too. */
function guardWindows(windows: Windows, privateWindows: PrivateWindows): Windows {
  const check = (id: WindowId): Promise<void> => privateWindows.refuseWindow(id);
  return wrap(windows, {
    listsAll: UNCHANGED,
    focused: UNCHANGED,
    surfaces: UNCHANGED,
    surfaceAt: UNCHANGED,
    lacksSelectAll: UNCHANGED,
    catchUp: UNCHANGED,
    async list() {
      const all = await windows.list();
      const hidden = await Promise.all(all.map((window) => privateWindows.matchesWithOwners(window)));
      return all.filter((_window, index) => !hidden[index]);
    },
    async get(id) {
      const window = await windows.get(id);
      if (window && (await privateWindows.isPrivate(window))) throw privateError(`Window ${id} is private`);
      return window;
    },
    async children(id) {
      await check(id);
      return (await windows.children(id)).filter(({ title }) => !privateWindows.isPrivateTitle(title));
    },
    async focus(id, signal, isGivenBack) {
      // What the person was typing into a private window must not go on into another.
      if (!isGivenBack) await check(id);
      await windows.focus(id, signal, isGivenBack);
    },
    close: (id) => check(id).then(() => windows.close(id)),
    change: (id, change) => check(id).then(() => windows.change(id, change)),
    move: (id, rect) => check(id).then(() => windows.move(id, rect)),
    async capture(id, area, use, signal) {
      await check(id);
      const result = await windows.capture(id, area, use, signal);
      await check(id);
      return result;
    },
  });
}

function guardBackground(background: Background, privateWindows: PrivateWindows): Background {
  return wrap(background, {
    clicksTakeFocus: UNCHANGED,
    accepts: UNCHANGED,
    async open(id, signal) {
      const check = (): Promise<void> => privateWindows.refuseWindow(id);
      await check();
      const devices = await background.open(id, signal);
      const keyboard = guardKeyboard(devices.keyboard, check);
      return wrap(devices, {
        keyboard,
        pointer: guardPointer(devices.pointer, check, check),
        readText: UNCHANGED,
        close: UNCHANGED,
      });
    },
  });
}

/** On Windows and macOS a dialog is part of its owner's tree. */
function withoutPrivateDialogs(nodes: AccessibleNode[], privateWindows: PrivateWindows): AccessibleNode[] {
  const hidden = new Set<string | null>();
  for (const { id, parent, role, name } of nodes) {
    const isWindow = role === 'window' || role === 'dialog' || role === 'alert';
    if (hidden.has(parent) || (isWindow && privateWindows.isPrivateTitle(name))) hidden.add(id);
  }
  return nodes.filter(({ id }) => !hidden.has(id));
}

function guardAccessibility(accessibility: Accessibility, privateWindows: PrivateWindows): Accessibility {
  return wrap(accessibility, {
    // This takes only the ids that a checked read has given.
    nodeAt: UNCHANGED,
    isBlocked: UNCHANGED,
    async perform(window, id, action, signal) {
      await privateWindows.refuseWindow(window.id);
      return (await accessibility.perform?.(window, id, action, signal)) ?? false;
    },
    async read(window, limits, signal) {
      await privateWindows.refuseWindow(window.id);
      const tree = await accessibility.read(window, limits, signal);
      await privateWindows.refuseWindow(window.id);
      return { ...tree, nodes: withoutPrivateDialogs(tree.nodes, privateWindows) };
    },
  });
}

export function hidePrivateWindows(
  backend: Backend,
  policy: Pick<LivePolicy, 'current'>,
  host: Pick<Host, 'process'>,
): Backend {
  const { pointer, background, accessibility, clipboard, desktops, physicalInput } = backend;
  const privateWindows = new PrivateWindows(policy, backend.windows, host);
  const windows = backend.windows && guardWindows(backend.windows, privateWindows);
  const checkFocus = (): Promise<void> => privateWindows.refuseFocused();
  return wrap(backend, {
    name: UNCHANGED,
    capabilities: UNCHANGED,
    recover: UNCHANGED,
    close: UNCHANGED,
    clipboard:
      clipboard && wrap(clipboard, { read: UNCHANGED, isConcealed: UNCHANGED, write: UNCHANGED, lend: UNCHANGED }),
    desktops: desktops && wrap(desktops, { list: UNCHANGED, switchTo: UNCHANGED, create: UNCHANGED }),
    physicalInput: physicalInput && wrap(physicalInput, { watch: UNCHANGED, catchUp: UNCHANGED }),
    windows,
    screen: guardScreen(backend.screen, privateWindows, windows),
    keyboard: guardKeyboard(backend.keyboard, checkFocus),
    pointer: guardPointer(
      pointer,
      async (aim) => {
        if (privateWindows.hasRules) await privateWindows.refusePoint(aim ?? (await pointer.position()));
      },
      checkFocus,
    ),
    background: background && guardBackground(background, privateWindows),
    accessibility: accessibility && guardAccessibility(accessibility, privateWindows),
    checkPoint: (point) => privateWindows.refusePoint(point),
    async checkInput(target) {
      if (target !== null) await privateWindows.refuseWindow(target);
      await backend.checkInput?.(target);
    },
  });
}
