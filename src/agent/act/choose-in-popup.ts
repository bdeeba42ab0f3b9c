/** Opens a drop-down list or a menu, clicks the option in it, and reads the choice back. */
import { hasCode } from '../../protocol/errors.js';
import { centerOf, contains, type Rect } from '../../util/geometry.js';
import { ancestorsOf, type Element, ITEMS, is, isFromOcr, isInPopup, isInside, tickStateOf } from '../see/element.js';
import { fold, outline } from '../see/labels.js';
import type { Depth } from '../see/view.js';
import { type Aim, aimAtElement } from './aim.js';
import { type Batch, SURE_EFFECT_MS } from './batch.js';
import { noSuchOption, showsChoice, UNTOLD } from './choice.js';
import { type Choice, findOption, queryFor } from './choose-in-list.js';
import { FieldFiller } from './field-filler.js';
import { matchesIn, type Query } from './find.js';
import { focusField } from './focus-field.js';
import { takesText } from './key-receiver.js';
import { clickAt, openPopups } from './mouse.js';
import { type Opener, readFace, wordsOn } from './opener.js';
import { type StepOutcome, withDetail } from './outcome.js';
import { pageOf } from './overlay.js';
import { press } from './press.js';
import { changedArea, type Snapshot } from './snapshots.js';
import { timeoutOf } from './target.js';
import { notConfirmed } from './target-errors.js';
import { controlOf } from './toggle.js';

const OPEN_MS = 2000;
/** A field that suggests as it is typed in may open no list before that. */
const UNTYPED_OPEN_MS = 400;

/** One choice in one drop-down list. */
export class DropDown {
  private popups: Rect[] = [];
  private list: Element | undefined;
  private shownBefore = new Set<string>();
  private before: Snapshot | undefined;
  /** The part of the window that has changed since. */
  private drawn: Rect | undefined;
  private wordsBefore: string[] = [];
  private readonly query: Query;

  constructor(
    private readonly batch: Batch,
    private readonly opener: Opener,
    private readonly step: Choice,
  ) {
    this.query = queryFor(step, (each) => this.isOption(each));
  }

  async choose(): Promise<StepOutcome> {
    const { batch, opener, step } = this;
    const { element } = opener;
    // A field that suggests may hold the words, and yet have nothing chosen.
    if (element?.role === 'combobox' && element.value === step.option && !this.suggests)
      return { outcome: 'confirmed' };
    try {
      const depth = (await batch.view('tree')).elements.some(({ quiet }) => !quiet) ? 'tree' : 'normal';
      await this.open(depth);
      const found = await this.find(depth).catch((error) => this.tellOptions(error));
      const options = (await batch.view('tree')).elements.filter((each) => this.isOption(each));
      const item = found.element && controlOf(found.element);
      if (item && item.role !== 'menuitem' && is(item, 'checked'))
        return { outcome: 'confirmed', detail: found.detail };
      await clickAt(batch, found.point);
      return withDetail(await this.confirm(found, options), found.detail);
    } catch (error) {
      // An open list would swallow the caller's next click.
      if (!batch.context.signal.aborted && (await this.isOpen().catch(() => false))) await press(batch, 'esc');
      throw error;
    }
  }

  /** The list is about to be closed, so the caller could not look at it. */
  private async tellOptions(error: unknown): Promise<never> {
    if (!hasCode(error, 'TARGET_NOT_FOUND')) throw error;
    const view = await this.batch.view('normal');
    if (matchesIn(view, this.query).length > 0) throw error;
    const names = new Set(view.elements.filter((each) => each.name && this.isOption(each)).map(({ name }) => name));
    throw noSuchOption(this.step.option, [...names]);
  }

  private get suggests(): boolean {
    const { element, point, face } = this.opener;
    const hasArrow = !!face && !contains(face, point);
    return (
      !!element &&
      !hasArrow &&
      (element.role === 'textbox' ? takesText(element) : is(element, 'editable') && !!pageOf(element))
    );
  }

