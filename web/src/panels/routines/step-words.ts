/** A routine's steps in words for a person. Blanks stay in them as `{{name}}`. */
import type { AnyStep } from '../../../../src/protocol/routine.js';

const quoted = (text: unknown): string => `“${String(text)}”`;
const after = (word: string, text: unknown): string | false => text !== undefined && `${word} ${quoted(text)}`.trim();
const chord = (keys: unknown): string => [keys].flat().join('+');

function target({ label, role, near, nth }: AnyStep, word = ''): string | false {
  const name = label === undefined ? role && `the ${role}` : quoted(label);
  return !!name && [word, name, after('near', near), nth && `(number ${nth})`].filter(Boolean).join(' ');
}

function clickVerb({ button = 'left', clicks = 1 }: AnyStep): string {
  if (button === 'right' || button === 'secondary') return 'Right-click';
  return clicks === 2 ? 'Double-click' : 'Click';
}

function checkWords(step: AnyStep): unknown[] {
  const { checked = true } = step;
  if (typeof checked === 'string' && checked.includes('{{')) return ['Set', target(step), 'to', checked];
  return [String(checked) === 'false' ? 'Untick' : 'Tick', target(step)];
}

const CONDITIONS: Record<string, (label: string) => string> = {
  text: (label) => `${label} shows`,
  text_gone: (label) => `${label} has gone`,
  window: (label) => `the window ${label} is open`,
  window_gone: (label) => `the window ${label} has closed`,
  change: () => 'something changes',
  stable: () => 'nothing changes any more',
  cleared: (label) => (label ? `${label} is empty again` : 'the form is empty again, or closed'),
};

const WORDS: Record<string, (step: AnyStep) => unknown[]> = {
  check: checkWords,
  click: (step) => [clickVerb(step), target(step), step.modifiers && `with ${chord(step.modifiers)}`],
  close: ({ title }) => ['Close the window', after('', title)],
  copy: ({ text }) => ['Put', quoted(text), 'on the clipboard'],
  drag: (step) => ['Drag', target(step), target({ do: 'drag', label: step.to_label, near: step.to_near }, 'to')],
  focus: ({ title }) => [after('Go to the window', title)],
  hold: ({ keys, seconds }) => ['Hold', chord(keys), `for ${seconds} s`],
  key: ({ keys, repeat }) => ['Press', chord(keys), Number(repeat) > 1 && `${repeat} times`],
  launch: ({ app, url, file, args = [] }) => [after('Open', app ?? url ?? file), ...[args].flat().map(quoted)],
  menu: (step) => ['Choose', [step.path].flat().map(quoted).join(' › '), 'in the menu', target(step, 'of')],
  move: (step) => ['Point at', target(step)],
  read: (step) => ['Read', target(step) || `the ${step.source ?? 'window'}`, after('as', step.as)],
  scroll: (step) => ['Scroll', step.direction, target(step, 'in'), after('to', step.until)],
  select: (step) => [after('Choose', step.option), target(step, 'in')],
  select_text: (step) => [after(step.caret ? `Put the caret ${step.caret}` : 'Select', step.text), target(step, 'in')],
  type: (step) => ['Type', after('the secret', step.secret) || quoted(step.text), target(step, 'into')],
  wait: ({ condition, label }) => ['Wait until', CONDITIONS[String(condition)]?.(after('', label) || '') ?? condition],
};

/** Marks that turn the direction of text are left out, as they could reorder the words around it. */
export function stepInWords(step: AnyStep): string {
  const words = WORDS[step.do]?.(step) ?? [step.do, target(step)];
  return words
    .filter(Boolean)
    .join(' ')
    .replace(/\p{Bidi_Control}/gu, '')
    .replace(/\r\n?|\n/g, '⏎')
    .replaceAll('\t', '⇥');
}
