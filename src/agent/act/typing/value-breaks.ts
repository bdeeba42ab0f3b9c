/**
 * In a step's text a line feed is Enter, and a tab is Tab. Those of a blank's value are only text, so they travel as
 * two of the noncharacters that Unicode keeps for a program's own use, until the field is known.
 */
import { withLineFeeds } from '../../../util/line-feeds.js';
import { type Element, is } from '../../see/element.js';

const LINE_BREAK = '\ufdd0';
const TAB = '\ufdd1';

export const FLATTENED = 'a line break or tab of the value became a space';

export function withInertBreaks(value: string): string {
  return withLineFeeds(value).replaceAll('\n', LINE_BREAK).replaceAll('\t', TAB);
}

export function hasInertBreaks(text: string): boolean {
  return text.includes(LINE_BREAK) || text.includes(TAB);
}

/** The text that a field of several lines is to hold. It must be pasted or set, and never keyed. */
export function asWritten(text: string): string {
  return text.replaceAll(LINE_BREAK, '\n').replaceAll(TAB, '\t');
}

/** The text for any other place, as a paste would leave it in a field of one line. */
export function onOneLine(text: string): string {
  return text.replace(/ *[\ufdd0\ufdd1][ \ufdd0\ufdd1]*/g, ' ');
}

/** A terminal has several lines too, but runs each. */
export function takesLines(field: Element | undefined): boolean {
  return field?.role === 'textbox' && is(field, 'multiline');
}
