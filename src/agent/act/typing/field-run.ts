/**
 * Fields that are filled one straight after another. Nothing waits for the window to rest between them, so the program
 * may still be answering one field when the next is typed in. They are therefore read once more when it has rested.
 */
import type { WindowId } from '../../../platform/types.js';
import { ScreenControlError } from '../../../protocol/errors.js';
import { quoted } from '../../../util/quoted.js';
import { type Element, TYPABLE } from '../../see/element.js';
import { placesOfText } from '../../see/labels.js';
import { showsAsTag } from '../filled-fields.js';

/** A field that was entered with no rest before it, and confirmed. */
interface HurriedField {
  stepIndex: number;
  /** As it was before. */
  field: Element;
  text: string;
  /** Whether its step would have been confirmed with this value. */
  accepts(value: string): boolean;
  /** What it made of the text as it was left, as when it rounds a number. */
  laidOut?: string | undefined;
}

/** A step that was confirmed has turned out to be undone. */
export class TextLost extends ScreenControlError {
  constructor(
    readonly stepIndex: number,
    { name, value }: Element,
  ) {
    super('INPUT_FAILED', `The program has changed ${name ? quoted(name, 80) : 'the field'} since it was typed in.`, {
      remediation:
        'Type what failed again with replace, unless its value will do. Then send the steps that are not listed.',
      details: { value },
    });
  }
}

/** A form that was built anew has another field of the same name. */
function presentField({ id, name }: Element, elements: readonly Element[]): Element | undefined {
  const namesakes = elements.filter((each) => TYPABLE.has(each.role) && name !== '' && each.name === name);
  return elements.find((each) => each.id === id) ?? (namesakes.length === 1 ? namesakes[0] : undefined);
}

/** A code that has a box for each digit leaves only its first one in the field. */
function spreadFrom(first: Element, { length }: string, elements: readonly Element[]): string {
  const boxes = elements.filter(({ role }) => role === 'textbox');
  const values = boxes.slice(boxes.indexOf(first)).map(({ value = '' }) => value);
  return values.slice(0, length).every((value) => value.length === 1) ? values.slice(0, length).join('') : '';
}

function hasKept({ field, text, accepts, laidOut }: HurriedField, now: Element, elements: readonly Element[]): boolean {
  const { value } = now;
  if (value === undefined || value === laidOut || accepts(value)) return true;
  if (value === '') {
    const said = new Map(field.reading?.map(({ id, name }) => [id, name]));
    return showsAsTag(
      text,
      elements.filter(({ id, name }) => said.get(id) !== name),
    );
  }
  // Words may be completed, as a town is with its country. A number with more to it is another number.
  const isCompleted = /\p{L}/u.test(text) && placesOfText([{ ...now, name: '' }], text).length > 0;
  return isCompleted || accepts(spreadFrom(now, text, elements));
}

export class FieldRun {
  /** The running step's. */
  stepIndex = 0;
  /** The field whose text was confirmed last, and the batch's count of acts by then. */
  last: { field: Element; acts: number } | undefined;
  readonly hurried: HurriedField[] = [];
  /** The steps that were undone, in order. */
  readonly lost: TextLost[] = [];
  /** The windows whose program has no way to be asked for the focus. */
  readonly needsClicks = new Set<WindowId>();

  add(typed: Pick<HurriedField, 'field' | 'text' | 'accepts'>): void {
    this.hurried.push({ stepIndex: this.stepIndex, ...typed });
  }

  /** `before` and `after` are a field just before the focus left it, and just after. */
  noteLeft(before: Element | undefined, after: Element | undefined): void {
    const entry = this.hurried.find(({ field }) => field.id === before?.id);
    if (after?.value && entry?.accepts(before?.value ?? '')) entry.laidOut = after.value;
  }

  /** Ends the run, and throws the first loss. `elements` are its window's, at rest. */
  end(elements: readonly Element[]): void {
    for (const entry of this.hurried.splice(0)) {
      const now = presentField(entry.field, elements);
      if (now && !hasKept(entry, now, elements)) this.lost.push(new TextLost(entry.stepIndex, now));
    }
    if (this.lost[0]) throw this.lost[0];
  }
}
