/** Chooses in a drop-down list or a menu, and reads the choice back. */

import { hasCode } from '../../../protocol/errors.js';
import { ignore } from '../../../util/async.js';
import { centerOf, contains, type Rect } from '../../../util/geometry.js';
import { quoted } from '../../../util/quoted.js';
import { ancestorsOf, type Element, is, isFromOcr, isInside, tickStateOf } from '../../see/element.js';
import { fold, outline } from '../../see/fold.js';
import { matchLabel } from '../../see/labels.js';
import type { View } from '../../see/view-types.js';
import { type Aim, aimAtElement, matchDetail } from '../aim.js';
import { type Batch, SURE_EFFECT_MS } from '../batch.js';
import { matchesIn, type Query } from '../find.js';
import { clickAt, openPopups } from '../mouse.js';
import { type StepOutcome, withDetail } from '../outcome.js';
import { pageOf } from '../overlay.js';
import { press } from '../press.js';
import { timeoutOf } from '../target.js';
import { notConfirmed } from '../target-errors.js';
import { FieldFiller } from '../typing/field-filler.js';
import { focusedNow, focusField } from '../typing/focus-field.js';
import { confirmValue, noSuchOption, showsChoice, UNTOLD } from './choice.js';
import { type Choice, queryFor } from './choose-in-list.js';
import { findOption } from './find-option.js';
import { OPEN_MS, OpenList } from './open-list.js';
import { faceNow, type Opener, readArea, wordsOn } from './opener.js';
import { controlOf } from './toggle.js';

/** One choice in one drop-down list. */
class DropDown {
  private readonly query: Query;
  private options: Element[] = [];
  /** The field that was typed in to get its suggestions, as it was before. */
  private overtyped: Element | undefined;

  constructor(
    private readonly batch: Batch,
    private readonly opener: Opener,
    private readonly step: Choice,
    private readonly list: OpenList,
    private readonly wordsBefore: string[],
  ) {
    this.query = queryFor(step, (each) => list.holds(each));
  }

  async choose(): Promise<StepOutcome> {
    const { batch, list } = this;
    await list.open(this.step.x !== undefined);
    const asked = await this.chooseByRequest();
    if (asked) return asked;
    const found = await this.find().catch((error) => this.tellOptions(error));
    this.options = (await batch.view('tree')).elements.filter((each) => list.holds(each));
    const item = found.element && controlOf(found.element);
    if (item && item.role !== 'menuitem' && is(item, 'checked')) {
      await press(batch, 'esc');
      return { outcome: 'confirmed', detail: found.detail };
    }
    await clickAt(batch, found.point);
    return withDetail(await this.confirm(found), found.detail);
  }

  /** A browser may not tell how far the popup of a long list has scrolled, and a click would hit another option. */
  private async chooseByRequest(): Promise<StepOutcome | undefined> {
    const { batch, list, opener, query } = this;
    const combo = opener.element;
    if (combo?.role !== 'combobox' || opener.suggests || !pageOf(combo)) return undefined;
    const view = await batch.view('tree');
    const isFolded = (each: Element): boolean => isInside(each, combo) && is(each, 'offscreen');
    if (!view.elements.some(isFolded) || (await openPopups(batch)).length === 0) return undefined;
    const [match, rival] = matchesIn(view, query);
    if (!match && !view.truncated) throw this.missingFrom(view);
    if (!match || rival || is(match.element, 'disabled')) return undefined;
    if (!(await batch.perform(match.element, { do: 'select' }))) return undefined;
    const done = await confirmValue(batch, combo, match.element.name);
    await batch.settle();
    if (await list.isOpen()) await press(batch, 'esc');
    return withDetail(done, matchDetail(match));
  }

  /** Gives the field its own text again, after it has offered no such option. */
  async restoreField(): Promise<void> {
    const { batch, overtyped } = this;
    const now = overtyped && (await focusedNow(batch));
    if (overtyped?.value === undefined || now?.id !== overtyped.id || now.value === overtyped.value) return;
    await new FieldFiller(batch, { text: overtyped.value, replace: true, method: 'auto' }).run(now);
  }

