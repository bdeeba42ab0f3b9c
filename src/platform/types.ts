/**
 * What a platform gives the server: one small interface per device.
 *
 * Backends only emit events and report facts. Queueing, held input, chords, drags, blocked keys, the focus guard and
 * checking that a request took effect are written once, above them.
 *
 * - Coordinates are physical desktop pixels.
 * - A failure is a `ScreenControlError` with a next step. No call hangs or blocks the event loop.
 * - A device that a platform lacks is left out, and `Capabilities.limits` says why.
 */
import type { Point, Rect } from '../util/geometry.js';
import type { Logger } from '../util/log.js';
import type { Accessibility } from './accessibility.js';
import type { Key } from './keys.js';
import type { WindowId, WindowInfo } from './window.js';

export type { WindowId, WindowInfo };
export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

export interface Monitor {
  rect: Rect;
  primary: boolean;
  /** 1.5 at 150%. For information only: no coordinate is ever multiplied by it above the backend. */
  scale: number;
}

/** Lent for the length of one synchronous call, and read-only. Four bytes a pixel: blue, green, red, garbage. */
export interface Pixels {
  /** Where these pixels lie on the desktop; also their size. */
  rect: Rect;
  /** Starts at the top-left pixel, at a `byteOffset` that is a multiple of four. */
  data: Buffer;
  /** Bytes from one row to the next. */
  stride: number;
}

export interface Screen {
  /** At least one, the primary first. Read afresh, or kept current by events. */
  monitors(): Promise<Monitor[]>;
  /**
   * What `rect` shows now, without the cursor. It lies within the monitors' bounds; gaps between them are black.
   * `use` may run more than once, and only what `grab` resolves with may be shown to anyone.
   */
  grab<T>(rect: Rect, use: (pixels: Pixels) => T): Promise<T>;
  /** A number that is the same as last time only if nothing has been drawn since. Undefined if that is not certain. */
  revision?(): Promise<number | undefined>;
  /** A rectangle around all that was drawn from that revision to the newest. Undefined if that is not known. */
  drawnSince?(revision: number): Rect | undefined;
  /** Whether a picture would first ask the person for consent. Absent where none ever does. */
  wouldAsk?(): Promise<boolean>;
  /** Gives back the memory that it keeps for the next picture. */
  freeMemory?(): Promise<void>;
}

/** Logical buttons: `left` is the primary one, also for the left-handed. */
export type Button = 'left' | 'right' | 'middle' | 'back' | 'forward';

/** Each call resolves once the system has the event, and events arrive in the order of the calls. */
export interface Pointer {
  /** Null where the platform never tells, which turns the failsafe off. Throws if the session is inactive. */
  position(): Promise<Point | null>;
  moveTo(point: Point): Promise<void>;
  /** Relative motion, as a game reads it. */
  moveBy(dx: number, dy: number): Promise<void>;
  /**
   * `count` is 2 for the second click of a double click, for platforms that put it in the event.
   * `aim` is the point of the last `moveTo`. The event goes there even if a hand has moved the pointer since.
   */
  button(button: Button, down: boolean, count: number, aim?: Point): Promise<void>;
  /** Whole notches. Positive is right, and up. `aim` is as for `button`. */
  scroll(dx: number, dy: number, aim?: Point): Promise<void>;
  /** Keeps the pointer inside `rect`, or frees it. Records a leftover while it lasts. */
  confine?(rect: Rect | null): Promise<void>;
}

export interface KeyPosition {
  /** The platform's own number for the key. It alone must be enough to release it, from another process too. */
  code: number;
  /** What must be down for a character to come out, such as `ShiftLeft` for `A`. */
  modifiers: Key[];
}

