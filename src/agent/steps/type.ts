import { typeText } from '../../input/typing.js';
import { invalidArgument, toScreenControlError } from '../../protocol/errors.js';
import type { Step } from '../../protocol/operations/agent.js';
import { centerOf, contains, type Point, type Rect } from '../../util/geometry.js';
import { type Aim, aim, hasTarget } from '../act/aim.js';
import { type Batch, type Done, type StepRunner, SURE_EFFECT_MS } from '../act/batch.js';
import { readBack } from '../act/find.js';
import { notConfirmed, unusable } from '../act/target-errors.js';
import { holdsCompleted, holdsInserted, holdsOnly } from '../act/typed-text.js';
import { type Element, focusedElement, is, isFromOcr, isInside, TYPABLE } from '../see/element.js';
import { press } from './keys.js';
import { boxBeside, clickAt, isTall, withDetail } from './pointer.js';

const FOCUS_MS = 3000;
/** Trees give only the start of a longer text. */
const MOST_READABLE = 90_000;
/** Roles that a click would set off, and that take no text. */
const COMMANDS = ['button', 'checkbox', 'radio', 'switch', 'link', 'menuitem', 'tab'];

function shortcuts({ context }: Batch): { selectAll: string; toEnd: string } {
  return context.host.os === 'macos'
    ? { selectAll: 'cmd+a', toEnd: 'cmd+down' }
    : { selectAll: 'ctrl+a', toEnd: 'ctrl+end' };
}

async function focusedNow(batch: Batch): Promise<Element | undefined> {
  return focusedElement((await batch.view('tree')).elements);
}

function isOrIsIn(element: Element, target: Element): boolean {
  return element.id === target.id || isInside(element, target);
}

/** Clicks a field unless it has the focus. Gives what now takes the keys, which may be a part of it. */
async function focusField(batch: Batch, field: Element, point: Point): Promise<Element | undefined> {
  const before = await focusedNow(batch);
  if (before && isOrIsIn(before, field)) return before;
  await clickAt(batch, point);
  const hasFocus = (now: Element): boolean => is(now, 'focused');
  // A combo box hands the focus on to the text field inside it.
  const { isRight, now } = await readBack(batch, field, hasFocus, field.role === 'combobox' ? 0 : FOCUS_MS);
  if (isRight) return now;
  const after = await focusedNow(batch);
  // A tree that shows no focus at all proves nothing.
  if (!after || isOrIsIn(after, field)) return after ?? field;
  throw notConfirmed('The field did not take the focus when it was clicked, so nothing was typed.');
}

/** Clicks what is not known to be a field. If the caret stays in a field elsewhere, the text would go there. */
async function focusPlace(batch: Batch, point: Point, { x }: Step): Promise<void> {
  const before = await focusedNow(batch);
  await clickAt(batch, point, { x });
  if (!before?.rect || !TYPABLE.has(before.role) || contains(before.rect, point)) return;
  const { isRight, now } = await readBack(batch, before, (each) => !is(each, 'focused'), FOCUS_MS);
  if (now && !isRight) throw notConfirmed('The click left the focus in another field, so nothing was typed.');
}

/** Puts the caret in the step's target, at the end of its text unless a point says where. `box` is a caption's field. */
async function enterTarget(batch: Batch, step: Step, target: Aim, box: Rect | undefined): Promise<Element | undefined> {
  const { element, point } = target;
  if (element && (COMMANDS.includes(element.role) || is(element, 'readonly'))) {
    throw unusable(
      batch.context.refs,
      element,
      'takes no text',
      'Name a field that can be edited, or each part of a date.',
    );
  }
  if (!element || !TYPABLE.has(element.role)) {
    await focusPlace(batch, box ? centerOf(box) : point, step);
    if (!element || !isFromOcr(element) || step.replace) return undefined;
    // A tall box may hold one line or many, and each kind has its own key.
    if (box && isTall(box, target)) await press(batch, shortcuts(batch).toEnd);
    await press(batch, 'end');
    return undefined;
  }
  const field = await focusField(batch, element, point);
  if (field && field.value !== '' && field.role !== 'terminal' && !step.replace) {
    await press(batch, is(field, 'multiline') ? shortcuts(batch).toEnd : 'end');
  }
  return field;
}

function whyUnreadable(field: Element | undefined): string | undefined {
  if (field && is(field, 'password')) return 'a password cannot be read back';
  const isEditable = field && (field.role === 'textbox' || field.role === 'spinbutton') && !is(field, 'readonly');
  const isCombo = field?.role === 'combobox' && !is(field, 'readonly') && (is(field, 'editable') || field.value === '');
  return (isEditable || isCombo) && (field.value?.length ?? Infinity) < MOST_READABLE ? undefined : 'not read back';
}

