/** Which elements a label stands for. */
import { distance } from 'fastest-levenshtein';
import { centerOf, contains, type Rect } from '../../util/geometry.js';
import {
  CONTROLS,
  closest,
  type Element,
  FIELDS,
  guessOf,
  ITEMS,
  is,
  isFromOcr,
  isGrid,
  isIn,
  isInPopup,
  isInSentence,
  isInside,
  isOrIsIn,
  TYPABLE,
} from './element.js';
import { ELLIPSIS, fold, holdsWords } from './fold.js';
import { FIT, type Fit, fitsByOcr, mayBeMisread } from './ocr-labels.js';

export interface Match {
  element: Element;
  /** The element's place, or that of the matching words in a line that OCR read. */
  rect: Rect | null;
  /** Whether the label is all that the element says, give or take case, accents and mnemonics. */
  whole: boolean;
}

/** What a step will do with its target. */
export interface MatchOptions {
  /** The elements that the step can use, which win over others with the label. */
  prefers?: ((element: Element) => boolean) | undefined;
  /** Whether it sets the target off, so that a part of another name would do harm. */
  isPressed?: boolean | undefined;
  /** It only points at the target, as the wheel does, so that may be disabled. */
  isPointedAt?: boolean | undefined;
}

/** A guess from a class gains such a word when its icon is pressed, which must not shift the `nth` of the others. */
const STATE_WORD = / (active|selected|checked|pressed|clicked|on)$/;
const PART_COST = 0.2;
const MOST_COST = 0.6;

const DIGIT = /\p{N}/u;

/**
 * A command is taken only by its whole name: "Save" must not press "Don't Save", nor "Delete" "Delete all". A page may
 * make one of any text, link or picture. A control that holds a choice is pressed by the start of its name too.
 */
function fitsInPart({ name, role, parent }: Element, wanted: string, isPressed: boolean): boolean {
  const isCommand = [role, parent?.role].some((each) => each === 'button' || each === 'menuitem');
  if (role === 'group' || isCommand || !holdsWords(fold(name), wanted)) return false;
  return !isPressed || FIELDS.has(role) || (CONTROLS.has(role) && role !== 'link' && fold(name).startsWith(wanted));
}

function fitsOf(element: Element, label: string, wanted: string, isPressed: boolean): Fit[] {
  const { name, value, role, rect } = element;
  if (name === label) return [{ fit: FIT.exact, rect }];
  // "Format…" opens a dialog, and must not be taken for the menu "Format" that holds it.
  if (ELLIPSIS.test(label) && !ELLIPSIS.test(name) && role === 'menuitem') return [];
  if (fold(name) === wanted) return [{ fit: FIT.folded, rect }];
  if (element.alias && fold(element.alias) === wanted) return [{ fit: FIT.folded, rect }];
  if (element.caption && fold(element.caption) === wanted) return [{ fit: FIT.value, rect }];
  const guesses = [guessOf(element), element.hint, element.hint?.replace(STATE_WORD, ''), element.pictured];
  if (guesses.some((guess) => guess && fold(guess) === wanted)) return [{ fit: FIT.guess, rect }];
  if (isFromOcr(element)) return fitsByOcr(element, label, isPressed);
  if (value && value.length < 1000 && fold(value) === wanted) return [{ fit: FIT.value, rect }];
  return fitsInPart(element, wanted, isPressed) ? [{ fit: FIT.part, rect }] : [];
}

function preferring<T>(items: T[], isBetter: (item: T) => boolean): T[] {
  const better = items.filter(isBetter);
  return better.length > 0 ? better : items;
}

/** A word in bold is not listed apart from its sentence, so one that stands by itself is meant. */
export function standingAlone<T extends Match>(matches: T[]): T[] {
  return preferring(matches, ({ element }) => !(element.quiet && isInSentence(element)));
}

/** A cell or a row is named after the control in it, but a click on its middle may miss that. */
function isMereHolder(holder: Element, { role }: Element): boolean {
  return ['cell', 'row', 'listitem'].includes(holder.role) && CONTROLS.has(role) && !ITEMS.has(role);
}

/** Whether `outer` stands for both. */
function isSameTarget(inner: Match, outer: Match): boolean {
  if (isInside(outer.element, inner.element)) return isMereHolder(inner.element, outer.element);
  if (isMereHolder(outer.element, inner.element)) return false;
  if (isInside(inner.element, outer.element)) return !isInPopup(inner.element) || is(inner.element, 'offscreen');
  return isFromOcr(inner.element) && !isFromOcr(outer.element) && liesOn(inner.rect, outer.rect);
}

function liesOn(inner: Rect | null, outer: Rect | null): boolean {
  return inner !== null && outer !== null && contains(outer, centerOf(inner));
}

/** The tab of the page that shows only repeats its title, and a part of that names nothing on the page. */
function isOwnTab(tab: Element, elements: readonly Element[]): boolean {
  if (tab.role !== 'tab' || isIn(tab, 'document')) return false;
  return elements.some((page) => page.role === 'document' && page.name && tab.name.startsWith(page.name));
}

/** A page's "Close" is meant rather than the browser's. A cell or a paragraph that only holds the word is not. */
function withoutFrame<T extends Match & Fit>(matches: T[]): T[] {
  const isNamedOnPage = ({ element, fit }: T): boolean =>
    isIn(element, 'document') && (fit !== FIT.value || element.caption !== undefined);
  if (!matches.some(isNamedOnPage)) return matches;
  return matches.filter(({ element }) => isFromOcr(element) || isIn(element, 'document', 'dialog', 'alert'));
}

/**
 * After a sign-in, a browser offers to save it in a bubble that stays over the next pages. Its "Username" and "Password"
 * are not those of the page, even of one that has yet to load. A prompt that is meant to be filled in takes the focus.
 */
