/** Typing opens the editor of a grid's cell. In a mere list it finds a row instead, which Enter would then open. */
import { centerOf, contains } from '../../../util/geometry.js';
import type { Element } from '../../see/element.js';
import { type Batch, SURE_EFFECT_MS } from '../batch.js';
import { openPopups } from '../mouse.js';
import type { StepOutcome } from '../outcome.js';
import { notConfirmed } from '../target-errors.js';
import { focusedNow } from './focus-field.js';
import { takesText } from './key-receiver.js';
import { isLaidOut } from './laid-out.js';
import { confirmText } from './text-read-back.js';

const EDITOR_MS = 500;

const textOf = ({ value, name }: Element): string => value ?? name;

/** A cell's id changes with its text, so it is found by its node. */
async function confirmCell(batch: Batch, cell: Element, text: string): Promise<StepOutcome> {
  let shown: string | undefined;
  const isHeld = await batch.until(SURE_EFFECT_MS, async () => {
    const now = (await batch.view('tree')).elements.find(({ node }) => node === cell.node);
    shown = now && textOf(now);
    return (shown !== undefined && isLaidOut(shown, text, false)) || undefined;
  });
  if (isHeld) return { outcome: 'confirmed', ...(shown !== text && { value: shown }) };
  if (shown === undefined) return { outcome: 'sent', detail: 'the cell has gone, so not read back' };
  throw notConfirmed('The cell does not hold what was typed.', shown);
}

export async function typeIntoGrid(
  batch: Batch,
  cell: Element,
  { text, keys }: { text: string; keys: string },
  send: (text: string) => Promise<unknown>,
): Promise<StepOutcome> {
  await send(text);
  const isDrawn = (await batch.effect(SURE_EFFECT_MS)).outcome !== 'no_change';
  const isEditor = (each: Element | undefined): boolean =>
    !!each?.rect && !!cell.rect && takesText(each) && contains(each.rect, centerOf(cell.rect));
  await batch.until(EDITOR_MS, async () => isEditor(await focusedNow(batch)) || undefined);
  const focused = await focusedNow(batch);
  if (focused && isEditor(focused)) {
    const done = await confirmText(batch, { field: { ...focused, value: '' }, text, replace: true });
    await send(keys);
    return done;
  }
  // Some toolkits leave the editor out of their tree.
  const isStill = focused?.node === cell.node && (await openPopups(batch)).length === 0;
  if (!isDrawn || !isStill) throw notConfirmed('The cell opened no editor, so it did not take the text.', textOf(cell));
  if (keys === '') return { outcome: 'sent', detail: 'not read back until Enter ends the edit' };
  await send(keys);
  return confirmCell(batch, cell, text);
}
