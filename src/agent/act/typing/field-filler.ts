/** Types one step's text, field by field as its tabs and line feeds lead, and reads each back. */

import { type TypeRequest, TypingStopped, typeText } from '../../../input/typing.js';
import { toScreenControlError } from '../../../protocol/errors.js';
import { withLineFeeds } from '../../../util/line-feeds.js';
import { type Element, is } from '../../see/element.js';
import { holdsText } from '../../see/labels.js';
import { type Batch, SURE_EFFECT_MS } from '../batch.js';
import { aimAtKnown } from '../choosing/toggle.js';
import { awaitRest, readBack } from '../find.js';
import { type StepOutcome, withDetail } from '../outcome.js';
import { isHiddenInput, pageOf } from '../overlay.js';
import { press } from '../press.js';
import { notConfirmed } from '../target-errors.js';
import { isDatePart } from './date-parts.js';
import { caretToEnd, clearField, clearParagraph, focusedNow, focusField } from './focus-field.js';
import { typeIntoGrid } from './grid-entry.js';
import { requireReceiver, takesText } from './key-receiver.js';
import { retype } from './retype.js';
import { isSheetCell, typeIntoSheet } from './sheet-entry.js';
import { confirmText, type Entry, handedOn, isParagraph, judge, readEntry, whyUnreadable } from './text-read-back.js';
import { asWritten, FLATTENED, hasInertBreaks, onOneLine, takesLines } from './value-breaks.js';

const TAB_MS = 400;

export interface TextToType {
  text: string;
  /** In place of what the field holds. */
  replace: boolean;
  method: TypeRequest['method'];
}

/** The text up to the first Enter or Tab, those keys, and the rest. */
export function splitAtKeys(text: string): [own: string, keys: string, rest: string] {
  const [, own = '', keys = '', rest = ''] = /^([^\n\t]*)([\n\t]*)(.*)$/s.exec(text) as RegExpExecArray;
  return [own, keys, rest];
}

/** A field is read back before the key that leaves it, so that a wrong value is never submitted. */
export class FieldFiller {
  private sent = 0;
  private hasFlattened = false;
  private readonly results: StepOutcome[] = [];

  constructor(
    private readonly batch: Batch,
    private readonly step: TextToType,
  ) {}

  /** `appends` if the caret has been put at the target's end. */
  async run(target: Element | undefined, appends = false): Promise<StepOutcome> {
    const { text, replace } = this.step;
    try {
      let rest = await this.fill(withLineFeeds(text), replace, target, appends);
      while (rest !== '') rest = await this.fill(rest, false);
    } catch (cause) {
      // The step's text may have gone out in several parts, and the reply counts them all.
      const [reason, sent] = cause instanceof TypingStopped ? [cause.reason, cause.sent] : [cause, 0];
      throw toScreenControlError(reason).with({ details: { sent: Math.min(this.sent + sent, [...text].length) } });
    }
    const { results } = this;
    const doubtful = results.find(({ outcome }) => outcome !== 'confirmed');
    const done = doubtful ?? results.find(({ detail }) => detail) ?? results[0] ?? { outcome: 'sent' };
    return withDetail(done, this.hasFlattened ? FLATTENED : undefined);
  }

  /** Types the part of `text` that belongs in the focused field, and gives the rest. */
  private async fill(given: string, replace: boolean, target?: Element, appends = false): Promise<string> {
    const { batch } = this;
    await batch.prepare();
    // Space, Tab and Enter are keys to any control, and a game reads the physical ones.
    const isKeys = this.step.method === 'physical' || (!replace && /^([\n\t]| +([\n\t]|$))/.test(given));
    const field = target ?? (await (isKeys ? focusedNow : requireReceiver)(batch));
    const text = this.suitedTo(field, given);
    if (field && (replace || /^[^\n\t]/.test(text))) batch.filled.note(field, text);
    if (replace && target && isParagraph(target)) await clearParagraph(batch, target, text);
    else if (replace && !(field && isDatePart(field))) await clearField(batch, field, text);
    if (!field) return this.sendUnread(text, 'not read back');
    if (isSheetCell(field) && !(this.step.method === 'paste' && /[\n\t]/.test(text))) {
      this.results.push(await typeIntoSheet(batch, field, text, (part) => this.send(part)));
      return '';
    }
    if (target?.role === 'cell' && /^[^\n\t]/.test(text)) return this.fillCell(target, text);
    const unreadable = whyUnreadable(field);
    if (!unreadable && is(field, 'multiline')) return this.fillLines({ field, text, replace, appends });
    if (!unreadable) return this.fillLine({ field, text, replace: replace || isDatePart(field), appends });
    if (target?.role === 'combobox' && target.value !== undefined) return this.fillChoice(target, text);
    const [own, keys, rest] = splitAtKeys(text);
    // The next field is checked like this one, unless these keys are a terminal's, a list's or a game's own.
    const leadsOn =
      this.step.method !== 'physical' && (is(field, 'password') || (own.trim() === '' && !takesText(field)));
    if (!leadsOn || rest === '') return this.sendUnread(text, unreadable);
    await (own.trim() === '' ? this.send(own + keys) : this.sendUnread(own + keys, unreadable));
    return rest;
  }

  /** What follows the field's own part is left for the next field, where it has one that can be told. */
  private suitedTo(field: Element | undefined, text: string): string {
    if (takesLines(field) && this.step.method !== 'physical') return text;
    const [own, keys, rest] = splitAtKeys(text);
    return field && !isSheetCell(field) ? this.flatten(own) + keys + rest : this.flatten(text);
  }