  private async find(): Promise<Aim> {
    const { batch, opener, query, step, list } = this;
    const isOffered = async (): Promise<boolean> => matchesIn(await batch.view(list.depth), query).length > 0;
    const read = list.blindPopup && !(await isOffered()) ? await readArea(batch, list.blindPopup) : [];
    const [match, rival] = matchLabel(read, step.option, { isPressed: true });
    if (match?.rect && !rival)
      return { point: centerOf(match.rect), element: match.element, detail: matchDetail(match) };
    if (!opener.suggests || (await isOffered())) {
      return list.inside ? findOption(batch, query, list.inside, step) : aimAtElement(batch, query, timeoutOf(step));
    }
    const field = await focusField(batch, opener.element as Element, opener.point);
    this.overtyped = field;
    await new FieldFiller(batch, { text: step.option, replace: true, method: 'auto' }).run(field);
    await list.awaitOptions(OPEN_MS);
    // A suggestion often adds a code or a place in brackets.
    const adds = (each: Element): boolean => list.holds(each) && fold(each.name).startsWith(`${fold(step.option)} (`);
    const [label, another] = new Set((await batch.view(list.depth)).elements.filter(adds).map(({ name }) => name));
    if (label === undefined || another || (await isOffered())) return aimAtElement(batch, query, timeoutOf(step));
    return {
      ...(await aimAtElement(batch, { ...query, label }, timeoutOf(step))),
      detail: `matched ${quoted(label, 80)}`,
    };
  }

  /** The list is about to be closed, so the caller could not look at it. */
  private async tellOptions(error: unknown): Promise<never> {
    if (!hasCode(error, 'TARGET_NOT_FOUND')) throw error;
    const view = await this.batch.view('normal');
    if (matchesIn(view, this.query).length > 0) throw error;
    throw this.missingFrom(view);
  }

  private missingFrom({ elements }: View): Error {
    const names = new Set(elements.filter((each) => each.name && this.list.holds(each)).map(({ name }) => name));
    return noSuchOption(this.step.option, [...names]);
  }

  private wordsIn(elements: readonly Element[]): string[] {
    return wordsOn(this.opener, elements, new Set(this.options.map(({ id }) => id)));
  }

  /** Undefined while the choice does not show. */
  private judge({ element }: Aim, elements: readonly Element[]): StepOutcome | undefined {
    const chosen = element && !isFromOcr(element) ? element.name : this.step.option;
    const item = element && elements.find(({ id }) => id === controlOf(element).id);
    if (item && element && is(item, 'checked') && !is(controlOf(element), 'checked')) return { outcome: 'confirmed' };
    // What was typed into the field proves nothing until its list has taken the click.
    if (this.opener.suggests && item && !is(item, 'offscreen')) return undefined;
    const names = this.options.map(({ name }) => name);
    const words = this.wordsIn(elements);
    if (words.some((each) => fold(each) === fold(chosen))) return { outcome: 'confirmed' };
    const mayBeChoice = (each: string): boolean =>
      !this.wordsBefore.includes(each) || fold(each).endsWith(fold(chosen));
    const value = words.find((each) => mayBeChoice(each) && showsChoice(each, chosen, names));
    return value === undefined ? undefined : { outcome: 'confirmed', value };
  }

  /** A list that stayed open has lost the click, and gets one more, unless that would undo a tick. */
  private async mayClickAgain({ element, point }: Aim, words: string[]): Promise<boolean> {
    if (!element || isFromOcr(element) || words.join() !== this.wordsBefore.join()) return false;
    if ([element, ...ancestorsOf(element)].some(tickStateOf)) return false;
    return (await openPopups(this.batch)).some(({ rect }) => contains(rect, point));
  }

