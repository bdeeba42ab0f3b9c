/** Reads a word processor's document. Only the paragraphs in view are its children, but each leads to the next. */

import { type Address, addressOf } from '../../../cell-address.js';
import type { Passage } from '../../../document.js';
import type { Element } from '../element.js';
import { BREAK, block, lengthOf, NEW_LINE, ownText, type Reading, row } from './reading.js';

const FLOWS = { to: 10, from: 11 };
const BODY = ['paragraph', 'heading'];
/** These hold paragraphs of the body. Any other child, such as a footnote or a frame, has a flow of its own. */
const BODY_HOLDERS = ['table', 'table-cell', 'section'];

interface Paragraph {
  passages: Passage[];
  text: string;
  cell: (Address & { id: string }) | undefined;
}

async function firstParagraph(holder: Element): Promise<Element | undefined> {
  for (const child of await holder.children()) {
    const kind = await child.role();
    const found = BODY.includes(kind) ? child : BODY_HOLDERS.includes(kind) && (await firstParagraph(child));
    if (found) return found;
  }
  return undefined;
}

async function describe(element: Element, document: Element): Promise<Paragraph> {
  const [text, parent] = await Promise.all([element.text(0, -1), element.parent()]);
  if (text === undefined) throw new Error('a paragraph has gone');
  const address = parent && parent.id !== document.id ? addressOf(await parent.name()) : undefined;
  return { passages: ownText(element, text), text, cell: address && parent && { ...address, id: parent.id } };
}

/** The paragraphs that follow one in a direction, and what to end with if there are more. */
async function follow(reading: Reading, document: Element, from: Element, relation: number) {
  const paragraphs: Paragraph[] = [];
  const seen = new Set([from.id]);
  let [next] = await from.relations(relation);
  for (let characters = 0; next && !seen.has(next.id); ) {
    const stop = reading.stopAfter(relation === FLOWS.to ? characters : 0);
    if (stop) return { paragraphs, stop };
    seen.add(next.id);
    const [paragraph, after]: [Paragraph, Element[]] = await Promise.all([
      describe(next, document),
      next.relations(relation),
    ]);
    paragraphs.push(paragraph);
    characters += lengthOf(paragraph.passages);
    [next] = after;
  }
  return { paragraphs };
}

/** A paragraph that runs over the end of a page comes as two. */
function runsOn({ text }: Paragraph, next: Paragraph | undefined): boolean {
  return text.endsWith(' ') && !next?.cell && /^\p{Ll}/u.test(next?.text ?? '');
}

function layOut(paragraphs: Paragraph[]): Passage[] {
  let cells: Passage[][] = [];
  return paragraphs.flatMap((paragraph, index) => {
    const { passages, cell } = paragraph;
    const next = paragraphs[index + 1];
    if (!cell) return runsOn(paragraph, next) ? passages : [...passages, NEW_LINE];
    if (paragraphs[index - 1]?.cell?.id !== cell.id) cells.push([]);
    cells.at(-1)?.push(...passages, BREAK);
    if (next?.cell?.row === cell.row) return [];
    const line = row(cells);
    cells = [];
    return line;
  });
}

/** Undefined if no paragraph of the body is in view. `readOther` is for the headers, notes and frames that are. */
export async function readFlow(
  reading: Reading,
  document: Element,
  readOther: (element: Element) => Promise<Passage[]>,
): Promise<Passage[] | undefined> {
  const anchor = await firstParagraph(document);
  if (!anchor) return undefined;
  const before = await follow(reading, document, anchor, FLOWS.from);
  if (before.stop) return [before.stop];
  const [own, after] = await Promise.all([describe(anchor, document), follow(reading, document, anchor, FLOWS.to)]);
  const body = layOut([...before.paragraphs.reverse(), own, ...after.paragraphs]);
  if (after.stop) return [...body, after.stop];
  reading.gaps.add('margins');
  const others = await reading.each(await document.children(), async (child) =>
    [...BODY, ...BODY_HOLDERS].includes(await child.role()) ? [] : block(await readOther(child)),
  );
  return [...body, ...others.flat()];
}
