/** Knows the true state of every control of the page, and all input that reached one. scene.ts has the shapes. */
const NO_KEYS = new Set(['Control', 'Shift', 'Alt', 'AltGraph', 'Meta', 'CapsLock', 'Escape']);

/** By a control's id, the functions that give its value and its selection, and those that follow a cue. */
export const values = new Map();
export const selections = new Map();
export const cues = new Map();
let events = [];

export function note(kind, id) {
  events.push({ id, kind });
}

function noteAt(kind, { target }) {
  const id = target.closest?.('[data-id]')?.dataset.id;
  if (id) note(kind, id);
}

addEventListener('pointerdown', (event) => noteAt('press', event), true);
addEventListener('keydown', (event) => NO_KEYS.has(event.key) || noteAt('key', event), true);
addEventListener('input', (event) => noteAt('change', event), true);

export function forget() {
  for (const each of [values, selections, cues]) each.clear();
}

const readAll = (readers) => Object.fromEntries([...readers].map(([id, read]) => [id, String(read())]));

export function report() {
  const open = document.querySelector('select:open, dialog[open], :is(.popup, .backdrop):not([hidden])') !== null;
  const taken = events;
  events = [];
  return { values: readAll(values), selections: readAll(selections), events: taken, open };
}
