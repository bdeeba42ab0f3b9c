import type { TypeRequest } from '../../input/typing.js';
import { TypingStopped, typeText } from '../../input/typing.js';
import { invalidArgument, toScreenControlError } from '../../protocol/errors.js';
import type { Rect } from '../../util/geometry.js';
import type { Element } from '../see/element.js';
import { is, isFromOcr, TYPABLE } from '../see/element.js';
import type { Aim } from './aim.js';
import { aim } from './aim.js';
import { type Batch, SURE_EFFECT_MS } from './batch.js';
import { boxBeside } from './caption.js';
import { readBack } from './find.js';
import { enterTarget, focusedNow, shortcuts } from './focus-field.js';
import type { StepOutcome } from './outcome.js';
import { withDetail } from './outcome.js';
import { press } from './press.js';
import type { Target } from './target.js';
import { hasTarget } from './target.js';
import { notConfirmed } from './target-errors.js';
import { holdsCompleted, holdsInserted, holdsOnly } from './typed-text.js';

export interface TextToType extends Target {
  text: string;
  /** In place of what the field holds. */
  replace: boolean;
  method: TypeRequest['method'];
}

/** Trees give only the start of a longer text. */
const MOST_READABLE = 90_000;

export function whyUnreadable(field: Element | undefined): string | undefined {
  if (field && is(field, 'password')) return 'a password cannot be read back';
  const isEditable = field && (field.role === 'textbox' || field.role === 'spinbutton') && !is(field, 'readonly');
  const isCombo = field?.role === 'combobox' && !is(field, 'readonly') && (is(field, 'editable') || field.value === '');
  return (isEditable || isCombo) && (field.value?.length ?? Infinity) < MOST_READABLE ? undefined : 'not read back';
}

export async function confirmText(batch: Batch, field: Element, text: string, replaced: boolean): Promise<StepOutcome> {
  const before = field.value ?? '';
  const isWanted = ({ value = '' }: Element): boolean =>
    replaced ? holdsOnly(value, text) : holdsInserted(before, value, text);
  const isCompleted = (now: Element | undefined): boolean =>
    (replaced || before === '') && !is(field, 'multiline') && holdsCompleted(now?.value ?? '', text);
  let { now } = await readBack(batch, field, (each) => isWanted(each) || isCompleted(each) || is(each, 'password'));
  // A field may show that it is a password only once it holds text, and its value is then never reported.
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
export class FieldFiller {
  private sent = 0;
  private readonly results: StepOutcome[] = [];

  constructor(
    private readonly batch: Batch,
    private readonly step: TextToType,
  ) {}

  async run(target: Element | undefined): Promise<StepOutcome> {
    const { text, replace } = this.step;
    try {
      let rest = await this.fillField(text, replace, target);
      while (rest !== '') rest = await this.fillField(rest, false);
    } catch (cause) {
      // The step's text may have gone out in several parts, and the reply counts them all.
      const [reason, sent] = cause instanceof TypingStopped ? [cause.reason, cause.sent] : [cause, 0];
      throw toScreenControlError(reason).with({ details: { sent: this.sent + sent } });
    }
    return this.results.find(({ outcome }) => outcome !== 'confirmed') ?? this.results[0] ?? { outcome: 'sent' };
  }

  /** Types the part of `text` that belongs in the focused field, and gives the rest. */
  private async fillField(text: string, replace: boolean, target?: Element): Promise<string> {
    const { batch } = this;
    await batch.prepare();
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
    const { chars, note } = await this.batch.send((job) => typeText(job, { text, method: this.step.method }), 'text');
    this.sent += chars;
    return note;
  }
}

/** With no tree, nothing shows whether a click on a mere caption has left the caret in some other field. */
function doubtAbout({ element }: Aim, box: Rect | undefined): string | undefined {
  if (!element || !isFromOcr(element) || box) return undefined;
  return 'no field was seen beside that text, so the text itself was clicked';
}

/** Types into the target, or at the caret if there is none, and reads the text back where it can. */
export async function typeInto(batch: Batch, step: TextToType): Promise<StepOutcome> {
  const target = hasTarget(step) ? await aim(batch, step, { prefers: ({ role }) => TYPABLE.has(role) }) : undefined;
  const box = target && (await boxBeside(batch, target));
  const doubt = target && doubtAbout(target, box);
  const field = target && (await enterTarget(batch, step, target, box));
  return withDetail(withDetail(await new FieldFiller(batch, step).run(field), doubt), target?.detail);
}