  /** A menu's item leaves its button as it was, unless that button shows one of the items as its choice. */
  private isCommand({ element }: Aim): boolean {
    if (!element || this.opener.element?.role === 'combobox') return false;
    if (this.options.some(({ name }) => name !== '' && this.wordsBefore.includes(name))) return false;
    const isMenu = ({ role }: Element): boolean => role === 'menu' || role === 'menuitem';
    // OCR knows no roles, so there the control that opened it must tell.
    const pressed = isFromOcr(element) ? (this.opener.element ?? element) : element;
    return (
      [element, ...ancestorsOf(element)].some(isMenu) || (controlOf(pressed).role === 'button' && !pageOf(pressed))
    );
  }

  private async confirm(found: Aim, isRetry = false): Promise<StepOutcome> {
    const { batch, opener, step } = this;
    if (!opener.face) return { outcome: 'sent' };
    const isCommand = this.isCommand(found);
    let words: string[] = [];
    let face: Rect | undefined;
    const done = await batch.until(this.wordsBefore.length > 0 && !isCommand ? SURE_EFFECT_MS : 0, async () => {
      const elements = (await batch.isOpen()) ? (await batch.view('tree')).elements : [];
      [words, face] = [this.wordsIn(elements), faceNow(opener, elements)];
      return this.judge(found, elements);
    });
    if (done) return done;
    if (!(await batch.isOpen())) return { outcome: 'sent', detail: 'the window has closed, so not read back' };
    if (words.length === 0) return face ? this.confirmByOcr(face, isCommand) : UNTOLD;
    if (isCommand) return { outcome: 'sent' };
    if (isRetry || !(await this.mayClickAgain(found, words))) {
      throw notConfirmed('The option was clicked, but does not show as chosen.', words.join(' '));
    }
    await clickAt(batch, (await aimAtElement(batch, this.query, timeoutOf(step))).point);
    return this.confirm(found, true);
  }

  private async confirmByOcr(face: Rect, isCommand: boolean): Promise<StepOutcome> {
    const { batch, step } = this;
    if (!isCommand && !(await batch.until(OPEN_MS, async () => !(await this.list.isOpen()) || undefined))) {
      throw notConfirmed('The option was clicked, but its list is still open.');
    }
    // An arrow may be read as a letter.
    const shown = (await readArea(batch, face))
      .map(({ name }) => name)
      .join(' ')
      .replace(/\s+[^\s\d]$/, (end) => (step.option.endsWith(end) ? end : ''));
    const isRead = (name: string): boolean => name !== '' && outline(fold(shown)) === outline(fold(name));
    if (isRead(step.option)) return { outcome: 'confirmed', detail: 'by OCR' };
    if (isCommand) return { outcome: 'sent' };
    if (this.options.some(({ name }) => isRead(name))) throw notConfirmed('The list shows another option.', shown);
    return shown ? { outcome: 'sent', detail: 'read back only by OCR', value: shown } : UNTOLD;
  }
}

export async function chooseInPopup(batch: Batch, opener: Opener, step: Choice): Promise<StepOutcome> {
  const { element, suggests } = opener;
  // A field that suggests may hold the words, and yet have nothing chosen.
  if (element?.role === 'combobox' && element.value === step.option && !suggests) return { outcome: 'confirmed' };
  const { elements } = await batch.view('tree');
  const list = new OpenList(batch, opener, elements.some(({ quiet }) => !quiet) ? 'tree' : 'normal');
  const dropDown = new DropDown(batch, opener, step, list, wordsOn(opener, elements, new Set()));
  try {
    return await dropDown.choose();
  } catch (error) {
    if (hasCode(error, 'TARGET_NOT_FOUND')) await dropDown.restoreField().catch(ignore);
    // An open list would swallow the caller's next click.
    if (!batch.context.signal.aborted && (await list.isOpen().catch(() => false))) await press(batch, 'esc');
    throw error;
  }
}
