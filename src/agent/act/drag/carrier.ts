/** Carries what a drag has picked up to its end, scrolling on the way, or else takes it back. */
import { keyUp } from '../../../input/chords.js';
import { type Carry, scroll } from '../../../input/mouse.js';
import type { ScreenControlError } from '../../../protocol/errors.js';
import { ignore, sleep } from '../../../util/async.js';
import { centerOf, contains, type Point } from '../../../util/geometry.js';
import { type Element, isInside } from '../../see/element.js';
import { panesOf, shows, viewOf, withinHolders } from '../../see/panes.js';
import { elementLine } from '../../text.js';
import type { Batch } from '../batch.js';
import { awaitRest, matchesIn, readBack } from '../find.js';
import { elementHit, pageOf, reach } from '../overlay.js';
import { press } from '../press.js';
import { type Bearing, bearingOf, revealTime } from '../reveal.js';
import { bearingOfCell } from '../seek.js';
import { notDropped } from '../target-errors.js';
import {
  besideEnd,
  type Drop,
  dropOn,
  edgePoint,
  hasMadeRoom,
  hasShifted,
  isStranger,
  liftPoint,
  restPoint,
  slideAt,
} from './places.js';
import { isForward, type Route } from './route.js';

/** A call that is ended for taking too long lets go wherever the pointer is. */
const CARRY_MS = 25_000;
/** Some panes begin to scroll only once the pointer has stayed this long. */
const SLOW_START_MS = 600;
const MOST_MISSES = 3;
const HOVER_MS = { least: 150, most: 2000 };

export class Carrier {
  private at: Point;
  private hasScrolled = false;
  private takesWheel = false;
  private stirs = 0;
  /** How long the pointer was last held at an edge, and how far off the end then was. */
  private hover: { ms: number; distance: number } | undefined;

  constructor(
    private readonly batch: Batch,
    private readonly carry: Carry,
    private readonly route: Route,
    /** Whether the place of the drop was seen to be free before anything was picked up. */
    private readonly wasDropFree: boolean,
  ) {
    this.at = route.from.point;
  }

  /** Leaves the pointer on the end. If it cannot, it takes the drag back, and gives the error to throw after the release. */
  async deliver(durationMs: number): Promise<ScreenControlError | undefined> {
    const why = await this.bringToEnd(durationMs).catch(async (error) => {
      await this.takeBack().catch(ignore);
      throw error;
    });
    if (!why) return undefined;
    await this.takeBack();
    return notDropped(this.batch.context.refs, this.route.end, why);
  }

  private async moveTo(point: Point, durationMs?: number): Promise<void> {
    await this.carry(point, durationMs);
    this.at = point;
    this.batch.markActed();
  }

  /** During a drag, a browser brings its tree up to date only as the pointer moves. */
  private async stir(): Promise<void> {
    this.stirs += 1;
    await this.moveTo({ ...this.at, x: this.at.x + (this.stirs % 2 ? 1 : -1) });
  }

  private async askToShow(element: Element): Promise<boolean> {
    if (!(await this.batch.perform(element, { do: 'reveal' }))) return false;
    const isShown = async (): Promise<true | undefined> => {
      await this.stir();
      return (await readBack(this.batch, element, shows, 0)).isRight || undefined;
    };
    return (await this.batch.until(revealTime(element), isShown)) ?? false;
  }

  private async read(): Promise<{ end: Element | undefined; elements: Element[] }> {
    if (this.hasScrolled) {
      await this.batch.settle();
      await this.stir();
    }
    const view = await this.batch.view('tree');
    const { end, query } = this.route;
    // A list that reuses its rows, or makes them anew, has the label on another element by now.
    const same = view.elements.find(({ id, name }) => id === end.id && name === end.name && query.near === undefined);
    const [match, another] = same || query.ref ? [] : matchesIn(view, query);
    return { end: same ?? (another ? undefined : match?.element), elements: view.elements };
  }

  /** Undefined once the pointer is on the end, and otherwise why it is not. */
  private async bringToEnd(durationMs: number): Promise<string | undefined> {
    const { from, end: first } = this.route;
    await this.moveTo(liftPoint(from.point, centerOf(first.rect ?? { ...from.point, width: 0, height: 0 })));
    let [isStuck, isBeside] = [false, false];
    const deadline = performance.now() + CARRY_MS;
    for (let misses = 0; misses < MOST_MISSES; ) {
      if (performance.now() > deadline) return 'was not reached in time';
      const { end, elements } = await this.read();
      const drop = end && dropOn(this.route, end, elements);
      if (!end || !drop) {
        if (!(await this.scrollTo(end, elements))) return 'could not be scrolled to during the drag';
        continue;
      }
      // Few pages scroll that far from the edge, and a list that does is seen to have slid.
      const maySlide: boolean = !isStuck && (misses > 0 || !pageOf(end));
      const slide: Bearing | false | undefined = maySlide && slideAt(drop.point, end, elements);
      if (slide) {
        isStuck = !(await this.scrollBy(slide, elements, HOVER_MS.least));
        continue;
      }
      if (this.hasScrolled && !isBeside) {
        // A sortable list moves what is carried to the pointer, and so shifts the rows, only as the pointer moves.
        await this.moveTo(besideEnd(this.route, end, drop.point, elements));
        isBeside = true;
        continue;
      }
      const { point, cover } = await this.freePoint(end, drop);
      if (cover && ++misses < MOST_MISSES && (await this.scrollFrom(cover, end, elements))) continue;
      if (cover) return `is covered by ${elementLine(this.batch.context.refs.show(cover))}`;
      await this.moveTo(point, durationMs);
      if (await this.isOn(end, elements)) return undefined;
      this.hasScrolled = true;
      misses++;
    }
    return 'kept moving from under the pointer';
  }

