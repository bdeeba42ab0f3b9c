/** Errors that show the caller what is there, so that the next call can be right without a look. */
import { ScreenControlError } from '../../protocol/errors.js';
import { centerOf, type Point, sameRect } from '../../util/geometry.js';
import { quoted } from '../../util/quoted.js';
import { ancestorsOf, type Element, isFromOcr } from '../see/element.js';
import { type Match, nearestTo } from '../see/labels.js';
import { tellingText } from '../see/near.js';
import { unreadableNoteFor } from '../see/ocr-unreadable.js';
import type { Refs } from '../see/refs.js';
import { isSheetCell } from '../see/sheet.js';
import type { View } from '../see/view-types.js';
import { elementLine } from '../text.js';

const MOST_CANDIDATES = 10;

export function staleRef(ref: string, why: string): ScreenControlError {
  return new ScreenControlError('STALE_TARGET', `Ref ${ref} ${why}.`, {
    remediation: 'Look again and use a current ref, or use a label.',
  });
}

/** `title` is what the element's row said when the ref was given. */
export function otherRow(ref: string, { name, role }: Element, title: string): ScreenControlError {
  const naming = name ? `label ${quoted(name, 80)}` : `role ${role}`;
  const way = name === title ? naming : `${naming} with near ${quoted(title, 80)}`;
  return staleRef(ref, `was in the row of ${quoted(title, 80)}, which now shows something else`).with({
    remediation: `Use ${way}, or look again.`,
  });
}

/** Each with the `near` that picks it, or else its place. OCR's line may hold other words, so those get no ref. */
function candidateLines(refs: Refs, matches: Match[], { elements }: View): string {
  const lines = matches.slice(0, MOST_CANDIDATES).map((match) => {
    const text = tellingText(match, matches, elements);
    const near = text === undefined ? '' : ` near ${quoted(text)}`;
    const { element, rect } = match;
    const isPart = isFromOcr(element) && rect && element.rect && !sameRect(rect, element.rect);
    return (isPart ? `text${placeOf(match)}` : elementLine(refs.show(element), text === undefined)) + near;
  });
  return lines.join('; ') + (matches.length > lines.length ? '; …' : '');
}

function placeOf({ element, rect }: Match): string {
  const point = rect && isFromOcr(element) ? centerOf(rect) : undefined;
  return point ? ` (at x:${point.x}, y:${point.y}, frame:"screen")` : '';
}

export function ambiguous(
  refs: Refs,
  subject: string,
  matches: Match[],
  view: View,
  advice?: string,
): ScreenControlError {
  const problem = `${subject} fits ${matches.length} elements: ${candidateLines(refs, matches, view)}.`;
  const candidates = matches.slice(0, MOST_CANDIDATES).map(({ element }) => refs.show(element));
  const hasRoles = new Set(candidates.map(({ role }) => role)).size > 1;
  return new ScreenControlError('AMBIGUOUS_TARGET', problem, {
    remediation: advice ?? `Use one of these refs, or add near${hasRoles ? ', role' : ''} or nth.`,
    details: { candidates },
  });
}

export function tooFew(subject: string, nth: number, count: number): ScreenControlError {
  return new ScreenControlError('TARGET_NOT_FOUND', `${subject} was not found ${nth} times, only ${count}.`, {
    remediation: 'Give a lower nth, or near in its place.',
  });
}

export function noneOfRole(subject: string): ScreenControlError {
  return new ScreenControlError('TARGET_NOT_FOUND', `${subject} was not found.`, {
    remediation: 'Look at the window, which may be another than was meant.',
  });
}

/** The text is there, but the row that shows it has no such element. */
export function notNear(refs: Refs, subject: string, elsewhere: Match[], view: View): ScreenControlError {
  const hint = elsewhere.length > 0 ? ` Elsewhere: ${candidateLines(refs, elsewhere, view)}.` : '';
  return new ScreenControlError('TARGET_NOT_FOUND', `${subject} was not found.${hint}`, {
    remediation: 'It may show only once the pointer is moved onto that text, or the text is clicked.',
    details: { nearest: elsewhere.slice(0, MOST_CANDIDATES).map(({ element }) => refs.show(element)) },
  });
}

export function notFound(refs: Refs, label: string, { elements, unread }: View, how = ''): ScreenControlError {
  const nearest = nearestTo(label, elements).map((element) => refs.show(element));
  const hint = nearest.length > 0 ? ` Nearest: ${nearest.map((each) => elementLine(each)).join('; ')}.` : '';
  const unreadable = unread && `Some text could not be read (${unread.code}). ${unread.remediation ?? ''}`;
  const advice = elements.some(isSheetCell)
    ? 'For a cell out of view, look with find, and give its address as the label.'
    : `${hint ? 'Use one of these, scroll' : 'Scroll'} until it shows, or look with image:true.`;
  return new ScreenControlError('TARGET_NOT_FOUND', `${quoted(label)} was not found${how}.${hint}`, {
    remediation: unreadable ?? unreadableNoteFor(label, elements) ?? advice,
    details: { nearest },
  });
}

/** OCR may have run two labels together, so the place of the words is given for the caller to judge. */
export function onlyInPart(refs: Refs, label: string, parts: Match[]): ScreenControlError {
  const shown = parts.slice(0, MOST_CANDIDATES);
  const lines = shown.map((match) => elementLine(refs.show(match.element)) + placeOf(match));
  const problem = `${quoted(label)} is only a part of ${lines.join('; ')}, which may do something else.`;
  return new ScreenControlError('TARGET_NOT_FOUND', problem, {
    remediation: `If that is what you mean, give its whole label${shown.some(placeOf) ? ', or else click its point' : ''}.`,
    details: { nearest: shown.map(({ element }) => refs.show(element)) },
  });
}

export function unusable(refs: Refs, element: Element, why: string, remediation: string): ScreenControlError {
  return new ScreenControlError('TARGET_NOT_FOUND', `${elementLine(refs.show(element))} ${why}.`, { remediation });
}

export function disabled(refs: Refs, element: Element): ScreenControlError {
  return unusable(refs, element, 'is disabled', 'Do first what enables it.');
}

export function covered(
  refs: Refs,
  element: Element,
  cover: string,
  advice = 'Close or move what covers it.',
): ScreenControlError {
  return unusable(refs, element, `is covered by ${cover}`, advice);
}

/** Only a web page tells whether what it draws on top takes clicks, so elsewhere the place is given for the caller to judge. */
export function coveredByElement(refs: Refs, element: Element, cover: Element, { x, y }: Point): ScreenControlError {
  const advice = `Close or move what covers it. If that lets clicks through, use x:${x}, y:${y}, frame:"screen".`;
  const isSure = ancestorsOf(element).some(({ web }) => web);
  return covered(refs, element, elementLine(refs.show(cover)), isSure ? undefined : advice);
}

/** A step whose effect was read back and is not what was asked for. `value` is what was found. */
export function notConfirmed(message: string, value?: string): ScreenControlError {
  return new ScreenControlError('INPUT_FAILED', message, {
    remediation: 'The input was sent. See what it did before sending it again.',
    details: value === undefined ? {} : { value },
  });
}

export function notDropped(refs: Refs, end: Element, why: string): ScreenControlError {
  return new ScreenControlError('INPUT_FAILED', `The drag was called off: ${elementLine(refs.show(end))} ${why}.`, {
    remediation: 'See that nothing has moved. Then drag in shorter stages, or use cut and paste.',
  });
}