async function confirmText(batch: Batch, field: Element, text: string, replaced: boolean): Promise<Done> {
  const before = field.value ?? '';
  const isWanted = ({ value = '' }: Element): boolean =>
    replaced ? holdsOnly(value, text) : holdsInserted(before, value, text);
  const isCompleted = (now: Element | undefined): boolean =>
    (replaced || before === '') && !is(field, 'multiline') && holdsCompleted(now?.value ?? '', text);
  let { now } = await readBack(batch, field, (each) => isWanted(each) || isCompleted(each) || is(each, 'password'));
  // In GTK 4, a masked field cannot be told from a plain one while it is empty.
  if (now && is(now, 'password')) return { outcome: 'sent', detail: whyUnreadable(now) };
  if (now && !isWanted(now) && isCompleted(now)) {
    // The suggestion is selected, and Enter would take it along.
    await press(batch, 'backspace');
    ({ now } = await readBack(batch, field, isWanted));
  }
  if (now && isWanted(now)) return { outcome: 'confirmed' };
  if (!now || (/[\r\n\t]/.test(text) && !is(now, 'focused'))) {
    return { outcome: 'sent', detail: 'the focus left the field, so not read back' };
  }
  if (now.value === before && before.includes(text) && !replaced) {
    return { outcome: 'no_change', detail: 'the field is as it was, and holds this text' };
  }
  throw notConfirmed('The field does not hold what was typed.', now.value);
}

/** One `type` step. Enter and Tab leave a field of one line, so each field is read back before its key is pressed. */
class Entry {
  private sent = 0;
  private readonly results: Done[] = [];

  constructor(
    private readonly batch: Batch,
    private readonly step: Step,
  ) {}

  async run(target: Element | undefined): Promise<Done> {
    const { text = '', replace = false } = this.step;
    try {
      let rest = await this.fillField(text, replace, target);
      while (rest !== '') rest = await this.fillField(rest, false);
    } catch (cause) {
      const error = toScreenControlError(cause);
      const sent = this.sent + Number(error.details.sent ?? 0);
      throw error.with({ message: error.message.replace(/ Sent \d+ of \d+ characters\.$/, ''), details: { sent } });
    }
    return this.results.find(({ outcome }) => outcome !== 'confirmed') ?? this.results[0] ?? { outcome: 'sent' };
  }

  /** Types the part of `text` that belongs in the focused field, and gives the rest. */
  private async fillField(text: string, replace: boolean, target?: Element): Promise<string> {
    const { batch } = this;
    await batch.job();
    const field = target ?? (await focusedNow(batch));
    if (replace) await this.clear(field, text);
    const unreadable = whyUnreadable(field);
    if (!field || unreadable) {
      const note = await this.send(text);
      const { outcome } = await batch.effect(SURE_EFFECT_MS);
      this.results.push({ outcome, detail: note ?? unreadable });
      return '';
    }
    const [, own = '', keys = '', rest = ''] = is(field, 'multiline')
      ? [text, text]
      : (/^([^\r\n\t]*)([\r\n\t]*)(.*)$/s.exec(text) as RegExpExecArray);
    await this.send(own);
    if (own !== '' || replace) this.results.push(await confirmText(batch, field, own, replace));
    await this.send(keys);
    return rest;
  }

  private async clear(field: Element | undefined, text: string): Promise<void> {
    if (field?.value === '') return;
    if (field?.role === 'terminal') throw invalidArgument('replace', 'has no meaning in a terminal');
    const { context, window } = this.batch;
    if (window && (await context.backend.windows?.lacksSelectAll?.(window.id))) {
      // Nor does a paste replace the selection there.
      for (const keys of ['ctrl+home', 'ctrl+shift+end', 'backspace']) await press(this.batch, keys);
      return;
    }
    // Typing replaces a cell as it is, and selecting all would take the whole sheet.
    if (field?.role !== 'cell') await press(this.batch, shortcuts(this.batch).selectAll);
    const overwrites = field && is(field, 'multiline') ? text !== '' : /^[^\r\n\t]/.test(text);
    if (!overwrites) await press(this.batch, 'backspace');
  }

  private async send(text: string): Promise<string | undefined> {
    if (text === '') return undefined;
    const { chars, note } = await this.batch.send((job) => typeText(job, { text, method: this.step.method }));
    this.sent += chars;
    return note;
  }
}

/** With no tree, nothing shows whether a click on a mere caption has left the caret in some other field. */
function doubtAbout({ element }: Aim, box: Rect | undefined): string | undefined {
  if (!element || !isFromOcr(element) || box) return undefined;
  return 'no field was seen beside that text, so the text itself was clicked';
}

export const typeStep: StepRunner = async (batch, step) => {
  const target = hasTarget(step) ? await aim(batch, step, { suits: ({ role }) => TYPABLE.has(role) }) : undefined;
  const box = target && (await boxBeside(batch, target));
  const doubt = target && doubtAbout(target, box);
  const field = target && (await enterTarget(batch, step, target, box));
  return withDetail(withDetail(await new Entry(batch, step).run(field), doubt), target?.detail);
};
