import { hasCode } from '../../../protocol/errors.js';
import { abortable } from '../../../util/async.js';
import type { Accessibility, AccessibleNode, AccessibleTree, NodeAction, TreeLimits } from '../../accessibility.js';
import { cleanTree } from '../../clean-tree.js';
import type { WindowInfo } from '../../types.js';
import type { Helper } from '../helper/client.js';
import { isResponding } from '../messaging.js';
import type { Win32 } from '../native/api.js';
import { surfacesOf } from '../surfaces.js';
import type { Route, TreeRequest } from './reader.js';

/** A request for a whole tree gives all or nothing, so it must leave time for a second way. */
const WHOLE_TREE_SHARE = 0.6;
const SLOW_FOR_MS = 60_000;
const ACTION_MS = 2000;
const REREAD = { timeoutMs: 5000, maxNodes: 3000 };

export class WindowsAccessibility implements Accessibility {
  /** Windows whose whole tree has lately taken too long. */
  private readonly slow = new Set<number>();

  constructor(
    private readonly api: Win32,
    private readonly helper: Helper,
  ) {}

  read(window: WindowInfo, limits: TreeLimits, signal: AbortSignal): Promise<AccessibleTree> {
    return abortable(this.readInTime(window, limits, signal).then(cleanTree), signal);
  }

  async perform(window: WindowInfo, id: string, action: NodeAction, signal: AbortSignal): Promise<boolean> {
    const isDone = await this.request(id, action, signal);
    if (isDone !== undefined) return isDone;
    // The helper keeps only its last read, which may have been another caller's.
    await this.read(window, REREAD, signal);
    return (await this.request(id, action, signal)) ?? false;
  }

  /** A modal dialog disables its owner. */
  async isBlocked({ root }: WindowInfo): Promise<boolean> {
    return !this.api.IsWindowEnabled(root);
  }

  private request(id: string, action: NodeAction, signal: AbortSignal): Promise<boolean | undefined> {
    signal.throwIfAborted();
    const answer = this.helper.run('perform', [id, action], { timeoutMs: ACTION_MS, signal }).catch((error) => {
      // A program that opens a modal dialog over it answers only once that has closed.
      if (hasCode(error, 'OPERATION_TIMEOUT') || hasCode(error, 'OPERATION_FAILED')) return action.do !== 'reveal';
      throw error;
    });
    return abortable(answer, signal);
  }

  private async readInTime(window: WindowInfo, limits: TreeLimits, signal: AbortSignal): Promise<AccessibleTree> {
    const { timeoutMs, maxNodes } = limits;
    if (!(await isResponding(this.api, window.id))) return { nodes: [], truncated: true };
    const request = { hwnds: [window.id, ...this.popupsOf(window)], maxNodes, route: this.routeFor(window) };
    if (request.route !== 'whole') return this.attempt(request, timeoutMs);

    const tree = await this.attempt(request, timeoutMs * WHOLE_TREE_SHARE);
    if (tree.nodes.length > 0 || !tree.truncated) return tree;
    this.slow.add(window.id);
    setTimeout(() => this.slow.delete(window.id), SLOW_FOR_MS).unref();
    signal.throwIfAborted();
    return this.attempt({ ...request, route: 'stepwise' }, timeoutMs * (1 - WHOLE_TREE_SHARE));
  }

  private routeFor({ id, className }: WindowInfo): Route {
    // LibreOffice freezes when UI Automation asks for the tree of one of its dialogs.
    if (className.startsWith('SAL')) return 'controls';
    return this.slow.has(id) ? 'stepwise' : 'whole';
  }

  /** Classic menus have no owner, and are open only for the window in front. */
  private popupsOf({ root, pid }: WindowInfo): number[] {
    const inFront = this.api.GetForegroundWindow() === root;
    return surfacesOf(this.api)
      .filter(({ popup, id }) => popup && id !== root)
      .filter((popup) => popup.owner === root || (inFront && popup.owner === null && popup.pid === pid))
      .map(({ id }) => id)
      .reverse();
  }

  private async attempt(request: TreeRequest, timeoutMs: number): Promise<AccessibleTree> {
    const nodes: AccessibleNode[] = [];
    const onNodes = (more: AccessibleNode[]): number => nodes.push(...more);
    try {
      return { nodes, ...(await this.helper.run('readTree', [request], { timeoutMs, onNodes })) };
    } catch (error) {
      // Accessibility code that we did not write runs inside the helper, and can crash it as well as freeze it.
      if (!hasCode(error, 'OPERATION_TIMEOUT') && !hasCode(error, 'OPERATION_FAILED')) throw error;
      return { nodes, truncated: true };
    }
  }
}