function withoutBubble<T extends Match>(matches: T[], elements: readonly Element[]): T[] {
  const bubbles = matches
    .flatMap(({ element, whole }) => (whole && TYPABLE.has(element.role) && closest(element, 'alert')) || [])
    .filter((bubble) => !isIn(bubble, 'document') && elements.some(({ frame }) => frame))
    .filter((bubble) => !elements.some((each) => is(each, 'focused') && isInside(each, bubble)));
  return matches.filter(({ element }) => !bubbles.some((bubble) => isOrIsIn(element, bubble)));
}

/** Words above a table stand for it, unless they are pressed: they may be a command, and its middle is just any row. */
function wordsOrGrid<T extends Match>(matches: T[], wanted: string, isPressed: boolean): T[] {
  const isOnlyBelow = ({ element }: T): boolean => isGrid(element) && fold(element.caption ?? '') === wanted;
  const rest = isPressed ? preferring(matches, (match) => !isOnlyBelow(match)) : matches;
  return rest.some(({ element }) => isGrid(element)) ? rest.filter(({ element }) => element.role !== 'text') : rest;
}

/** A combo box's arrow may have the name of a real button, such as "Open". */
const isArrow = ({ role, parent }: Element): boolean => role === 'button' && parent?.role === 'combobox';

/** The best matches, in document order. More than one means that the label is ambiguous. */
export function matchLabel(
  elements: readonly Element[],
  label: string,
  { prefers, isPressed = false }: MatchOptions = {},
): Match[] {
  const wanted = fold(label);
  const named = elements
    .filter(({ parent, role }) => role !== 'window' && role !== 'document' && (parent || role !== 'dialog'))
    .flatMap((element) =>
      fitsOf(element, label.trim(), wanted, isPressed).map(({ fit, rect }) => ({
        element,
        rect,
        fit,
        whole: fit <= FIT.value,
      })),
    )
    .filter(({ element, whole }) => whole || !isOwnTab(element, elements));
  const all = withoutBubble(named, elements);
  // An icon that is listed by a guess is meant too, rather than a word of a sentence.
  const listed = all.some(({ fit }) => fit === FIT.guess) ? standingAlone(all) : all;
  let matches = preferring(listed, ({ whole }) => whole);
  // A field and its caption are one target, however each is punctuated. An open menu hides what is under it.
  if (matches.some(({ whole }) => whole)) {
    if (prefers) matches = preferring(matches, ({ element }) => prefers(element));
    matches = preferring(matches, ({ element }) => !isArrow(element));
    matches = preferring(matches, ({ element }) => isInPopup(element) && !is(element, 'offscreen'));
  }
  matches = preferring(withoutFrame(matches), ({ element }) => CONTROLS.has(element.role) || isFromOcr(element));
  matches = wordsOrGrid(matches, wanted, isPressed);
  const best = Math.min(...matches.map(({ fit }) => fit));
  matches = matches.filter(({ fit }) => fit === best);
  matches = standingAlone(matches);
  return matches.filter((match) => !matches.some((other) => other !== match && isSameTarget(match, other)));
}

function flat(words: string): string {
  return fold(words.replaceAll('\t', ' '));
}

function showsText(element: Element, text: string, holds: (whole: string, part: string) => boolean): boolean {
  const wanted = flat(text);
  if ([element.name, element.value ?? ''].some((each) => holds(flat(each), wanted))) return true;
  return isFromOcr(element) && fitsByOcr(element, wanted, false).length > 0;
}

/** Whether the text shows anywhere in the element's name or value. */
export function holdsText(element: Element, text: string): boolean {
  return (
    showsText(element, text, (whole, part) => whole.includes(part)) ||
    (isFromOcr(element) && mayBeMisread(element, flat(text)))
  );
}

/** The same, but not from the middle of a word or of a number: "saved" is not in "Unsaved", nor "18" in "187". */
export function saysText(element: Element, text: string): boolean {
  return showsText(element, text, (whole, part) => holdsWords(whole, part, DIGIT));
}

/** Where a text shows as whole words, in a name or a value. */
export function placesOfText(elements: readonly Element[], text: string): Match[] {
  const wanted = flat(text);
  return elements.flatMap((element): Match[] => {
    if (isFromOcr(element)) {
      return fitsByOcr(element, text, false).map(({ fit, rect }) => ({ element, rect, whole: fit < FIT.part }));
    }
    const texts = [element.name, element.value?.slice(0, 1000) ?? ''].map(flat);
    if (!texts.some((each) => holdsWords(each, wanted))) return [];
    return [{ element, rect: element.rect, whole: texts.includes(wanted) }];
  });
}

/** The likest names, each once. A name that shares less than half with the label is no help. */
export function nearestTo(label: string, elements: readonly Element[], count = 5): Element[] {
  const wanted = fold(label);
  const share = (name: string): number => distance(wanted, name) / Math.max(wanted.length, name.length);
  const cost = (name: string): number => {
    const isPart = name.includes(wanted) || holdsWords(wanted, name);
    return Math.min(share(name), isPart ? PART_COST : 1, PART_COST + share(name.slice(0, wanted.length)));
  };
  const ranked = elements
    .filter(({ name, quiet }) => name && !quiet)
    .map((element) => ({ element, cost: cost(fold(element.name).slice(0, 200)) }))
    .filter(({ cost }) => cost <= MOST_COST)
    .sort((a, b) => a.cost - b.cost)
    .map(({ element }) => element);
  const isFirst = ({ name, role }: Element, index: number): boolean =>
    ranked.findIndex((other) => other.name === name && other.role === role) === index;
  return ranked.filter(isFirst).slice(0, count);
}
