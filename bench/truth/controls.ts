/** Random controls for the cases. Each `add` puts one in the scene. */
import type { Draft } from './draft.js';
import type { Button, Choice, Control, Field, Rows, Table, Toggle } from './scene.js';
import { BIRDS } from './words.js';

/** Now and then a control has a twin whose name holds its own, as "Don't save" holds "Save". */
function addWithTwin<T extends Control>(draft: Draft, control: T): T {
  if (draft.oneIn(5)) {
    const label = draft.pick([`Never ${control.label.toLowerCase()}`, `${control.label} again`]);
    draft.add({ ...control, id: draft.id(), label, disabled: false, readOnly: false, cover: undefined });
  }
  return draft.add(control);
}

export function newField(draft: Draft, given: Partial<Field> = {}): Field {
  const value = draft.oneIn(2) ? '' : draft.prose(2);
  return { type: 'field', id: draft.id(), label: draft.caption(), style: 'plain', value, ...given };
}

export function addField(draft: Draft, given: Partial<Field> = {}): Field {
  return addWithTwin(draft, newField(draft, { loose: draft.oneIn(5), ...given }));
}

export function newButton(draft: Draft, given: Partial<Button> = {}): Button {
  return { type: 'button', id: draft.id(), label: draft.command(), style: 'button', ...given };
}

export function addButton(draft: Draft, given: Partial<Button> = {}): Button {
  return addWithTwin(draft, newButton(draft, given));
}

export function addToggle(draft: Draft, style: Toggle['style'], given: Partial<Toggle> = {}): Toggle {
  const label = draft.caption();
  return addWithTwin(draft, { type: 'toggle', id: draft.id(), label, style, on: draft.oneIn(2), ...given });
}

export function addChoice(draft: Draft, style: Choice['style'], count: number, given: Partial<Choice> = {}): Choice {
  const options = draft.items(count);
  const chosen = [draft.pick(options)];
  const names = { id: draft.id(), label: draft.caption() };
  return draft.add({ type: 'choice', ...names, style, make: 'native', options, chosen, ...given });
}

export function addRows(draft: Draft): Rows {
  const names = { id: draft.id(), label: draft.caption(), action: draft.command() };
  const menu = [draft.command(), draft.command()];
  return draft.add({ type: 'rows', ...names, rows: draft.items(draft.between(3, 7)), menu });
}

export function addTable(draft: Draft, count: number, firstHead = draft.caption()): Table {
  const id = draft.id();
  const rows = Array.from({ length: count }, (_, row) => [
    `${id.toUpperCase()}-${1000 + row}`,
    `${draft.pick(BIRDS).toLowerCase()}s ${draft.prose(2)}`,
    `${draft.between(100, 999)}.${draft.digits(2)}`,
  ]);
  const head = [firstHead, draft.caption(), draft.caption()];
  return draft.add({ type: 'table', id, label: draft.caption(), head, rows });
}
