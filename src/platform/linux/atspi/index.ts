/** Accessibility trees on Linux, from AT-SPI. X11 and Wayland share it. */
import { readFile } from 'node:fs/promises';
import { LRUCache } from 'lru-cache';
import { messageOf } from '../../../protocol/errors.js';
import { abortable, ignore, poll } from '../../../util/async.js';
import type { Point, Rect } from '../../../util/geometry.js';
import type { Accessibility, AccessibleTree, NodeAction, PageAim, TreeLimits } from '../../accessibility.js';
import { cleanTree } from '../../clean-tree.js';
import type { DocumentText, RangeState, TextLimits, TextRange } from '../../document.js';
import type { BackendContext, Json, WindowId, WindowInfo } from '../../types.js';
import { Reconnecting } from '../dbus.js';
import { requireUsersSettings } from '../login.js';
import { perform } from './actions.js';
import { readDocument } from './document/index.js';
import { inspectRange, performOnText } from './document/ranges.js';
import { Element } from './element.js';
import { nodeInPage } from './hit-test.js';
import { onScreen, withinWindow } from './placement.js';
import { connect, listPrograms, type Program, SWITCHED_ON, switchOff, switchOn, toolkitOf } from './registry.js';
import { hasPlacedText, revealTextRun, splitId } from './text-runs.js';
import { isChromium, isFirefox, isGtk4 } from './toolkits.js';
import { bestMatch, isBehindModal, popupsOf, type Toplevel, toplevelsOf } from './toplevels.js';
import { TreeWalk } from './walk.js';
import { widgetOver } from './widget-over.js';

/** How long a browser may take to build the tree of a page, once it has been asked for one. */
const WAKE_UP_MS = 2000;
const REMEMBERED_WINDOWS = 4;
/** Made once, as the stack of a new error would cost more than a short read. */
const READ_ENDED = new Error('the read has ended');

interface AtspiOptions {
  /** Given on Wayland, where programs do not know their place: desktop pixels to one of the window's own. */
  scaleOf?(window: WindowInfo): Promise<number>;
  /** The places of a window's open menus, where the desktop tells them. */
  popupsOf?(window: WindowInfo): Promise<Rect[]>;
  /** Whether the desktop knows of a modal dialog over it, which may be another program's. */
  hasModalDialog?(window: WindowInfo): Promise<boolean>;
  /** Makes a covered window draw itself. True if it was not doing so. */
  keepDrawing?(window: WindowInfo, signal: AbortSignal): Promise<boolean>;
}

/** One call of `read`. */
interface Reading {
  window: WindowInfo;
  limits: TreeLimits;
  signal: AbortSignal;
  /** What there is to give, even if time runs out. */
  walk?: TreeWalk;
}

/** A sandboxed program reaches the bus through a proxy, whose pid is all that the bus knows. */
async function isProxy({ pid }: Program): Promise<boolean> {
  return (await readFile(`/proc/${pid}/comm`, 'utf8').catch(ignore)) === 'xdg-dbus-proxy\n';
}

function hasPage({ nodes }: AccessibleTree): boolean {
  return nodes.some((page) => page.role === 'document' && nodes.some((node) => node.parent === page.id));
}

export class Atspi implements Accessibility {
  readonly prunesTrees = true;
  private readonly bus = new Reconnecting(() => this.connect());
  private readonly awakeSince = new Map<string, number>();
  private readonly askedForText = new Set<string>();
  private readonly lastWalks = new LRUCache<WindowId, TreeWalk>({ max: REMEMBERED_WINDOWS });
  private switchedOn = false;

  constructor(
    private readonly context: BackendContext,
    private readonly options: AtspiOptions,
  ) {}

  /** Why there can be no trees on this desktop, with the fix. Undefined when there can. */
  problem(): Promise<string | undefined> {
    const fix = 'Install at-spi2-core and log in again. Until then, windows are read by OCR.';
    return this.bus
      .get()
      .then(ignore, (error) => `The accessibility bus is out of reach (${messageOf(error)}). ${fix}`);
  }

