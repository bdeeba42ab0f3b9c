/** Takes a batch into a dialog that its own step opened, and back when its own step closes it. */

import { listWindows, windowsAndFocus } from '../../desktop/find-window.js';
import type { WindowId, WindowInfo } from '../../platform/types.js';
import { abortable, ignore, poll, sleep } from '../../util/async.js';
import { type Element, isFromOcr } from '../see/element.js';
import { ELLIPSIS } from '../see/fold.js';
import type { Batch } from './batch.js';
import { pageOf } from './overlay.js';

/** A window that its program has just shown takes this long to be listed. */
const MAPPING_MS = 100;
/** A program that takes longer to answer was busy, perhaps with building a dialog. */
const BUSY_MS = 60;
const MOST_BUSY_ROUNDS = 4;
/** The wait for a dialog that was announced, which may be another process's and so keeps nobody busy. */
const ANNOUNCED_MS = 1500;
/** A dialog may check what it was given before it closes, and takes keys meanwhile. */
const CLOSING_MS = 1000;
const FOCUS_MS = 1000;

/** A step that may have opened or closed a dialog. */
interface Command {
  window: WindowInfo;
  /** The windows that were open before it. */
  known: ReadonlySet<WindowId>;
  isAwaited: boolean;
  hint: Batch['dialogHint'];
}

/** Where the batch should go on. `isOpened` is false for a window that it returns to. */
export interface Move {
  window: WindowInfo;
  isOpened: boolean;
}

/** By custom, a program's command that asks for more ends in an ellipsis. A page asks within itself. */
export function hintFor(pressed: Element | undefined): Batch['dialogHint'] {
  if (!pressed || isFromOcr(pressed)) return pressed && ELLIPSIS.test(pressed.name) ? 'opens' : 'closes';
  if (ELLIPSIS.test(pressed.alias ?? pressed.name) && !pageOf(pressed)) return 'opens';
  return pressed.role === 'button' ? 'closes' : undefined;
}

export function isDialog(window: Pick<WindowInfo, 'owner' | 'isDialog'>): boolean {
  return window.owner !== null || window.isDialog === true;
}

export class Dialogs {
  private command: Command | undefined;
  /** For each dialog that was followed, the window to go back to. */
  private readonly origins = new Map<WindowId, WindowId>();

  constructor(private readonly batch: Batch) {}

  /** Call it after a step that sent input. `known` is given if the step was a command. */
  noteStep(window: WindowInfo | undefined, known: readonly WindowInfo[] | undefined): void {
    const hint = this.batch.dialogHint;
    const isOwn = window && known && window.id === this.batch.window?.id;
    this.command = isOwn ? { window, known: new Set(known.map(({ id }) => id)), isAwaited: false, hint } : undefined;
  }

  /** Gives the last command's dialog the time to come or go, and moves the batch. */
  async follow(): Promise<Move | undefined> {
    await this.awaitOutcome();
    const move = await this.pendingMove();
    if (!move || !this.command) return undefined;
    const origin = await this.originOf(this.command.window);
    if (move.isOpened && origin) this.origins.set(move.window.id, origin.id);
    this.moveTo(move.window);
    // A dialog that closes may be followed by another, so the command stands until one has come.
    this.command = move.isOpened
      ? undefined
      : { ...this.command, window: move.window, isAwaited: false, hint: undefined };
    return move.isOpened ? move : ((await this.follow()) ?? move);
  }

  /** Goes back from a followed dialog that has closed by itself, as one that shows progress does. False if none has. */
  async leaveClosed(): Promise<boolean> {
    const { batch } = this;
    const dialog = batch.window;
    const origin = dialog && this.origins.has(dialog.id) ? await this.originOf(dialog) : undefined;
    if (!origin || origin.id === dialog?.id) return false;
    this.moveTo(origin);
    return true;
  }

  private moveTo(window: WindowInfo): void {
    const { batch } = this;
    const { isPinned } = batch;
    batch.follow(window);
    batch.isPinned = isPinned;
    batch.markActed();
  }

  /** The move that `follow` would make now. */
  async pendingMove(): Promise<Move | undefined> {
    const { command, batch } = this;
    if (!command || command.window.id !== batch.window?.id) return undefined;
    const { context } = batch;
    let move: Move | undefined;
    // The focus arrives a moment after a window has come or gone. If it goes elsewhere, the batch must stop.
    const isSettled = async (): Promise<boolean> => {
      const { windows, focused } = await windowsAndFocus(context);
      const moves = await this.possibleMoves(command, windows);
      move = context.isBackground ? moves[0] : moves.find(({ window }) => window.id === focused);
      const staysInPlace = focused === command.window.id && command.isAwaited;
      return move !== undefined || moves.length === 0 || staysInPlace;
    };
    await poll(isSettled, { timeoutMs: FOCUS_MS, signal: context.signal });
    command.isAwaited = true;
    return move;
  }

  private async possibleMoves({ window, known }: Command, windows: WindowInfo[]): Promise<Move[]> {
    const origin = await this.originOf(window, windows);
    const family = new Set(this.batch.visited.flatMap(({ id, owner }) => [id, owner]));
    const isItsDialog = (other: WindowInfo): boolean => {
      const { id, owner, pid } = other;
      if (known.has(id)) return false;
      if (owner === window.id || (owner !== null && owner === origin?.id)) return true;
      // The person may be at work in another window of the same program.
      const isAnothers = windows.some((each) => each.id === owner) && !family.has(owner);
      return pid !== 0 && pid === window.pid && isDialog(other) && !isAnothers;
    };
    const opened = windows.filter(isItsDialog).map((dialog) => ({ window: dialog, isOpened: true }));
    return origin && origin.id !== window.id ? [...opened, { window: origin, isOpened: false }] : opened;
  }

  /** The window itself while it is open, and then the one that it was opened from. */
  private async originOf(window: WindowInfo, windows?: WindowInfo[]): Promise<WindowInfo | undefined> {
    const open = windows ?? (await listWindows(this.batch.context));
    const line: (WindowId | null)[] = [];
    for (let id: WindowId | undefined = window.id; id !== undefined && !line.includes(id); id = this.origins.get(id)) {
      line.push(id);
    }
    return [...line, window.owner].map((id) => open.find((each) => each.id === id)).find(Boolean);
  }

  /**
   * Input that is sent before a dialog shows would go into the window under it. True if there was more to wait for than
   * an idle program.
   */
  async awaitOutcome(): Promise<boolean> {
    const { command, batch } = this;
    const { context } = batch;
    if (!command || command.isAwaited || command.window.id !== batch.window?.id) return false;
    const wasBusy = await this.awaitIdle(command.window);
    const closes = command.hint === 'closes' && isDialog(command.window);
    if (command.hint !== 'opens' && !closes) return wasBusy;
    const hasEnded = async (): Promise<boolean> =>
      !(await batch.isOpen()) || (await this.possibleMoves(command, await listWindows(context))).length > 0;
    await poll(hasEnded, { timeoutMs: closes ? CLOSING_MS : ANNOUNCED_MS, signal: context.signal });
    return true;
  }

  /** True if the window's program was busy. */
  private async awaitIdle({ id }: WindowInfo): Promise<boolean> {
    const { backend, signal } = this.batch.context;
    for (let round = 0; round < MOST_BUSY_ROUNDS; round++) {
      await sleep(MAPPING_MS, signal);
      const start = performance.now();
      if (backend.windows) await abortable(backend.windows.catchUp(id, signal), signal).catch(ignore);
      if (performance.now() - start < BUSY_MS) return round > 0;
    }
    return true;
  }
}
