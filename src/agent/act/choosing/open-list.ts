/** Opens a drop-down list or a menu, and tells its options from the rest of the window. */

import { centerOf, type Point, type Rect } from '../../../util/geometry.js';
import { type Element, ITEMS, is, isFoldedAway, isInPopup, isInside } from '../../see/element.js';
import { liesIn } from '../../see/panes.js';
import type { Depth } from '../../see/view-types.js';
import type { Batch } from '../batch.js';
import { clickAt, openPopups } from '../mouse.js';
import { changedArea, type Snapshot } from '../snapshots.js';
import type { Opener } from './opener.js';
import { controlOf } from './toggle.js';

export const OPEN_MS = 2000;
/** A field that suggests as it is typed in may open no list before that. */
const UNTYPED_OPEN_MS = 400;

export class OpenList {
  private popups: Rect[] = [];
  /** What holds a combo box's options. */
  private holder: Element | undefined;
  private known = new Set<string>();
  private before: Snapshot | undefined;
  /** The part of the window that has changed since it was closed. */
  private drawn: Rect | undefined;
  private offered: Element[] = [];
  /** Popups that were open before the click, such as a browser's offer to save a password. */
  private strangers = new Set<number>();

  constructor(
    private readonly batch: Batch,
    private readonly opener: Opener,
    readonly depth: Depth,
  ) {}

  /** A place at which the wheel would scroll it. */
  get inside(): Point | undefined {
    const rect = this.popups[0] ?? (this.offered.length > 2 ? this.offered[1]?.rect : undefined);
    return rect ? centerOf(rect) : undefined;
  }

  /** The popup, if no tree tells what is in it. */
  get blindPopup(): Rect | undefined {
    return this.depth === 'tree' && this.offered.length === 0 ? this.popups[0] : undefined;
  }

  holds(each: Element): boolean {
    const { holder, popups } = this;
    const { element } = this.opener;
    if (each.id === element?.id || each.role === 'textbox') return false;
    if (holder && isInside(each, holder) && (popups.length > 0 || ITEMS.has(controlOf(each).role))) return true;
    if (element?.role === 'combobox' && (isInside(each, element) || isFoldedAway(each))) return false;
    const [isNew, isAway] = [!this.known.has(each.id), is(each, 'offscreen')];
    // A page draws its list within its own window, and some platforms do not tell of popups.
    if (popups.length === 0) return isNew && (each.words ? liesIn(this.drawn, each) : !isAway || !isInPopup(each));
    const place = isNew && isAway && each.parent ? each.parent : each;
    const isItem = !!each.words || isInPopup(each) || (isNew && ITEMS.has(each.role));
    return isItem && popups.some((popup) => liesIn(popup, each) || liesIn(popup, place));
  }

  async open(isGivenPoint: boolean): Promise<void> {
    const { batch, opener } = this;
    const elements = await this.noteClosed();
    const count = this.known.size;
    if (opener.element?.role === 'combobox' && is(opener.element, 'expanded')) {
      for (const each of elements) if (controlOf(each).role === 'option') this.known.delete(each.id);
      if (await this.awaitOptions(0)) return;
    }
    // A field's suggestions may be open already.
    if (!opener.suggests) this.strangers = new Set((await openPopups(batch)).map(({ id }) => id));
    await clickAt(batch, opener.point, { isGivenPoint });
    if ((await this.awaitOptions(opener.suggests ? UNTYPED_OPEN_MS : OPEN_MS)) || opener.suggests) return;
    await this.noteClosed();
    if (this.known.size >= count) return;
    // It was open, and the click has closed it.
    this.strangers = new Set((await openPopups(batch)).map(({ id }) => id));
    await clickAt(batch, opener.point, { isGivenPoint });
    await this.awaitOptions(OPEN_MS);
  }

  /** Whether any have come in that time. */
  async awaitOptions(timeoutMs: number): Promise<boolean> {
    const { batch } = this;
    const { element } = this.opener;
    const haveCome = await batch.until(timeoutMs, async () => {
      const { elements } = await batch.view((await this.ownPopups()).length > 0 ? 'tree' : this.depth);
      // A popup may have come while the window settled and was read.
      this.popups = await this.ownPopups();
      this.drawn = this.before && changedArea(this.before, await batch.snapshot());
      if (element?.role === 'combobox') {
        const node = elements.find(({ id }) => id === element.id)?.openList ?? element.node;
        this.holder = elements.find((each) => each.node === node) ?? element;
      }
      this.offered = elements.filter((each) => each.name && !each.quiet && !is(each, 'offscreen') && this.isNear(each));
      return this.popups.length > 0 || this.offered.length > 0 || undefined;
    });
    return haveCome ?? false;
  }

  async isOpen(): Promise<boolean> {
    if ((await this.ownPopups()).length > 0) return true;
    if (this.popups.length > 0) return false;
    const { elements } = await this.batch.view(this.depth);
    const isShown = ({ id }: Element): boolean => elements.some((each) => each.id === id && !is(each, 'offscreen'));
    return this.offered.filter(isShown).length > 1;
  }

  private async ownPopups(): Promise<Rect[]> {
    return (await openPopups(this.batch)).flatMap(({ id, rect }) => (this.strangers.has(id) ? [] : rect));
  }

  /** Text that has changed elsewhere, as a clock's does, is no sign of a list. */
  private isNear(each: Element): boolean {
    const [{ face }, { rect }] = [this.opener, each];
    const isInLine = !face || !rect || (rect.x < face.x + face.width && rect.x + rect.width > face.x - face.width);
    return this.holds(each) && (isInLine || ITEMS.has(controlOf(each).role));
  }

  private async noteClosed(): Promise<Element[]> {
    const { elements } = await this.batch.view(this.depth);
    this.before = await this.batch.snapshot();
    this.known = new Set(elements.filter((each) => !is(each, 'offscreen') || !isInPopup(each)).map(({ id }) => id));
    return elements;
  }
}
