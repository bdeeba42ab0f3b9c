/** Joins the pieces that bold type, links and spans make of a sentence. */
import { intersect, type Rect, union } from '../../util/geometry.js';
import { ancestorsOf, CONTROLS, type Element, FIELDS, is, isOrIsIn, TOGGLES } from './element.js';

/** The widest gap between two pieces on one line, in heights of the line. */
const GAP = { spaced: 0.7, touching: 0.15 };
const BLOCKS = new Set(['heading', 'listitem', 'cell', 'document', 'dialog', 'alert']);

interface Piece {
  element: Element;
  rect: Rect;
  /** Whether a space comes between it and the piece before. */
  isSpaced: boolean;
}

/** The parents of text, and those of fields. */
type Holders = Record<'prose' | 'labels', ReadonlySet<Element | undefined>>;

/** The nearest element that holds both. */
function holderOf(first: Element, second: Element): Element | undefined {
  const outer = new Set(ancestorsOf(first));
  return ancestorsOf(second).find((each) => outer.has(each));
}

/** The box of text that wraps holds all of its lines, so it overlaps its neighbours. */
function follows({ rect: last }: Piece, { rect: next, isSpaced }: Piece): boolean {
  const line = Math.min(last.height, next.height);
  const gap = next.x - last.x - last.width;
  const shared = Math.min(last.y + last.height, next.y + next.height) - Math.max(last.y, next.y);
  if (shared <= line / 2) return isSpaced && next.y > last.y && shared > -line && next.x <= last.x;
  const wraps = Math.max(last.height, next.height) > 1.6 * line || intersect(last, next) !== undefined;
  return gap <= line * (isSpaced ? GAP.spaced : GAP.touching) && (wraps || gap >= -2);
}

/** Pieces flow together only in an element that has text of its own, and not across the edge of a block in it. */
function continues(last: Piece, next: Piece, { prose, labels }: Holders): boolean {
  const holder = holderOf(last.element, next.element);
  if (!holder || !prose.has(holder)) return false;
  const isInBlock = ({ element }: Piece): boolean => {
    const ancestors = ancestorsOf(element);
    return ancestors.slice(0, ancestors.indexOf(holder)).some((each) => BLOCKS.has(each.role) || labels.has(each));
  };
  const hasOwnText = [last, next].some(({ element }) => element.parent === holder);
  if (!hasOwnText && !(next.isSpaced && next.rect.x > last.rect.x)) return false;
  return !isInBlock(last) && !isInBlock(next) && follows(last, next);
}

/** The texts and links of each document in their order, cut wherever anything else comes between. */
function runsOf(elements: readonly Element[]): Piece[][] {
  const parentsOf = (fits: (each: Element) => boolean) => new Set(elements.filter(fits).map(({ parent }) => parent));
  const holders = {
    prose: parentsOf(({ role, name }) => role === 'text' && name !== ''),
    labels: parentsOf(({ role }) => FIELDS.has(role) || TOGGLES.has(role)),
  };
  const runs: Piece[][] = [[]];
  let isSpaced = false;
  for (const element of elements) {
    const { role, name, rect, written = name } = element;
    const ancestors = ancestorsOf(element);
    if (!ancestors.some((each) => each.role === 'document')) continue;
    const isInLink = ancestors.some((each) => each.role === 'link');
    const isPiece = (role === 'text' || role === 'link') && name !== '' && rect !== null;
    if (isPiece && !isInLink) {
      const piece = { element, rect, isSpaced: isSpaced || /^\s/.test(written) };
      const last = runs.at(-1)?.at(-1);
      if (last && continues(last, piece, holders)) runs.at(-1)?.push(piece);
      else runs.push([piece]);
      isSpaced = false;
    } else if (!isInLink && (CONTROLS.has(role) || written.includes('\n'))) runs.push([]);
    if (role === 'text') isSpaced = /\s$/.test(written) || (isSpaced && name === '');
  }
  return runs.filter((run) => run.length > 1 && run.some(({ element }) => element.role === 'text'));
}

/** Makes the sentence the parent of its pieces. Returns it, and the element that it goes before. */
function join(run: Piece[], contents: ReadonlyMap<Element, Element[]>): [before: Element, sentence: Element] {
  const parts = run.map(({ element }) => element);
  const [first] = parts as [Element];
  const holder = ancestorsOf(first).find((outer) => parts.every((part) => ancestorsOf(part).includes(outer)));
  // A span goes into the sentence with its text, unless it holds more.
  const tops = parts.map((part) => {
    const top = [part, ...ancestorsOf(part)].find(({ parent }) => parent === holder) as Element;
    const isOwn = (each: Element): boolean => parts.some((own) => isOrIsIn(each, own));
    if (top === part) return part;
    if (is(top, 'clickable')) part.states = [...part.states, 'clickable'];
    return (contents.get(top) ?? []).every(isOwn) ? top : part;
  });
  const shown = run.filter(({ element }) => !is(element, 'offscreen'));
  const { id, node, hwnd } = parts.find(({ role }) => role === 'text') as Element;
  const sentence: Element = {
    id: `${id}/sentence`,
    ...(node !== undefined && { node }),
    hwnd,
    parent: holder,
    role: 'text',
    name: run.map(({ element, isSpaced }, index) => (index > 0 && isSpaced ? ' ' : '') + element.name).join(''),
    value: undefined,
    states: shown.length > 0 ? [] : ['offscreen'],
    rect: union((shown.length > 0 ? shown : run).map(({ rect }) => rect)),
    isSentence: true,
    quiet: false,
  };
  for (const top of tops) top.parent = sentence;
  return [tops[0] as Element, sentence];
}

/** The same elements, with a sentence before each run of pieces. The pieces stay, as a label may name one. */
export function withSentences(elements: readonly Element[]): Element[] {
  const runs = runsOf(elements);
  if (runs.length === 0) return [...elements];
  const contents = new Map(elements.map((element) => [element, [] as Element[]]));
  for (const element of elements.filter(({ name, role }) => name !== '' || CONTROLS.has(role))) {
    for (const holder of ancestorsOf(element)) contents.get(holder)?.push(element);
  }
  const sentences = new Map(runs.map((run) => join(run, contents)));
  return elements.flatMap((element) => [sentences.get(element) ?? [], element].flat());
}