/** Types exact text, whatever the layout, group or Caps Lock. No modifier of ours is down meanwhile. */
export interface Typist {
  /**
   * The next few characters of the text given to `startTyping`, never control characters. Leaves no key down. If it has
   * had to wait, or sees the focus move, before the first of them, it calls `checkAgain`, which may throw.
   */
  write(characters: string, signal: AbortSignal, checkAgain?: () => Promise<void>): Promise<void>;
  /** Puts back what typing changed, now or lazily. Always called, also after a failure. */
  finish(): Promise<void>;
}

export interface Keyboard {
  /**
   * Undefined if no key can stand for it. Latin letters and digits are found under every layout, so that Ctrl+C
   * works under a Russian one. With `strict`, only a key that really types the character will do.
   */
  locate(key: Key, options?: { strict?: boolean }): Promise<KeyPosition | undefined>;
  send(code: number, down: boolean): Promise<void>;
  /**
   * `text` is all that will be typed, for backends that prepare keys ahead. Its line feeds and tabs are sent
   * through `send`, between calls to `write`. `target` is the window that will get it, if known.
   */
  startTyping(text: string, target: WindowId | null, signal: AbortSignal): Promise<Typist>;
  /** False if keys would lose some of `text`: `method:"auto"` then pastes, and `startTyping` refuses. Default true. */
  canType?(text: string, target: WindowId | null): Promise<boolean>;
  /** Whether Caps Lock is on, for typing with real key codes only. */
  capsLock(): Promise<boolean>;
  /** The gap between characters below which programs here lose text. */
  readonly paceMs: number;
  /** With `method:"auto"`, text of at least this many characters is pasted. Infinity where keys are always better. */
  readonly pasteFrom: number;
}

/** Anything that is drawn on the screen now: a window, a menu, a tooltip, a panel. */
export interface Surface {
  id: WindowId;
  rect: Rect;
  pid: number;
  owner: WindowId | null;
  /** A menu, tooltip or drop-down list, which `Windows.list` leaves out. */
  popup: boolean;
  /** A popup that takes no click or key. Left out where the platform cannot tell. */
  isTooltip?: boolean;
  /** Clicks pass through it to what lies beneath: everywhere, or perhaps in places, which `Windows.surfaceAt` tells. */
  clickThrough?: 'always' | 'maybe' | undefined;
  /** The one bar that holds the menus of whichever window has the focus. */
  isMenuBar?: boolean;
  /** Places that it has left, each with the `performance.now()` of then, where the platform reports every move. */
  left?: { rect: Rect; at: number }[];
}

/** A surface with its names, which tell whether it is private. */
export interface Outline extends Surface {
  title: string;
  className: string;
  /** What lies beneath may show through it, or take its clicks. */
  mayBeClear?: boolean;
}

export type WindowChange = 'maximize' | 'minimize' | 'restore' | 'topmost' | 'untopmost';

