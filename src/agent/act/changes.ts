/** What came, went or changed during a batch. */

import { privateWindowHasFocus, windowsAndFocus } from '../../desktop/find-window.js';
import { isOfProgram } from '../../desktop/surfaces.js';
import type { WindowId, WindowInfo } from '../../platform/types.js';
import { isSameWindow } from '../../platform/window.js';
import type { Change } from '../../protocol/operations/agent.js';
import { ignore } from '../../util/async.js';
import { lastSeen, noteSeen } from '../see/last-seen.js';
import { seenWindow } from '../see/refs.js';
import { readView } from '../see/view.js';
import type { View } from '../see/view-types.js';
import { PRIVATE_IN_FRONT, windowLine } from '../text.js';
import type { Batch } from './batch.js';
import { type Changes, elementChanges, SIGNS } from './element-changes.js';

const MOST_WINDOWS = 3;

export class ChangeLog {
  private readonly baselines = new Map<WindowId | undefined, View>();

  constructor(
    private readonly batch: Batch,
    private readonly focusedBefore: WindowId | null,
  ) {}

  /** Reads the batch's window before its first step there. One that the batch opened is later told in full. */
  async noteBaseline(): Promise<void> {
    const { window, windowsBefore } = this.batch;
    const isOld = !window || windowsBefore.some((old) => isSameWindow(old, window));
    if (!isOld || this.baselines.has(window?.id)) return;
    this.baselines.set(window?.id, (window && this.seenBehindDialog(window)) ?? (await this.batch.view('normal')));
  }

  /** Steps in a dialog change the window behind it, so that is compared with the last reply that showed it. */
  private seenBehindDialog(window: WindowInfo): View | undefined {
    const { visited, context, hasActed } = this.batch;
    const isBehind = visited.some(
      (own) => own.id !== window.id && (own.owner === window.id || (own.isDialog && isOfProgram(own, window))),
    );
    return isBehind && hasActed ? lastSeen(context.refs, window.id) : undefined;
  }

  async collect(): Promise<Changes> {
    const { context, visited, window: current } = this.batch;
    const { windows: all, focused } = await windowsAndFocus(context);
    // What the person does meanwhile is no effect of the steps.
    const isTold = (each: WindowInfo): boolean =>
      !context.isBackground || visited.some((own) => isOfProgram(each, own));
    const [windows, windowsBefore] = [all.filter(isTold), this.batch.windowsBefore.filter(isTold)];
    const result: Changes = { changes: [], lines: [] };
    const addWindow = (change: Change['change'], info: WindowInfo): void => {
      const window = seenWindow(info, focused);
      result.changes.push({ change, window });
      result.lines.push(`${SIGNS[change]} ${windowLine(change === 'removed' ? { ...window, box: null } : window)}`);
    };
    const addElements = ({ changes, lines }: Changes): void => {
      result.changes.push(...changes);
      result.lines.push(...lines);
    };

    const closed = windowsBefore.filter((old) => !windows.some((now) => isSameWindow(old, now)));
    for (const old of closed) addWindow('removed', old);
    const isUncovered = (window: WindowInfo): boolean => closed.some((dialog) => isOfProgram(dialog, window));
    let read = 0;
    for (const window of windows) {
      const old = windowsBefore.find((each) => isSameWindow(each, window));
      const gotFocus = !context.isBackground && window.id === focused && focused !== this.focusedBefore;
      const isOwn = window.id === current?.id;
      const before = this.baselines.get(window.id) ?? this.seenBehindDialog(window);
      const isWorthReading = isOwn || ((!old || gotFocus || before) && read++ < MOST_WINDOWS);
      const known = before ?? (isUncovered(window) ? lastSeen(context.refs, window.id) : undefined);
      const inside = isWorthReading ? await this.inside(window, isOwn, known) : undefined;
      const differs = old?.title !== window.title || old.minimized !== window.minimized;
      if (differs || gotFocus || inside?.lines.length) addWindow(old ? 'changed' : 'added', window);
      if (inside) addElements(inside);
    }
    const screen = current === undefined && windows.length === 0 && this.baselines.get(undefined);
    if (screen) addElements(elementChanges(context.refs, screen, await this.batch.view('normal')));
    // Otherwise a window that has turned private would seem to have closed, and a password prompt not to have come.
    const isUnlisted = !context.isBackground && !all.some(({ id }) => id === focused);
    if (isUnlisted && (await privateWindowHasFocus(context))) result.lines.push(PRIVATE_IN_FRONT);
    return result;
  }

  /** Undefined for a window that closes, or may not be read. */
  private async inside(window: WindowInfo, isOwn: boolean, before: View | undefined): Promise<Changes | undefined> {
    const { batch } = this;
    const { context } = batch;
    const view = await (isOwn ? batch.view('normal') : readView(context, window, 'normal')).catch(ignore);
    context.signal.throwIfAborted();
    if (!view) return undefined;
    noteSeen(context.refs, view);
    return elementChanges(context.refs, before, view);
  }
}
