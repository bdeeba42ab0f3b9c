import { intersect, type Rect } from '../../../util/geometry.js';
import type { AccessibleTree, Role, TreeLimits } from '../../accessibility.js';
import type { PastQuestions } from './asked-ahead.js';
import { CHOICES, childrenOf, type Holder } from './children.js';
import { cluesOf, looksInvalid } from './clues.js';
import { nameOf, readValue } from './describe.js';
import { Element } from './element.js';
import { placeFrameOption } from './frame-options.js';
import { lostPlace, notePlace } from './gtk3-places.js';
import { dropHiddenPages } from './gtk4-stacks.js';
import { placeInGtk410 } from './gtk410-placement.js';
import { sketchOf } from './outline.js';
import { forPage, forPopover, type Placement, scaled } from './placement.js';
import { type StateSet, statesOf } from './roles.js';
import { leaveRootPane, placeRootPane } from './root-pane-placement.js';
import { nodeOfTextRun, splitId, type TextRun, textRunsOf } from './text-runs.js';
import {
  isBrowser,
  isChromium,
  isFirefox,
  isGtk,
  isGtk3,
  isGtk4,
  isGtk410OrLater,
  isJava,
  isQt,
  kindOf,
  POPOVER_CONTENT,
  tidyGtk4Name,
} from './toolkits.js';
import { flatten, idOf, roleIn, rowsToSketch, type TreeEntry } from './tree-entry.js';
import {
  clips,
  isClosedList,
  isDrawn,
  isInOffscreenPane,
  isPopover,
  isScrolledViewport,
  mayLosePlace,
  viewInside,
} from './visibility.js';

/** Siblings asked about at once: enough to hide the round trips, too few to stall their program. */
const BATCH = 100;
/** How much of a page beyond its visible part is read: enough for the rest of a form, but not for a long document. */
const MAX_SCROLLED_AWAY = 200;

interface PendingEntry {
  entry: TreeEntry;
  is: StateSet;
  /** `unasked` until it is certain to be read. */
  extents: Rect | undefined | 'unasked';
  offscreen: boolean;
}

/** One read of a window. What is on the screen comes first, so that a limit cuts what matters least. */
export class TreeWalk {
  toolkit = '';
  private readonly roots: TreeEntry[] = [];
  private readonly entries = new Map<string, TreeEntry>();
  private readonly seen = new Set<string>();
  private readonly outOfSight = { choice: [] as PendingEntry[], page: [] as PendingEntry[] };
  private readonly toSketch: TreeEntry[] = [];
  private openPopups: Promise<Rect[]> | undefined;
  private count = 0;
  private limit: number;
  private truncated = false;
  private withinMenu: TreeEntry['within'];

  constructor(
    private readonly limits: Pick<TreeLimits, 'maxNodes' | 'mayScroll' | 'maySketch'>,
    private readonly signal: AbortSignal,
    /** The places of the window's open popups, as far as the desktop tells them. */
    private readonly popups: () => Promise<Rect[]>,
    private readonly pastQuestions: PastQuestions,
  ) {
    this.limit = limits.maxNodes;
  }

  async run(roots: { element: Element; placement: Placement }[], toolkit: string): Promise<void> {
    this.toolkit = toolkit;
    await this.fill(roots);
  }

  /** Reads one node of an earlier walk again, with what is under it. False if that walk cannot tell of it. */
  async repeat(earlier: TreeWalk, id: string, withClosedMenus = false): Promise<boolean> {
    const entry = earlier.entries.get(id);
    if (!entry || isInOffscreenPane(entry)) return false;
    // Such a place is worked out from those of its parents, which may have moved.
    if (mayLosePlace(entry, earlier.toolkit) && !(await entry.element.extents('window'))) return false;
    this.toolkit = earlier.toolkit;
    this.withinMenu = withClosedMenus ? 'choice' : undefined;
    const unread = { node: undefined, children: undefined, textRuns: undefined, outline: undefined, survey: undefined };
    await this.fill([{ ...entry, ...unread }]);
    return true;
  }