/** Requests resolve once made; the caller watches for the effect. A dead id is `WINDOW_NOT_FOUND`. */
export interface Windows {
  /** Titled top-level windows, minimised ones and those on other desktops too, the topmost first. */
  list(): Promise<WindowInfo[]>;
  /** False while a window may be open that `list` lacks, or names wrongly. Default true. */
  listsAll?(): Promise<boolean>;
  /** Also takes children and untitled windows. Undefined for a dead id. */
  get(id: WindowId): Promise<WindowInfo | undefined>;
  /** The top-level window that gets the keys. Called between batches of text, so it must be quick. */
  focused(): Promise<WindowId | null>;
  /** Whether some program has taken all keys for itself, whichever window has the focus. Default false. */
  keysAreGrabbed?(): Promise<boolean>;
  /** All descendants. */
  children(id: WindowId): Promise<{ id: WindowId; className: string; title: string }[]>;
  /** The topmost first. Left out where the platform cannot tell. */
  surfaces?(): Promise<Surface[]>;
  /**
   * What shows, the topmost first. It is asked at every picture and press, so it must be quick, and may give the same
   * list again if nothing has changed. Where `surfaces` is left out, it may lack menus and panels, or be undefined.
   */
  outlines?(): Promise<Outline[] | undefined>;
  /** The surface that a click there would reach, as the system itself finds it. Undefined for the bare desktop. */
  surfaceAt?(point: Point): Promise<WindowId | undefined>;
  /** True if Ctrl+A does not select all in the window's fields, as in Tk on X11. */
  lacksSelectAll?(id: WindowId): Promise<boolean>;
  /**
   * Brings it to the front, out of the taskbar and over to its desktop. Never un-maximises. `isGivenBack` says that the
   * person was using it a moment ago and may still be typing, so no modifier may be pressed for it.
   */
  focus(id: WindowId, signal: AbortSignal, isGivenBack?: boolean): Promise<void>;
  /** Asks politely, as the close button does. */
  close(id: WindowId): Promise<void>;
  change(id: WindowId, change: WindowChange): Promise<void>;
  /** `rect` includes the frame. */
  move(id: WindowId, rect: Rect): Promise<void>;
  /**
   * The window's own pixels, covered or not, or `CAPTURE_FAILED`. Never those of a window above it. A picture that has to
   * be cut from the screen may show what lies beneath, so it comes from `screen` if one is given, and null forbids it.
   */
  capture<T>(
    id: WindowId,
    area: 'frame' | 'client',
    use: (pixels: Pixels) => T,
    signal: AbortSignal,
    screen?: Screen | null,
  ): Promise<T>;
  /** Resolves once the program has handled the input sent so far, as well as can be known, or on a deadline. */
  catchUp(id: WindowId, signal: AbortSignal): Promise<void>;
}

export type BackgroundKind = 'text' | 'key' | 'chord' | 'click' | 'scroll' | 'drag';

/** Devices aimed at one window, which leave the person's focus and pointer alone. */
export interface BackgroundDevices {
  keyboard: Keyboard;
  pointer: Pointer;
  /** The text of the field that gets the keys, where it can be read, so that typing can be confirmed. */
  readText?(): Promise<string | undefined>;
  close(): Promise<void>;
}

export interface Background {
  /** True where a click, though it has a pointer of its own, makes the window manager move the person's focus. */
  readonly clicksTakeFocus?: boolean;
  /** True where a program that gets our keys in one window may lose the person's keys in another. */
  readonly keysDisturbProgram?: boolean;
  /** False when windows of this sort are known to drop such input, or it cannot reach them now. */
  accepts(id: WindowId, kind: BackgroundKind): Promise<boolean>;
  open(id: WindowId, signal: AbortSignal): Promise<BackgroundDevices>;
}

/** Text put on the clipboard for one paste. */
export interface ClipboardLoan {
  /** The keys that paste in the target, such as `['ControlLeft', 'v']`. */
  chord: Key[];
  /** True once the target has fetched the text, false if it did not in time. */
  collected(signal: AbortSignal): Promise<boolean>;
  /** Puts back what the clipboard held, text or not. */
  restore(): Promise<void>;
}

/** `primary` is the text that was last selected, which a middle click pastes on Linux. Elsewhere it is always empty. */
export type SelectionName = 'clipboard' | 'primary';

export interface Clipboard {
  /** Empty when it holds no text. */
  read(signal: AbortSignal): Promise<string>;
  /** Whether it holds text that another program has marked as secret. A loan of ours never counts. */
  isConcealed(selection: SelectionName, signal: AbortSignal): Promise<boolean>;
  write(text: string): Promise<void>;
  /**
   * Refuses a concealed clipboard. Many password managers clear only what they still own, so a secret that we put
   * back would stay for good, and a program that pastes late would get it.
   */
  lend(text: string, target: WindowId | null, signal: AbortSignal): Promise<ClipboardLoan>;
}

export interface Desktops {
  list(): Promise<{ number: number; name: string; current: boolean }[]>;
  /** Both resolve once requested; the caller watches `list` for the effect. */
  switchTo(number: number, signal: AbortSignal): Promise<void>;
  create(signal: AbortSignal): Promise<void>;
}