  private isOption(each: Element): boolean {
    const { list, popups } = this;
    const { element } = this.opener;
    if (each.id === element?.id || each.role === 'textbox') return false;
    if (list && isInside(each, list) && (popups.length > 0 || ITEMS.has(controlOf(each).role))) return true;
    if (element?.role === 'combobox' && isInside(each, element)) return false;
    if (popups.length === 0 && each.words && !(this.drawn && each.rect && contains(this.drawn, centerOf(each.rect))))
      return false;
    // A page draws its list within its own window, and some platforms do not tell of popups.
    if (popups.length === 0) return !this.shownBefore.has(each.id) && (!is(each, 'offscreen') || !isInPopup(each));
    const isItem = !!each.words || isInPopup(each) || (ITEMS.has(each.role) && !this.shownBefore.has(each.id));
    const isInOne = ({ rect }: Element): boolean => !!rect && popups.some((at) => contains(at, centerOf(rect)));
    return (
      isItem &&
      (isInOne(each) ||
        (is(each, 'offscreen') && !!each.parent && !this.shownBefore.has(each.id) && isInOne(each.parent)))
    );
  }

  private async isOpen(): Promise<boolean> {
    if ((await openPopups(this.batch)).length > 0) return true;
    const { elements } = await this.batch.view('tree');
    const isOffered = (each: Element): boolean => this.isOption(each) && !is(each, 'offscreen') && !each.quiet;
    return this.popups.length === 0 && this.shownBefore.size > 0 && elements.filter(isOffered).length > 1;
  }

  /** Whether a list has opened in that time. */
  private async awaitList(depth: Depth, timeoutMs: number): Promise<boolean> {
    const { batch } = this;
    const { element } = this.opener;
    const hasOpened = await batch.until(timeoutMs, async () => {
      this.popups = (await openPopups(batch)).map(({ rect }) => rect);
      if (this.popups.length > 0) return true;
      const isNew = (each: Element): boolean => !this.shownBefore.has(each.id) && !!each.name && !is(each, 'offscreen');
      return (await batch.view(depth)).elements.some(isNew) || undefined;
    });
    this.drawn = this.before && changedArea(this.before, await batch.snapshot());
    if (element?.role === 'combobox') {
      const { elements } = await batch.view('tree');
      const holder = elements.find(({ id }) => id === element.id)?.openList ?? element.node;
      this.list = elements.find(({ node }) => node === holder) ?? element;
    }
    return hasOpened ?? false;
  }

  private async open(depth: Depth): Promise<void> {
    const { batch, opener, step } = this;
    const note = async (): Promise<Element[]> => {
      const { elements } = await batch.view(depth);
      this.before = await batch.snapshot();
      this.shownBefore = new Set(
        elements.filter((each) => !is(each, 'offscreen') || !isInPopup(each)).map(({ id }) => id),
      );
      return elements;
    };
    this.wordsBefore = wordsOn(opener, await note(), new Set());
    const count = this.shownBefore.size;
    const click = () => clickAt(batch, opener.point, { isGivenPoint: step.x !== undefined });
    if (opener.element?.role === 'combobox' && is(opener.element, 'expanded')) {
      for (const each of await note()) if (controlOf(each).role === 'option') this.shownBefore.delete(each.id);
      if (await this.awaitList(depth, 0)) return;
    }
    await click();
    if ((await this.awaitList(depth, this.suggests ? UNTYPED_OPEN_MS : OPEN_MS)) || this.suggests) return;
    // It was open, and the click has closed it.
    await note();
    if (this.shownBefore.size >= count) return;
    await click();
    await this.awaitList(depth, OPEN_MS);
  }

  private async find(depth: Depth): Promise<Aim> {
    const { batch, opener, query, step } = this;
    if (this.suggests && matchesIn(await batch.view(depth), query).length === 0) {
      const field = await focusField(batch, opener.element as Element, opener.point);
      await new FieldFiller(batch, { text: step.option, replace: true, method: 'auto' }).run(field);
      await this.awaitList(depth, OPEN_MS);
      return aimAtElement(batch, query, timeoutOf(step));
    }
    const offered = (await batch.view(depth)).elements.filter(
      (each) => each.name && this.isOption(each) && !is(each, 'offscreen'),
    );
    const inside = this.popups[0] ?? (offered.length > 2 ? offered[1]?.rect : undefined);
    return inside ? findOption(batch, query, centerOf(inside), step) : aimAtElement(batch, query, timeoutOf(step));
  }