  /** The drop's own point or, if that is covered, another that does as well. With a `cover` there is none. */
  private async freePoint(end: Element, { point, area }: Drop): Promise<{ point: Point; cover?: Element }> {
    if (this.wasDropFree && !this.hasScrolled) return { point };
    const reached = await reach(this.batch, end, area, point);
    if (typeof reached === 'string') return { point };
    if ('point' in reached) return reached.isSure ? reached : { point };
    const { cover } = reached;
    // What is carried follows the pointer.
    return cover.rect && contains(cover.rect, this.at) ? { point } : { point, cover };
  }

  /** Moves the end out from under a bar at the edge of its pane. */
  private async scrollFrom(cover: Element, end: Element, elements: readonly Element[]): Promise<boolean> {
    const pane = panesOf(end, elements)[0];
    if (!pane || !cover.rect) return false;
    const distance = centerOf(cover.rect).y - centerOf(viewOf(pane)).y;
    return this.scrollBy({ pane, axis: 'y', distance }, elements, HOVER_MS.least);
  }

  private async isOn(end: Element, before: readonly Element[]): Promise<boolean> {
    await this.batch.settle();
    await this.stir();
    const now = await awaitRest(this.batch, end);
    if (!shows(now) || !contains(withinHolders(now, now.rect), this.at)) {
      return hasMadeRoom(end, before, (await this.read()).elements);
    }
    // A page's own answer is newer than its tree.
    const hit = this.hasScrolled && pageOf(end) ? await elementHit(this.batch, end, this.at, before) : undefined;
    return !hit || !isStranger(hit, end, this.route.from.element, before);
  }

  private async scrollTo(end: Element | undefined, elements: readonly Element[]): Promise<boolean> {
    const { route } = this;
    const toCell = !end && route.end.role === 'cell' && bearingOfCell(route.end.name, elements);
    if (typeof toCell === 'object') {
      // A sheet scrolls by itself only once the pointer has left it.
      this.takesWheel = true;
      return this.approach(toCell, elements);
    }
    const known = panesOf(route.end, route.seenAtEnd)[0] ?? route.end.parent;
    const pane = elements.find(({ id }) => id === known?.id);
    if (pane && shows(pane)) await this.moveTo(restPoint(pane, this.at, elements));
    this.hasScrolled = true;
    // A browser that is asked to scroll a list within a page may scroll that list out of the page too.
    const page = pageOf(route.end);
    const isInnerList = !!page?.rect && !!pane && shows(pane) && viewOf(pane).height < page.rect.height / 2;
    if (!this.hover && !isInnerList && (await this.askToShow(end ?? route.end))) return true;
    const guess = pane && shows(pane) ? { pane, axis: 'y' as const, distance: isForward(route) ? 1 : -1 } : undefined;
    const bearing = end ? bearingOf(end, elements) : guess;
    return bearing !== undefined && this.approach(bearing, elements);
  }

  private approach(bearing: Bearing, elements: readonly Element[]): Promise<boolean> {
    const ms = this.hoverTime(bearing.distance);
    this.hover = { ms, distance: bearing.distance };
    return this.scrollBy(bearing, elements, ms);
  }

  /** Panes speed up as the pointer stays, so only a part of the way that is left is tried for. */
  private hoverTime(distance: number): number {
    if (!this.hover) return 2 * HOVER_MS.least;
    const covered = Math.abs(this.hover.distance - distance);
    const ms = this.hover.ms * Math.min(2, covered > 0 ? Math.abs(distance) / covered / 2 : 2);
    return Math.min(Math.max(ms, HOVER_MS.least), HOVER_MS.most);
  }

  /** Holds the pointer at the pane's edge. A page that drags by its own script may scroll only for the wheel. */
  private async scrollBy(bearing: Bearing, elements: readonly Element[], ms: number): Promise<boolean> {
    const { batch } = this;
    const rest = restPoint(bearing.pane, this.at, elements);
    const edge = edgePoint(bearing, this.at, elements);
    // A clock or a status line elsewhere changes whether or not the pane scrolls.
    const inPane = elements.filter((each) => isInside(each, bearing.pane));
    const hasMoved = async (): Promise<boolean> =>
      hasShifted(inPane, (await this.read()).elements, this.route.from.element);
    this.hasScrolled = true;
    for (const holdMs of this.takesWheel ? [] : [ms, Math.max(2 * ms, SLOW_START_MS)]) {
      await this.moveTo(edge);
      await sleep(holdMs, batch.context.signal);
      await this.moveTo(rest);
      if (await hasMoved()) return true;
    }
    const notches = Math.sign(bearing.distance) * Math.ceil(ms / HOVER_MS.least);
    await batch.send((job) => scroll(job, bearing.axis === 'x' ? { x: notches, y: 0 } : { x: 0, y: -notches }));
    this.takesWheel = true;
    return hasMoved();
  }

  /** Escape ends a toolkit's drag. A page's own script needs the thing let go where it came from. */
  private async takeBack(): Promise<void> {
    const { batch } = this;
    const { element, point } = this.route.from;
    if (!this.hasScrolled) return this.moveTo(point);
    // With them, Escape would be a shortcut of the desktop's.
    for (const key of this.route.modifiers) await batch.send((job) => keyUp(job, key));
    await press(batch, 'esc');
    if (!element || !(await this.askToShow(element))) return;
    const now = await awaitRest(batch, element);
    if (shows(now)) await this.moveTo(centerOf(now.rect));
  }
}