  private flatten(text: string): string {
    this.hasFlattened ||= hasInertBreaks(text);
    return onOneLine(text);
  }

  private async sendUnread(text: string, why: string): Promise<string> {
    const note = await this.send(this.flatten(text));
    const { outcome } = await this.batch.effect(SURE_EFFECT_MS);
    this.results.push({ outcome, detail: note ?? why });
    return '';
  }

  private async fillLine(whole: Entry): Promise<string> {
    const [text, keys, rest] = splitAtKeys(whole.text);
    const entry = { ...whole, text };
    await this.send(text);
    if (text !== '' || (entry.replace && !isDatePart(entry.field))) {
      const { done } = await this.confirm(entry);
      this.results.push((await this.commit(entry)) ?? done);
    }
    await this.send(keys);
    return rest;
  }

  /** A last Enter may send the text off, as in a chat, and a Tab may leave the field. */
  private async fillLines(whole: Entry): Promise<string> {
    const { field } = whole;
    let typed = '';
    const tab = isParagraph(field) ? -1 : whole.text.indexOf('\t');
    if (tab >= 0) {
      typed = whole.text.slice(0, tab + 1);
      await this.send(typed);
      const hasTaken = (now: Element): boolean => !is(now, 'focused') || now.value !== field.value;
      const { now } = await readBack(
        this.batch,
        field,
        (each) => (tab === 0 ? hasTaken(each) : !is(each, 'focused')),
        TAB_MS,
      );
      if (!now || !is(now, 'focused')) {
        if (tab > 0)
          this.results.push(await confirmText(this.batch, { ...whole, text: asWritten(typed.slice(0, -1)) }));
        return whole.text.slice(typed.length);
      }
    }
    const text = whole.text.replace(/(?<=[^\n])\n+$/, '');
    const ending = whole.text.slice(text.length);
    if (/^\n+$/.test(text) && !whole.replace) return this.sendUnread(text, 'not read back');
    await this.send(text.slice(typed.length));
    // Only a field that has taken a line feed is known not to send its text off at Enter.
    const pasted = text.includes('\n') ? ending : '';
    const { done, wasRetyped } = await this.confirm({ ...whole, text: asWritten(text) }, pasted);
    this.results.push(done);
    if (!wasRetyped || !pasted) await this.send(ending);
    return '';
  }

  /** `ending` goes in with the text if that has to be put in another way. */
  private async confirm(entry: Entry, ending = ''): Promise<{ done: StepOutcome; wasRetyped: boolean }> {
    const keyed = await readEntry(this.batch, entry);
    const { field } = entry;
    // A page's terminal or editor may empty its hidden field at each key.
    const isHidden = field.rect && pageOf(field) && !isParagraph(field) && isHiddenInput(field);
    if (isHidden) keyed.done ??= { outcome: 'sent', detail: 'not read back' };
    keyed.done ??= await handedOn(this.batch, entry, keyed.now);
    const whole = { ...entry, text: entry.text + ending };
    const mayRetype = !keyed.done && this.step.method === 'auto' && !isDatePart(entry.field);
    const again = mayRetype ? await retype(this.batch, whole, keyed.now) : undefined;
    return { done: again ? judge(whole, again) : judge(entry, keyed), wasRetyped: again !== undefined };
  }

  /** A toolkit's spin button holds any text until it is left, and only then rounds it or brings it into range. */
  private async commit(entry: Entry): Promise<StepOutcome | undefined> {
    const { batch } = this;
    const { field, replace, text } = entry;
    const { rect } = field;
    const isNative = field.role === 'spinbutton' && (!pageOf(field) || isParagraph(field));
    if (!isNative || !replace || !rect || text === '' || batch.context.isBackground) return undefined;
    await press(batch, 'tab');
    const { now } = await readBack(batch, field, (each) => !is(each, 'focused'), SURE_EFFECT_MS);
    if (!now) return undefined;
    const done = await confirmText(batch, entry);
    if (is(now, 'focused')) return done;
    // Its pane may have scrolled to the next field.
    await awaitRest(batch, now);
    const { point, element = now } = await aimAtKnown(batch, now, SURE_EFFECT_MS);
    await focusField(batch, element, point);
    await caretToEnd(batch, now);
    return done;
  }

  private async fillCell(cell: Element, text: string): Promise<string> {
    const [own, keys, rest] = splitAtKeys(text);
    this.results.push(await typeIntoGrid(this.batch, cell, { text: own, keys }, (part) => this.send(part)));
    return rest;
  }

  /** A drop-down list that cannot be edited finds an option by its first letters. */
  private async fillChoice(combo: Element, text: string): Promise<string> {
    const [own, keys, rest] = splitAtKeys(text);
    await this.send(own + keys);
    const shows = (now: Element): boolean => holdsText({ ...now, name: '' }, own);
    const { isRight, now } = await readBack(this.batch, combo, shows, SURE_EFFECT_MS);
    if (now && !isRight) {
      throw notConfirmed('The list does not show that text.', now.value).with({ remediation: 'Use select.' });
    }
    this.results.push(now ? { outcome: 'confirmed', value: now.value } : { outcome: 'sent', detail: 'not read back' });
    return rest;
  }

  private async send(text: string): Promise<string | undefined> {
    let note: string | undefined;
    for (const part of (hasInertBreaks(text) ? text.split(/([\n\t]+)/) : [text]).filter(Boolean)) {
      const request = { text: asWritten(part), method: hasInertBreaks(part) ? 'paste' : this.step.method } as const;
      const typed = await this.batch.send((job) => typeText(job, request), 'text');
      this.sent += typed.chars;
      note = typed.note;
    }
    return note;
  }
}
