/** Keeps private windows from everything above the backend, by standing in for the backend. */
import type { Accessibility } from '../../platform/accessibility.js';
import type { Host } from '../../platform/host.js';
import type {
  Backend,
  Background,
  Desktops,
  Keyboard,
  Pointer,
  Screen,
  WindowId,
  Windows,
} from '../../platform/types.js';
import type { Point } from '../../util/geometry.js';
import type { LivePolicy } from '../live-policy.js';
import { refuseClose, refuseKill } from './endings.js';
import { privateError } from './errors.js';
import { MaskedScreen } from './mask.js';
import { PrivateWindows } from './private-windows.js';
import { Refusals } from './refusals.js';
import { WindowRules } from './rules.js';
import { mayHoldPrivateText, withoutPrivateNodes } from './tree.js';
import { UNCHANGED, wrap } from './wrap.js';

type Check = () => Promise<void>;

interface Guard {
  privateWindows: PrivateWindows;
  refuse: Refusals;
  host: Pick<Host, 'process'>;
}

function guardScreen(screen: Screen, { privateWindows, refuse }: Guard, windows: Windows | undefined): Screen {
  const masked = new MaskedScreen(screen, privateWindows, refuse, windows);
  return wrap(screen, {
    monitors: UNCHANGED,
    wouldAsk: UNCHANGED,
    freeMemory: UNCHANGED,
    grab: (rect, use) => masked.grab(rect, use),
    revision: () => masked.revision(),
    drawnSince: (revision) => masked.drawnSince(revision),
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
        write: (...piece) => check().then(() => typist.write(...piece)),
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
function guardWindows(windows: Windows, { privateWindows, refuse, host }: Guard, masked: () => Screen): Windows {
  const check = (id: WindowId): Promise<void> => refuse.window(id);
  return wrap(windows, {
    listsAll: UNCHANGED,
    focused: UNCHANGED,
    keysAreGrabbed: UNCHANGED,
    surfaces: UNCHANGED,
    surfaceAt: UNCHANGED,
    lacksSelectAll: UNCHANGED,
    catchUp: UNCHANGED,
    outlines: undefined,
    async list() {
      const all = await windows.list();
      const judged = await privateWindows.judge(all);
      return all.filter((_window, index) => !judged[index]?.reason);
    },
    async get(id) {
      const window = await windows.get(id);
      const reason = window && (await privateWindows.reasonFor(window));
      if (reason) throw privateError(`Window ${id} is private`, reason);
      return window;
    },
    async children(id) {
      await check(id);
      return (await windows.children(id)).filter(({ title }) => !privateWindows.rules.isPrivateTitle(title));
    },
    async focus(id, signal, isGivenBack) {
      // What the person was typing into a private window must not go on into another.
      if (!isGivenBack) await check(id);
      await windows.focus(id, signal, isGivenBack);
    },
    async close(id) {
      await check(id);
      await refuseClose(id, privateWindows, host);
      await windows.close(id);
    },
    change: (id, change) => check(id).then(() => windows.change(id, change)),
    move: (id, rect) => check(id).then(() => windows.move(id, rect)),
    async capture(id, area, use, signal, screen) {
      await check(id);
      const result = await windows.capture(id, area, use, signal, screen === null ? null : masked());
      await check(id);
      return result;
    },
  });
}

function guardBackground(background: Background, { refuse }: Guard): Background {
  return wrap(background, {
    clicksTakeFocus: UNCHANGED,
    keysDisturbProgram: UNCHANGED,
    accepts: UNCHANGED,
    async open(id, signal) {
      const check = (): Promise<void> => refuse.window(id);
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

function guardAccessibility(accessibility: Accessibility, { privateWindows, refuse }: Guard): Accessibility {
  return wrap(accessibility, {
    // This takes only the ids that a checked read has given.
    nodeAt: UNCHANGED,
    prunesTrees: UNCHANGED,
    hitsPopups: UNCHANGED,
    isBlocked: UNCHANGED,
    inspectText: UNCHANGED,
    readText:
      accessibility.readText &&
      (async (window, id, limits, signal) => {
        await refuse.window(window.id);
        const text = await accessibility.readText?.(window, id, limits, signal);
        await refuse.window(window.id);
        return text && (await mayHoldPrivateText(text, window, privateWindows)) ? undefined : text;
      }),
    async perform(window, id, action, signal) {
      await refuse.window(window.id);
      return (await accessibility.perform?.(window, id, action, signal)) ?? false;
    },
    async read(window, limits, signal) {
      await refuse.window(window.id);
      const tree = await accessibility.read(window, limits, signal);
      await refuse.window(window.id);
      const nodes = await withoutPrivateNodes(tree.nodes, window, privateWindows);
      const isAllPublic = tree.nodes.every((node, index) => node === nodes[index]);
      return isAllPublic ? tree : { nodes, truncated: tree.truncated };
    },
  });
}

function guardDesktops(desktops: Desktops, { refuse }: Guard): Desktops {
  const check = async (): Promise<void> => refuse.wholeDesktop('The virtual desktops are not among the listed windows');
  return wrap(desktops, {
    list: UNCHANGED,
    switchTo: (number, signal) => check().then(() => desktops.switchTo(number, signal)),
    create: (signal) => check().then(() => desktops.create(signal)),
  });
}

/** The same object for as long as they are the same, so that what was decided by them can be kept. */
function followRules(policy: Pick<LivePolicy, 'current'>, isForPerson: () => boolean): () => WindowRules {
  let rules: WindowRules | undefined;
  return () => {
    const { current } = policy;
    if (rules?.policy !== current || rules.isForPerson !== isForPerson())
      rules = new WindowRules(current, isForPerson());
    return rules;
  };
}

/** While `isForPerson` is true, only the owner's `private_windows` are hidden. */
export function hidePrivateWindows(
  backend: Backend,
  policy: Pick<LivePolicy, 'current'>,
  host: Pick<Host, 'process'>,
  isForPerson = (): boolean => false,
): Backend {
  const { pointer, background, accessibility, clipboard, desktops, physicalInput } = backend;
  const privateWindows = new PrivateWindows(followRules(policy, isForPerson), backend.windows, host);
  const refuse = new Refusals(privateWindows);
  const guard = { privateWindows, refuse, host };
  const windows = backend.windows && guardWindows(backend.windows, guard, () => screen);
  const screen: Screen = guardScreen(backend.screen, guard, windows);
  const checkFocus = (): Promise<void> => refuse.focused();
  return wrap(backend, {
    name: UNCHANGED,
    capabilities: UNCHANGED,
    askForPermissions: UNCHANGED,
    recover: UNCHANGED,
    recoverSettings: UNCHANGED,
    close: UNCHANGED,
    clipboard:
      clipboard && wrap(clipboard, { read: UNCHANGED, isConcealed: UNCHANGED, write: UNCHANGED, lend: UNCHANGED }),
    desktops: desktops && guardDesktops(desktops, guard),
    physicalInput: physicalInput && wrap(physicalInput, { watch: UNCHANGED, catchUp: UNCHANGED }),
    windows,
    screen,
    keyboard: guardKeyboard(backend.keyboard, checkFocus),
    pointer: guardPointer(pointer, (aim) => refuse.point(() => aim ?? pointer.position()), checkFocus),
    background: background && guardBackground(background, guard),
    accessibility: accessibility && guardAccessibility(accessibility, guard),
    checkPoint: (point) => refuse.point(() => point),
    checkKill: (pid) => refuseKill(pid, privateWindows, host),
    async checkInput(target) {
      if (target !== null) await refuse.window(target);
      await backend.checkInput?.(target);
    },
  });
}