  /** Chromium's trees are the deepest, and it takes no harm from a question about what has gone. */
  private fill(roots: TreeEntry[]): Promise<void> {
    if (!isChromium(this.toolkit)) return this.readAll(roots);
    return this.pastQuestions.askAhead(
      `${roots[0]?.element.id} ${!!this.limits.maySketch}`,
      (caller) =>
        this.readAll(roots.map((root) => ({ ...root, element: new Element(caller, root.element.reference) }))),
      () => [...this.entries.values()].filter(({ node }) => node?.role === 'table').map(({ element }) => element),
    );
  }

  private async readAll(roots: TreeEntry[]): Promise<void> {
    this.roots.push(...roots);
    // One after the other, so that a menu which is also a window of its own always has the same parent.
    for (const root of this.roots) await this.visit(root);
    await this.readOutOfSight('choice');
    this.sketchRows();
    const truncated = this.truncated;
    this.limit = Math.min(this.limits.maxNodes, this.count + MAX_SCROLLED_AWAY);
    await this.readOutOfSight('page');
    await this.readOutOfSight('choice');
    this.truncated = truncated;
  }

  /** A page of this walk, if its program knows what it draws on top. Others answer by boxes alone. */
  pageEntry(id: string): TreeEntry | undefined {
    return isChromium(this.toolkit) || isFirefox(this.toolkit) ? this.entries.get(id) : undefined;
  }

  /** An entry of this walk, if its program lists its widgets in the order that it draws them. */
  widgetEntry(id: string): TreeEntry | undefined {
    return isGtk3(this.toolkit) || isQt(this.toolkit) ? this.entries.get(id) : undefined;
  }

  /** The id of the parent of a text node. Undefined for any other node. */
  holderOfText(id: string): string | undefined {
    const [holder, place] = splitId(id);
    if (place !== undefined) return holder;
    const node = this.entries.get(id)?.node;
    return node?.role === 'text' ? (node.parent ?? undefined) : undefined;
  }

  /** What has been read so far. */
  tree(): AccessibleTree {
    // Chromium keeps empty pop-up windows for later use.
    const trees = this.roots.map((root) => flatten(root)).filter((nodes, index) => index === 0 || nodes.length > 1);
    return { nodes: trees.flat(), truncated: this.truncated || this.signal.aborted };
  }

  private hasRoom(): boolean {
    const room = this.count < this.limit && !this.signal.aborted;
    if (!room) this.truncated = true;
    return room;
  }

  /** An element that vanishes is left out, and the rest are still read. */
  private async inBatches<T>(items: T[], read: (item: T) => Promise<void>): Promise<void> {
    const lost = (): void => {
      this.truncated = true;
    };
    for (let start = 0; start < items.length && this.hasRoom(); start += BATCH) {
      await Promise.all(items.slice(start, start + BATCH).map((item) => read(item).catch(lost)));
    }
  }

  private readOutOfSight(kind: 'choice' | 'page'): Promise<void> {
    return this.inBatches(this.outOfSight[kind].splice(0), (pending) => this.read(pending));
  }

  private async visit(entry: TreeEntry): Promise<void> {
    await leaveRootPane(entry);
    const { element, placement, parent, view, within } = entry;
    // Most of a page's long list does not show, and is dropped without its place.
    const isLongList = isBrowser(this.toolkit) && !entry.inCombo && (parent?.children?.length ?? 0) > BATCH;
    const early = isLongList ? undefined : element.extents(placement.coordinates);
    const is = await element.states();
    if (is('defunct')) return;
    if (isLongList && !is('showing') && !isScrolledViewport(entry, is)) {
      return this.readLater({ entry, is, extents: 'unasked', offscreen: true });
    }
    const own = await (early ?? element.extents(placement.coordinates));
    const extents = own ?? (isScrolledViewport(entry, is) ? parent?.extents : await this.workOutPlace(entry, is));
    if (own && parent?.extents && mayLosePlace(entry, this.toolkit)) notePlace(element, own, parent.extents);
    const option = isChromium(this.toolkit) && (await placeFrameOption(entry, extents, this.popups));
    if (option) return this.read({ entry, is, extents: option.extents, offscreen: !option.shows });
    // GTK says that every cell of a list shows, and gives those that do not no place.
    const inView = extents ? !view || intersect(extents, view) !== undefined : within !== 'choice';
    const parentOffscreen = parent?.node?.states.includes('offscreen') ?? false;
    const goesWithParent = entry.inCombo || isQt(this.toolkit);
    const shows =
      (await isDrawn(entry, is, extents, this.toolkit, () => this.popupsNow())) &&
      inView &&
      !(goesWithParent && parentOffscreen);
    const pending = { entry, is, extents, offscreen: parent !== undefined && !shows && !isScrolledViewport(entry, is) };
    return pending.offscreen ? this.readLater(pending) : this.read(pending);
  }

