/** Types a block into a spreadsheet, whose cells show their new text only once the cursor has left them. */
import { type Address, addressOf, columnName } from '../../../platform/cell-address.js';
import { quoted } from '../../../util/quoted.js';
import { type Element, focusedElement, is } from '../../see/element.js';
import type { Batch } from '../batch.js';
import type { StepOutcome } from '../outcome.js';
import { press } from '../press.js';
import { notConfirmed } from '../target-errors.js';
import { differsOnlyInStyle, isLaidOut } from './laid-out.js';

const ADDRESS = /^([A-Z]{1,3})(\d+)$/;
const CURSOR_MS = 2000;
/** A formula shows its result, and a number or a date may be rounded or put in words. */
const CONVERTED = /^[='+-]|^[^\p{L}]*$|^[\d\s:]+[ap]m$|\d.*\b\p{L}{3}\b.*\d/iu;

const CORRECTED = 'All was typed. If the sheet corrected that cell, fill it alone with method:"paste".';

interface CellEntry {
  address: string;
  text: string;
  /** The Tab or Enter that follows it. */
  key: string;
}

export function isSheetCell(element: Element): boolean {
  return element.role === 'cell' && is(element, 'editable') && ADDRESS.test(element.name);
}

/** Enter goes back to the column in which the tabs began. The last entry is where the cursor ends. */
function entriesOf(start: Element, block: string): CellEntry[] {
  const first = addressOf(start.name) as Address;
  return block.split('\n').flatMap((line, row, lines) => {
    return line.split('\t').map((text, index, texts) => {
      const key = index < texts.length - 1 ? '\t' : row < lines.length - 1 ? '\n' : '';
      return { address: `${columnName(first.column + index)}${first.row + row + 1}`, text, key };
    });
  });
}

/** A sheet completes a word from the others of its column, and the next key would take that along. */
function wouldBeCompleted({ address, text }: CellEntry, known: CellEntry[]): boolean {
  const columnOf = (each: string): string => each.replace(/\d+$/, '');
  const completes = (other: CellEntry): boolean =>
    columnOf(other.address) === columnOf(address) &&
    other.text.length > text.length &&
    other.text.toLowerCase().startsWith(text.toLowerCase());
  return !CONVERTED.test(text) && known.some(completes);
}

function cellsOf(elements: readonly Element[]): Map<string, string> {
  const cells = elements.filter(({ role, name }) => role === 'cell' && ADDRESS.test(name));
  return new Map(cells.map(({ name, value = '' }) => [name, value]));
}

function compare(entries: CellEntry[], cells: Map<string, string>): StepOutcome {
  const unread: string[] = [];
  const restyled: string[] = [];
  for (const { address, text } of entries) {
    const value = cells.get(address);
    if (value === text) continue;
    if (value && (differsOnlyInStyle(value, text.replace(/^'/, '')) || isLaidOut(value, text, false))) {
      restyled.push(`${address} as ${quoted(value, 40)}`);
    } else if (value === undefined || (value !== '' && CONVERTED.test(text)) || text.startsWith('=')) {
      unread.push(address);
    } else throw notConfirmed(`Cell ${address} does not hold what was typed.`, value).with({ remediation: CORRECTED });
  }
  const listed = (items: string[]): string => items.slice(0, 3).join(', ') + (items.length > 3 ? '…' : '');
  if (unread.length === 0) return { outcome: 'confirmed', ...(restyled.length > 0 && { detail: listed(restyled) }) };
  return { outcome: 'sent', detail: `not read back in ${listed(unread)} (a formula, a format or out of view)` };
}

async function readBlock(batch: Batch, entries: CellEntry[]): Promise<StepOutcome> {
  const last = entries.at(-1) as CellEntry;
  const hasArrived = (focused: Element | undefined): boolean =>
    last.text === ''
      ? focused?.name === last.address
      : !!focused?.value && (focused.role === 'textbox' || focused.value === last.text);
  const elements = await batch.until(CURSOR_MS, async () => {
    const view = (await batch.isOpen()) ? await batch.view('tree') : undefined;
    return view && hasArrived(focusedElement(view.elements)) ? view.elements : undefined;
  });
  // Hidden rows and a selected range lead the cursor another way.
  if (!elements) return { outcome: 'sent', detail: `not read back, as the cursor did not end in ${last.address}` };
  const cells = cellsOf(elements).set(last.address, focusedElement(elements)?.value ?? '');
  const done = compare(
    entries.filter(({ text }) => text !== ''),
    cells,
  );
  if (focusedElement(elements)?.role !== 'textbox') return done;
  return { ...done, detail: [done.detail, `${last.address} is still being edited`].filter(Boolean).join(', ') };
}

export async function typeIntoSheet(
  batch: Batch,
  start: Element,
  block: string,
  send: (text: string) => Promise<unknown>,
): Promise<StepOutcome> {
  const entries = entriesOf(start, block);
  const { elements } = await batch.view('tree');
  const known = [...cellsOf(elements)].map(([address, text]) => ({ address, text, key: '' }));
  let pending = '';
  for (const entry of entries) {
    pending += entry.text;
    if (wouldBeCompleted(entry, known)) {
      // A further character takes the suggestion's place, and can then be deleted, which also ends the suggesting.
      await send(`${pending}~`);
      await press(batch, 'backspace');
      pending = '';
    }
    pending += entry.key;
    known.push(entry);
  }
  await send(pending);
  if (/[^\n\t]/.test(block)) return readBlock(batch, entries);
  return batch.effect();
}