  async programs(): Promise<Program[]> {
    return listPrograms(await this.bus.get());
  }

  async read(window: WindowInfo, limits: TreeLimits, signal: AbortSignal): Promise<AccessibleTree> {
    const end = new AbortController();
    const timer = setTimeout(() => end.abort(), limits.timeoutMs);
    const reading: Reading = { window, limits, signal: end.signal };
    try {
      await abortable(abortable(this.readWindow(reading), end.signal), signal);
      return cleanTree(reading.walk?.tree() ?? { nodes: [], truncated: false });
    } catch (error) {
      signal.throwIfAborted();
      this.context.log.debug({ hwnd: window.id, reason: messageOf(error) }, 'accessibility tree cut short');
      return cleanTree({ nodes: reading.walk?.tree().nodes ?? [], truncated: this.bus.current !== undefined });
    } finally {
      clearTimeout(timer);
      end.abort(READ_ENDED);
    }
  }

  async perform(_window: WindowInfo, id: string, action: NodeAction, signal: AbortSignal): Promise<boolean> {
    const bus = this.bus.current;
    if (!bus) return false;
    const [own, place] = splitId(id);
    const element = Element.fromId(bus, own);
    if (action.do === 'selectText' || action.do === 'revealText') {
      return abortable(
        performOnText(element, action).catch(() => false),
        signal,
      );
    }
    const isText = place !== undefined && action.do === 'reveal';
    const done = isText ? revealTextRun(element, place) : perform(element, action, signal);
    // What fails here is a question before the request, about an element that has gone.
    return abortable(
      done.catch(() => false),
      signal,
    );
  }

  async readText(
    _window: WindowInfo,
    id: string,
    limits: TextLimits,
    signal: AbortSignal,
  ): Promise<DocumentText | undefined> {
    const bus = this.bus.current;
    return bus && abortable(readDocument(Element.fromId(bus, id), limits, signal).catch(ignore), signal);
  }

  async inspectText(
    id: string,
    range: TextRange,
    signal: AbortSignal,
    mayScroll?: TreeLimits['mayScroll'],
  ): Promise<RangeState | undefined> {
    const bus = this.bus.current;
    return bus && abortable(inspectRange(Element.fromId(bus, id), range, mayScroll).catch(ignore), signal);
  }

  async isBlocked(window: WindowInfo, signal: AbortSignal): Promise<boolean> {
    if (await this.options.hasModalDialog?.(window)) return true;
    const found = await abortable(this.find(window).catch(ignore), signal);
    return found !== undefined && isBehindModal(found.toplevel, found.toplevels);
  }

  async nodeAt(
    window: WindowId,
    { page, target }: PageAim,
    point: Point,
    signal: AbortSignal,
  ): Promise<string | undefined> {
    const walk = this.lastWalks.get(window);
    if (page !== undefined) return walk && nodeInPage(walk, { page, target }, point, signal);
    const widget = walk?.widgetEntry(target);
    return widget && widgetOver(widget, point);
  }

  /** Chromium builds its tree only once it is asked what a screen reader would ask. True while it may be at it. */
  async wake({ program, element }: Toplevel): Promise<boolean> {
    const since = this.awakeSince.get(program.root.id);
    if (since !== undefined) return performance.now() - since < WAKE_UP_MS;
    await Promise.all([program.root, element].flatMap((top) => [top.attributes(), top.labels()]));
    await this.bus.current?.bypassFor(program.root);
    this.awakeSince.set(program.root.id, performance.now());
    return true;
  }

  async press(id: string): Promise<boolean> {
    return Element.fromId(await this.bus.get(), id).press();
  }

  async recover(leftovers: Record<string, Json>): Promise<void> {
    if (leftovers[SWITCHED_ON]) await switchOff(this.context);
  }