export type Activity =
  /** A key or a button. `control` only pairs a release with its press. */
  | { kind: 'press' | 'release'; control: string; isButton?: boolean }
  | { kind: 'wheel' | 'motion' }
  /** From a desktop that tells only that some device was used, and how long ago. */
  | { kind: 'unknown'; agoMs: number };

export interface PersonListener {
  activity(activity: Activity): void;
  /** Only Escape, Ctrl, Alt, Shift and `KeyP` need be named. */
  key(key: Key, down: boolean): void;
  /** From a desktop that hides keys, but reports a shortcut that was bound for us. */
  pauseShortcut(): void;
}

/** What the person does with keyboard and mouse, at the desk or through a remote desktop. Never our own input. */
export interface PhysicalInput {
  /** Lasts until the backend closes, across reconnections. */
  watch(listener: PersonListener): void;
  /** Reports at once what would otherwise be heard late, or only on asking. Called before input, so it is quick. */
  catchUp?(): Promise<void>;
}

export interface Capabilities {
  screen_capture: boolean;
  mouse_control: boolean;
  keyboard_control: boolean;
  window_enumeration: boolean;
  game_mode: boolean;
  background_input: boolean | 'strong';
  virtual_desktops: boolean;
  clipboard: boolean;
  accessibility: boolean;
  /** Why something is absent or partial here, and the fix, by capability. The key `platform` covers all. */
  limits: Record<string, string>;
}

/** Changes to the desktop that must be undone if the server dies. `set` has reached the disk when it returns. */
export interface Leftovers {
  /** Call it before making the change, and with undefined after undoing it. Keep values under a few kilobytes. */
  set(name: string, value: Json | undefined): void;
}

export interface BackendContext {
  /** Names the display and its bus. Used in place of `process.env`. */
  env: NodeJS.ProcessEnv;
  /** Owner-only. For what a backend must remember, such as a portal's consent. */
  dataDir: string;
  leftovers: Leftovers;
  log: Logger;
}

export type DisplayServer = 'x11' | 'wayland' | 'windows' | 'macos';

/** Made without touching the display: it connects on first use, and again after the display comes back. */
export interface Backend {
  readonly name: DisplayServer;
  readonly screen: Screen;
  readonly pointer: Pointer;
  readonly keyboard: Keyboard;
  readonly windows?: Windows | undefined;
  readonly background?: Background | undefined;
  readonly clipboard?: Clipboard | undefined;
  readonly desktops?: Desktops | undefined;
  readonly physicalInput?: PhysicalInput | undefined;
  readonly accessibility?: Accessibility | undefined;
  /** Never throws: with no display everything is false, and `limits.platform` says why. */
  capabilities(): Promise<Capabilities>;
  /** Raises the system's dialog for each permission that is missing, and does not wait for the answers. */
  askForPermissions?(): Promise<void>;
  /**
   * Called before each input request. Throws the named error if it could not arrive: a locked desktop, a missing
   * permission, an elevated `target` (null means the focused window).
   */
  checkInput?(target: WindowId | null): Promise<void>;
  /** Throws if the pointer may not be sent to this point. Asked before a move or a drag begins. */
  checkPoint?(point: Point): Promise<void>;
  /** Throws if the process may not be killed, because of a window that would go with it. */
  checkKill?(pid: number): Promise<void>;
  /** Undoes the leftovers of a dead server. The caller has already lifted its keys and buttons. */
  recover(leftovers: Record<string, Json>): Promise<void>;
  /** For leftovers from another display: undoes only changes to the user's saved settings, or throws if it cannot. */
  recoverSettings?(leftovers: Record<string, Json>): Promise<void>;
  /** Undoes this backend's own leftovers and lets go of the display. */
  close(): Promise<void>;
}