  /** For what does not show. What is hidden is dropped. */
  private async readLater(pending: PendingEntry): Promise<void> {
    const { entry, is, extents } = pending;
    const { parent, within } = entry;
    // Qt calls an item invisible that is only scrolled away. One that is hidden has no place.
    const isQtItem = isQt(this.toolkit) && extents && CHOICES.has(parent?.node?.role ?? 'group');
    if (!within || !(is('visible') || entry.inCombo || isQtItem)) return;
    if (parent?.node?.states.includes('offscreen')) return this.read(pending);
    this.outOfSight[within].push(pending);
  }

  private popupsNow(): Promise<Rect[]> {
    this.openPopups ??= this.popups();
    return this.openPopups;
  }

  private async workOutPlace(entry: TreeEntry, is: StateSet): Promise<Rect | undefined> {
    const place = is('visible') && mayLosePlace(entry, this.toolkit) ? await lostPlace(entry) : undefined;
    entry.hasLostPlace = place !== undefined;
    return place;
  }

  private sketchRows(): void {
    for (const row of this.toSketch.splice(0)) {
      if (!row.outline || !this.hasRoom()) return;
      row.sketch = sketchOf(row.outline, row.parent?.node?.id ?? null).filter(() => this.takeRoom());
    }
  }

  private takeRoom(): boolean {
    const room = this.hasRoom();
    if (room) this.count += 1;
    return room;
  }

  private async read({ entry, is, extents: asked, offscreen }: PendingEntry): Promise<void> {
    const { element } = entry;
    if (this.seen.has(element.id) || !this.takeRoom()) return;
    this.seen.add(element.id);

    const [kind, ownName, extents, childCount] = await Promise.all([
      entry.survey?.kinds.get(element.id) ?? kindOf(element, this.toolkit),
      entry.outline?.name ?? element.name(),
      asked === 'unasked' ? element.extents(entry.placement.coordinates) : asked,
      entry.outline?.children.length ?? (isChromium(this.toolkit) && !entry.within ? undefined : element.childCount()),
    ]);
    // Firefox has no element for the body of a frame, which is where many rich text editors take their text.
    const isEditor = isFirefox(this.toolkit) && kind === 'document-web' && is('editable');
    const role = isEditor
      ? 'textbox'
      : isPopover(entry, kind, this.toolkit)
        ? 'menu'
        : roleIn(entry, kind, ownName, is);
    // LibreOffice has a second menu bar, which is drawn nowhere.
    if ((role === 'scrollbar' && offscreen) || (role === 'menubar' && !extents)) return;
    const facts = { element, kind, role, ownName, is, toolkit: this.toolkit };
    const [given, value, textRuns] = await Promise.all([
      nameOf(facts),
      readValue(facts),
      isFirefox(this.toolkit) ? textRunsOf(element, role, ownName) : [],
    ]);
    // Such a name is made of the text runs, and of the values of the fields in it.
    const isMadeUp = textRuns.length > 0 && (role === 'text' || role === 'listitem');
    entry.extents = extents;
    entry.kind = kind;
    const clues = await cluesOf(entry, facts, given, childCount === 0);
    const name = isMadeUp ? '' : (clues.name ?? given);
    if (isGtk410OrLater(this.toolkit)) await placeInGtk410(entry, role, this.popups);
    if (kind === 'document-web') this.placePage(entry);
    if (kind === 'root-pane' && isGtk(this.toolkit)) placeRootPane(entry);
    if (ownName === POPOVER_CONTENT) await this.placePopover(entry);
    // Java puts the items of an open menu a row too high, where a click would run the wrong one.
    if (isJava(this.toolkit) && role === 'menuitem' && entry.parent?.node?.role !== 'menubar') {
      entry.placement = { ...entry.placement, origin: null };
    }
    const { placement, view } = entry;
    const place = clues.extents ?? extents;
    const shown = (place && view && intersect(place, view)) ?? place;
    entry.node = {
      id: idOf(entry, ownName),
      parent: entry.parent?.node?.id ?? null,
      role: clues.role ?? (role === 'text' && !name ? 'group' : role),
      name: isGtk4(this.toolkit) ? tidyGtk4Name(name) : name,
      value,
      states: [
        ...statesOf(clues.role === 'combobox' ? 'combo-box' : kind, role, is),
        ...(clues.states ?? []),
        ...(looksInvalid(facts, value) ? (['invalid'] as const) : []),
        ...(offscreen || isClosedList(entry, kind, this.toolkit) ? (['offscreen'] as const) : []),
      ],
      rect: shown && placement.origin ? scaled(shown, placement.scale, placement.origin) : null,
      ...(clues.hint && { hint: clues.hint }),
      ...(kind === 'document-web' && { web: true }),
      ...(is('modal') && { modal: true }),
    };
    this.entries.set(entry.node.id, entry);
    entry.innerView = viewInside(entry, role, kind, place, this.toolkit);
    await this.readTextRuns(entry, textRuns);
    // The children of a password field would tell its length.
    if (childCount !== 0 && kind !== 'password-text')
      await this.descend({ entry, role, kind, count: childCount, shown });
  }

