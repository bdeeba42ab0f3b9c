/**
 * Fields that are filled one straight after another. Nothing waits for the window to rest between them, so the program
 * may still be answering one field when the next is typed in. They are therefore read once more when it has rested.
 */
import type { WindowId } from '../../../platform/types.js';
import { ScreenControlError } from '../../../protocol/errors.js';
import { quoted } from '../../../util/quoted.js';
import { type Element, TYPABLE } from '../../see/element.js';
import { mayShow, showsAsTag } from '../filled-fields.js';

/** A field that was entered with no rest before it. */
interface HurriedField {
  stepIndex: number;
  field: Element;
  text: string;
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
      remediation: 'Type it again with replace, unless that value will do. Then send the steps that are not listed.',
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
function shows(value: string, text: string): boolean {
  return mayShow(value, text) || value === text[0];
}

export class FieldRun {
  /** The running step's. */
  stepIndex = 0;
  /** The field whose text was confirmed last, and the batch's count of acts by then. */
  last: { field: Element; acts: number } | undefined;
  hurried: HurriedField[] = [];
  /** The windows whose program has no way to be asked for the focus. */
  readonly needsClicks = new Set<WindowId>();

  add(field: Element, text: string): void {
    this.hurried.push({ stepIndex: this.stepIndex, field, text });
  }

  /** `before` and `after` are a field just before the focus left it, and just after. */
  noteLeft(before: Element | undefined, after: Element | undefined): void {
    const entry = this.hurried.find(({ field }) => field.id === before?.id);
    if (entry && after?.value && shows(before?.value ?? '', entry.text)) entry.laidOut = after.value;
  }

  /** Ends the run. `elements` are its window's, at rest. */
  end(elements: readonly Element[]): void {
    for (const { stepIndex, field, text, laidOut } of this.hurried.splice(0)) {
      const now = presentField(field, elements);
      if (now?.value === undefined || now.value === laidOut || shows(now.value, text)) continue;
      if (now.value !== '' || !showsAsTag(text, elements)) throw new TextLost(stepIndex, now);
    }
  }
}
