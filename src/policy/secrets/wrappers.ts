/** Blanks typed secrets in all text that comes from the desktop, by standing in for the backend and for OCR. */
import type { Ocr } from '../../ocr/types.js';
import type { Accessibility, AccessibleNode } from '../../platform/accessibility.js';
import type { DocumentText } from '../../platform/document.js';
import type { Backend, Background, Clipboard, WindowInfo, Windows } from '../../platform/types.js';
import { UNCHANGED, wrap } from '../privacy/wrap.js';
import { blanked, blankNodes, blankOcr, blankPassages, MARK } from './blank.js';
import type { Showing } from './showing.js';
import { LONGEST_SECRET } from './store.js';
import type { TypedSecrets } from './typed.js';
import { isWindowOfPlace } from './typed-file.js';

export interface Blanker {
  typed: TypedSecrets;
  showing: Showing;
  /** Throws while a secret may be on the screen whose value is not known. */
  requireKnown(): Promise<void>;
}

function blankWindows(windows: Windows, { typed, requireKnown }: Blanker): Windows {
  /** The list of windows is needed to stop input too, so it is never refused. */
  const withTitles = async (all: WindowInfo[]): Promise<WindowInfo[]> => {
    if (typed.isEmpty) return all;
    await typed.loaded();
    const isUnknown = (each: WindowInfo): boolean =>
      typed.unknownPlaces.some(({ window }) => isWindowOfPlace(window, each));
    return all.map((each) => ({
      ...each,
      title: isUnknown(each) ? MARK : blanked(each.title, typed.find(each.title)),
    }));
  };
  return wrap(windows, {
    listsAll: UNCHANGED,
    focused: UNCHANGED,
    keysAreGrabbed: UNCHANGED,
    surfaces: UNCHANGED,
    surfaceAt: UNCHANGED,
    lacksSelectAll: UNCHANGED,
    catchUp: UNCHANGED,
    focus: UNCHANGED,
    close: UNCHANGED,
    change: UNCHANGED,
    move: UNCHANGED,
    capture: UNCHANGED,
    outlines: undefined,
    list: async () => withTitles(await windows.list()),
    async children(id) {
      const children = await windows.children(id);
      await requireKnown();
      return children.map((each) => ({ ...each, title: blanked(each.title, typed.find(each.title)) }));
    },
    async get(id) {
      const window = await windows.get(id);
      return window && (await withTitles([window]))[0];
    },
  });
}

const lengthOf = ({ passages }: DocumentText): number => passages.reduce((sum, { text }) => sum + text.length, 0);

function blankAccessibility(accessibility: Accessibility, blanker: Blanker, windows?: Windows): Accessibility {
  const { typed, showing, requireKnown } = blanker;
  /** A backend may find a window's tree by its title. */
  const withTrueTitle = async <T extends { id: number; title: string }>(window: T): Promise<T> =>
    window.title.includes(MARK) ? { ...window, title: (await windows?.get(window.id))?.title ?? window.title } : window;
  return wrap(accessibility, {
    nodeAt: UNCHANGED,
    prunesTrees: UNCHANGED,
    hitsPopups: UNCHANGED,
    inspectText: UNCHANGED,
    isBlocked: async (window, signal) =>
      (await accessibility.isBlocked?.(await withTrueTitle(window), signal)) ?? false,
    async read(window, limits, signal) {
      const tree = await accessibility.read(await withTrueTitle(window), limits, signal);
      if (typed.isEmpty) return tree;
      await requireKnown();
      const nodes = blankNodes(tree.nodes, typed.find);
      const holders = nodes.filter((node, index) => node !== tree.nodes[index]);
      const isRid = (node: AccessibleNode, index: number): boolean =>
        node === tree.nodes[index] && node.value !== undefined && !node.states.includes('password');
      if (!showing.isTyping) await typed.disown(nodes.filter(isRid).map(({ id }) => id));
      showing.noteReading(window, nodes, holders, !limits.only && !tree.truncated && nodes.length > 0);
      return holders.length === 0 ? tree : { nodes, truncated: tree.truncated };
    },
    readText:
      accessibility.readText &&
      (async (given, id, limits, signal) => {
        const window = await withTrueTitle(given);
        // A reading that stops at its limit may end in the middle of a secret, and marks make it shorter.
        const needed = limits.characters + (typed.isEmpty ? 0 : LONGEST_SECRET);
        for (let characters = needed; ; characters *= 2) {
          const read = await accessibility.readText?.(window, id, { ...limits, characters }, signal);
          if (!read || typed.isEmpty) return read;
          await requireKnown();
          const titles = read.titles.map((title) => blanked(title, typed.find(title)));
          const text = { ...read, titles, passages: blankPassages(read.passages, typed.find) };
          if (!read.gaps.includes('length') || lengthOf(text) >= Math.min(needed, lengthOf(read))) return text;
        }
      }),
    async perform(window, id, action, signal) {
      // A field's old text with more after it would put the mark in the secret's place.
      if (action.do === 'setText' && !typed.isEmpty && action.text.includes(MARK)) return false;
      return (await accessibility.perform?.(await withTrueTitle(window), id, action, signal)) ?? false;
    },
  });
}

function blankClipboard(clipboard: Clipboard, { typed, requireKnown }: Blanker): Clipboard {
  return wrap(clipboard, {
    isConcealed: UNCHANGED,
    write: UNCHANGED,
    lend: UNCHANGED,
    async read(signal) {
      const text = await clipboard.read(signal);
      await requireKnown();
      return blanked(text, typed.findInClipboard(text));
    },
  });
}

function blankBackground(background: Background, { typed, requireKnown }: Blanker): Background {
  return wrap(background, {
    clicksTakeFocus: UNCHANGED,
    keysDisturbProgram: UNCHANGED,
    accepts: UNCHANGED,
    async open(id, signal) {
      const devices = await background.open(id, signal);
      return wrap(devices, {
        keyboard: UNCHANGED,
        pointer: UNCHANGED,
        close: UNCHANGED,
        async readText() {
          const text = await devices.readText?.();
          await requireKnown();
          return text && blanked(text, typed.find(text));
        },
      });
    },
  });
}

export function blankBackend(backend: Backend, blanker: Blanker): Backend {
  const { windows, accessibility, clipboard, background } = backend;
  return wrap(backend, {
    name: UNCHANGED,
    capabilities: UNCHANGED,
    askForPermissions: UNCHANGED,
    recover: UNCHANGED,
    recoverSettings: UNCHANGED,
    close: UNCHANGED,
    screen: UNCHANGED,
    keyboard: UNCHANGED,
    pointer: UNCHANGED,
    desktops: UNCHANGED,
    physicalInput: UNCHANGED,
    checkPoint: UNCHANGED,
    checkKill: UNCHANGED,
    checkInput: UNCHANGED,
    windows: windows && blankWindows(windows, blanker),
    accessibility: accessibility && blankAccessibility(accessibility, blanker, windows),
    clipboard: clipboard && blankClipboard(clipboard, blanker),
    background: background && blankBackground(background, blanker),
  });
}

export function blankReader(ocr: Ocr, { typed, requireKnown }: Blanker): Ocr {
  return wrap(ocr, {
    available: UNCHANGED,
    close: UNCHANGED,
    async read(image, signal) {
      const items = await ocr.read(image, signal);
      if (typed.isEmpty) return items;
      await requireKnown();
      return blankOcr(items, typed.findInOcr);
    },
  });
}