  private placePage(entry: TreeEntry): void {
    const { parent, extents, within } = entry;
    if (!isChromium(this.toolkit) || within === 'page' || !parent?.extents || !extents) return;
    entry.placement = forPage(parent.placement, extents, parent.extents);
  }

  private async placePopover(entry: TreeEntry): Promise<void> {
    const { parent } = entry;
    if (parent) entry.placement = forPopover(parent.placement, parent.extents, await this.popups());
    entry.view = undefined;
  }

  private async readTextRuns(entry: TreeEntry, runs: TextRun[]): Promise<void> {
    await this.inBatches(runs, async (run) => {
      const node = await nodeOfTextRun(entry, run);
      if (this.takeRoom()) entry.textRuns = (entry.textRuns ?? new Map()).set(run.place, node);
    });
  }

  private async descend(holder: Holder): Promise<void> {
    const { entry, role, kind } = holder;
    const within = this.childrenAreWithin(entry, role, kind);
    const children = await childrenOf(holder, {
      ...this.limits,
      toolkit: this.toolkit,
      keepsHidden: !!entry.inCombo || within !== undefined,
      room: () => Math.max(0, this.limit - this.count),
      signal: this.signal,
    });
    if (entry.onlyVisibleChildren) this.truncated = true;
    const inherited = {
      survey: entry.survey,
      parent: entry,
      placement: entry.placement,
      view: entry.innerView,
      within,
      inCombo: entry.inCombo || role === 'combobox',
      inPopover: entry.inPopover,
    } as const;
    entry.children = children.map((element, at) => ({ ...inherited, element, outline: entry.outline?.children[at] }));
    const sketched = new Set(rowsToSketch(entry));
    this.toSketch.push(...sketched);
    await this.inBatches(
      entry.children.filter((child) => !sketched.has(child)),
      (child) => this.visit(child),
    );
    if (isGtk4(this.toolkit) && !isGtk410OrLater(this.toolkit)) await dropHiddenPages(entry);
  }

  private childrenAreWithin(entry: TreeEntry, role: Role, kind: string): TreeEntry['within'] {
    if (CHOICES.has(role)) return 'choice';
    if (clips(kind, this.toolkit)) return 'page';
    return role.startsWith('menu') ? this.withinMenu : entry.within;
  }
}
