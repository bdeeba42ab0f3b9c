import { readClipboard } from '../../desktop/clipboard.js';
import { requireDevice } from '../../platform/require.js';
import { invalidArgument } from '../../protocol/errors.js';
import * as field from '../../protocol/fields.js';
import { intersect } from '../../util/geometry.js';
import type { Batch } from '../act/batch.js';
import { atMostOne } from '../act/field-rules.js';
import { defineStep, type StepOf } from '../act/step-record.js';
import { hasTarget, TARGET_FIELDS, validateTarget } from '../act/target.js';
import { PART_CHARACTERS, partOf } from '../read/parts.js';
import { readOn } from '../read/read-on.js';
import { elementToRead } from '../read/target.js';
import { textOfElements } from '../read/tree-text.js';
import { isWhole, lackNote, mainContentOf, plainText, type WholeText } from '../read/whole-text.js';
import { type Element, is, isFromOcr, isInside, TOGGLES, tickStateOf } from '../see/element.js';
import { fold, outline } from '../see/fold.js';
import { hidesText } from '../see/tree.js';
import type { View } from '../see/view-types.js';

const HOLDERS = ['table', 'tree', 'list', 'document'];

const WORDING = /[\p{L}\p{N}]{3}/u;

const STEP_FIELDS = {
  ...TARGET_FIELDS,
  source: field.choice(['clipboard']).optional().describe('In place of a target'),
  as: field.words.optional().describe("Names the value in the reply's `outputs`, and in the table of `run --out`"),
  offset: field
    .integer(0, 100_000_000)
    .optional()
    .describe(
      `Gives at most ${PART_CHARACTERS} characters from here, and the next offset as \`more\`. 0 if there is no target or source`,
    ),
};
type Step = StepOf<typeof STEP_FIELDS>;

/** What an element says by itself. Undefined if its text is in its parts, or may be longer than a tree has it. */
function ownContentOf(element: Element, { elements, truncated }: View): WholeText | undefined {
  const { role, value, name, parent } = element;
  if (isFromOcr(element)) return plainText(name, ['ocr']);
  if (role === 'terminal' || is(element, 'multiline') || hidesText(element)) return undefined;
  if (value !== undefined) return plainText(value);
  if (TOGGLES.has(role)) return plainText(tickStateOf(element) ?? name);
  if (role === 'cell' && parent?.role === 'table' && element.quiet) return plainText('');
  const inside = elements.filter((each) => !each.quiet && isInside(each, element));
  if (role !== 'listbox') return inside.length > 0 || HOLDERS.includes(role) ? undefined : plainText(name);
  const selection = inside.filter((each) => is(each, 'selected')).map((each) => each.value ?? each.name);
  return plainText(selection.join('\n'), truncated ? ['tree'] : []);
}

async function readTarget(batch: Batch, step: Step, offset: number | undefined): Promise<WholeText> {
  const root = await elementToRead(batch, step);
  const view = await batch.view('tree');
  const told = ownContentOf(root, view) ?? (await readOn(batch.context, view, offset, root));
  if (told.text || !told.lacks.includes('ocr')) return told;
  const seen = await batch.view('thorough');
  if (seen.unread) throw seen.unread;
  return plainText(textOfElements(drawnIn(seen, root, ''), undefined), ['ocr']);
}

/** What OCR read in the content's place, but for what the program has told and for the stray letters of icons. */
function drawnIn({ elements }: View, content: Element | undefined, told: string): Element[] {
  const known = outline(fold(told.replaceAll('\t', ' ')));
  const isNew = ({ name }: Element): boolean => !told || (WORDING.test(name) && !known.includes(outline(fold(name))));
  const isInContent = ({ rect }: Element): boolean => !content?.rect || (!!rect && !!intersect(content.rect, rect));
  const drawn = elements.filter((each) => isFromOcr(each) && isInContent(each) && isNew(each));
  // Text that could not be read keeps its place, as a mark.
  return drawn.map((each) => (each.unreadable ? { ...each, quiet: false } : each));
}

/** OCR stands in where the program tells nothing, as of a terminal or a canvas. */
async function readWindow(batch: Batch, offset: number | undefined): Promise<WholeText> {
  const view = await batch.view('tree');
  const told = await readOn(batch.context, view, offset);
  if (told.lacks.includes('length')) return told;
  const seen = await batch.view('normal');
  const drawn = textOfElements(drawnIn(seen, mainContentOf(view), told.text), undefined);
  if (told.text) return drawn ? plainText(`${told.text}\n${drawn}`, [...told.lacks, 'drawn']) : told;
  if (!drawn && seen.unread) throw seen.unread;
  return !drawn && mainContentOf(view) ? told : plainText(drawn, ['ocr']);
}

async function readStep(batch: Batch, step: Step, offset: number | undefined): Promise<WholeText> {
  if (hasTarget(step)) return readTarget(batch, step, offset);
  if (!step.source) return readWindow(batch, offset);
  await batch.settle();
  return plainText(await readClipboard(batch.context));
}

export default defineStep({
  name: 'read',
  summary:
    "Gives a field's whole value, a list's selection, a table's rows, other text, or the clipboard. With no target, the window's whole page, document, sheet or terminal. Never a password.",
  checkSummary:
    'That the value is whole, and came from the program or the clipboard. It is `sent`, with the reason, if OCR read it, or a part is missing or is a secret.',
  help: 'target or source, else the whole document; offset',
  fields: STEP_FIELDS,
  audit: {},
  onlyWatches: true,
  worksInWindow: ({ source }) => !source,
  async validate(step, context) {
    await validateTarget(step, context);
    atMostOne(step, ['ref', 'label', 'x', 'source']);
    if (step.source) requireDevice(context.backend, 'clipboard');
  },
  async run(batch, step) {
    const offset = step.offset ?? (hasTarget(step) || step.source ? undefined : 0);
    const { text, lacks } = await readStep(batch, step, offset);
    if (offset && offset > [...text].length && isWhole(lacks)) {
      throw invalidArgument('offset', `is beyond the text, which has ${[...text].length} characters`);
    }
    const part = offset === undefined ? { value: text } : partOf(text, offset);
    const all = batch.context.secrets.isMarkedIn(part.value) ? [...lacks, 'secret' as const] : lacks;
    const detail = lackNote(all);
    return { outcome: isWhole(all) ? 'confirmed' : 'sent', ...part, ...(detail && { detail }) };
  },
});