  async recoverSettings(leftovers: Record<string, Json>): Promise<void> {
    if (leftovers[SWITCHED_ON]) requireUsersSettings(this.context.env);
    await this.recover(leftovers);
  }

  async close(): Promise<void> {
    await this.bus.close();
    if (this.switchedOn) await switchOff(this.context).catch(ignore);
    this.switchedOn = false;
  }

  private async readWindow(reading: Reading): Promise<void> {
    const { window, limits, signal } = reading;
    const { pastQuestions } = await this.bus.get();
    const popups = async (): Promise<Rect[]> => (await this.options.popupsOf?.(window)) ?? [];
    const newWalk = (): TreeWalk => new TreeWalk(limits, signal, popups, pastQuestions);
    const walk = newWalk();
    reading.walk = walk;
    const last = this.lastWalks.get(window.id);
    if (limits.only && last && (await walk.repeat(last, limits.only, limits.withClosedMenus))) return;
    const found = await this.find(window);
    if (!found) return;
    const { program } = found.toplevel;
    const toolkit = await toolkitOf(program);
    // Chromium keeps no tree up to date for a page that it takes to be hidden.
    const wasHidden = isChromium(toolkit) && (await this.options.keepDrawing?.(window, signal).catch(ignore));
    const woken = isChromium(toolkit) && ((await this.wake(found.toplevel)) || wasHidden);
    const roots = await this.place(window, found.toplevel, popupsOf(found.toplevel, found.toplevels), toolkit);
    this.lastWalks.set(window.id, walk);
    await walk.run(roots, toolkit);
    // Firefox measures text only once it has been asked for the place of some.
    const measures =
      isFirefox(toolkit) && !this.askedForText.has(program.root.id) && hasPlacedText(walk.tree()) !== undefined;
    if (measures) this.askedForText.add(program.root.id);
    const isReady = measures ? (tree: AccessibleTree) => hasPlacedText(tree) !== false : hasPage;
    if (!(woken || measures) || isReady(walk.tree())) return;
    const again = async (): Promise<boolean> => {
      const next = newWalk();
      await next.run(roots, toolkit);
      reading.walk = next;
      this.lastWalks.set(window.id, next);
      return isReady(next.tree());
    };
    await poll(again, { timeoutMs: WAKE_UP_MS, intervalMs: 200, signal });
  }

  private async connect() {
    const bus = await connect(this.context.env);
    this.awakeSince.clear();
    this.askedForText.clear();
    this.lastWalks.clear();
    if (await switchOn(this.context).catch(ignore)) this.switchedOn = true;
    return bus;
  }

  /** Speaks only to the window's own program, since some programs slow down for good once they are read. */
  private async find(window: WindowInfo): Promise<{ toplevel: Toplevel; toplevels: Toplevel[] } | undefined> {
    const programs = await this.programs();
    const own = programs.filter(({ pid }) => pid === window.pid);
    for (const program of own.length > 0 ? own : programs) {
      if (own.length === 0 && !(await isProxy(program))) continue;
      const toplevels = await toplevelsOf(program);
      const toplevel = bestMatch(toplevels, window);
      if (!toplevel || (own.length === 0 && toplevel.title !== window.title)) continue;
      return { toplevel, toplevels };
    }
    return undefined;
  }

  private async place(window: WindowInfo, toplevel: Toplevel, popups: Toplevel[], toolkit: string) {
    // GTK 4 gives no screen coordinates. Others do, and on Wayland count them from the window, menus included.
    const coordinates = isGtk4(toolkit) ? 'window' : 'screen';
    const knowsPlace = !this.options.scaleOf && coordinates === 'screen';
    const placement = knowsPlace
      ? onScreen(toolkit, toplevel.extents, window)
      : await withinWindow(toplevel.element, coordinates, window.client, await this.options.scaleOf?.(window));
    return [toplevel, ...popups].map(({ element }) => ({ element, placement }));
  }
}

export function createAtspi(context: BackendContext, options: AtspiOptions = {}): Atspi {
  return new Atspi(context, options);
}