  /** Undefined while the choice does not show. */
  private judge(found: Aim, options: Element[], elements: readonly Element[]): StepOutcome | undefined {
    const { element } = found;
    const chosen = element && !isFromOcr(element) ? element.name : this.step.option;
    const item = element && elements.find(({ id }) => id === controlOf(element).id);
    if (item && element && is(item, 'checked') && !is(controlOf(element), 'checked')) return { outcome: 'confirmed' };
    // What was typed into the field proves nothing until its list has taken the click.
    if (this.suggests && item && !is(item, 'offscreen')) return undefined;
    const names = options.map(({ name }) => name);
    const words = wordsOn(this.opener, elements, new Set(options.map(({ id }) => id)));
    if (words.some((each) => fold(each) === fold(chosen))) return { outcome: 'confirmed' };
    const value = words.find((each) => !this.wordsBefore.includes(each) && showsChoice(each, chosen, names));
    if (value !== undefined) return { outcome: 'confirmed', value };
    return words.some((each) => fold(each).endsWith(fold(chosen)) && showsChoice(each, chosen, names))
      ? { outcome: 'confirmed' }
      : undefined;
  }

  /** A list that stayed open has lost the click, and gets one more, unless that could undo the first as it would a tick. */
  private async mayClickAgain({ element, point }: Aim, words: string[]): Promise<boolean> {
    if (!element || isFromOcr(element) || words.join() !== this.wordsBefore.join()) return false;
    if ([element, ...ancestorsOf(element)].some(tickStateOf)) return false;
    return (await openPopups(this.batch)).some(({ rect }) => contains(rect, point));
  }

  private async confirm(found: Aim, options: Element[], isRetry = false): Promise<StepOutcome> {
    const { batch, opener, step } = this;
    const isCommand =
      !!found.element && controlOf(found.element).role === 'menuitem' && opener.element?.role !== 'combobox';
    if (!opener.face) return { outcome: 'sent' };
    const isTold = this.wordsBefore.length > 0 && !(found.element && isFromOcr(found.element) && !opener.element);
    let words: string[] | undefined;
    const done = await batch.until(isTold && !isCommand ? SURE_EFFECT_MS : 0, async () => {
      const elements = (await batch.isOpen()) ? (await batch.view('tree')).elements : [];
      words = wordsOn(opener, elements, new Set(options.map(({ id }) => id)));
      return this.judge(found, options, elements);
    });
    if (done) return done;
    if (!(await batch.isOpen())) return { outcome: 'sent', detail: 'the window has closed, so not read back' };
    if (!words?.length) return this.confirmByOcr(opener.face, options, isCommand);
    if (isCommand) return { outcome: 'sent' };
    if (isRetry || !(await this.mayClickAgain(found, words))) {
      throw notConfirmed('The option was clicked, but does not show as chosen.', words.join(' '));
    }
    await clickAt(batch, (await aimAtElement(batch, this.query, timeoutOf(step))).point);
    return this.confirm(found, options, true);
  }

  private async confirmByOcr(face: Rect, options: Element[], isCommand: boolean): Promise<StepOutcome> {
    const { batch, step } = this;
    if (!isCommand && !(await batch.until(OPEN_MS, async () => !(await this.isOpen()) || undefined))) {
      throw notConfirmed('The option was clicked, but its list is still open.');
    }
    // An arrow may be read as a letter.
    const shown = (await readFace(batch, face)).replace(/\s+\S$/, (end) => (step.option.endsWith(end) ? end : ''));
    const isRead = (name: string): boolean => name !== '' && outline(fold(shown)) === outline(fold(name));
    if (isRead(step.option)) return { outcome: 'confirmed', detail: 'by OCR' };
    if (isCommand) return { outcome: 'sent' };
    if (options.some(({ name }) => isRead(name))) throw notConfirmed('The list shows another option as chosen.', shown);
    return shown ? { outcome: 'sent', detail: 'read back only by OCR', value: shown } : UNTOLD;
  }
}
