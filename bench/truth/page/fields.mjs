import { captioned, h } from './dom.mjs';
import { note, selections, values } from './oracle.mjs';

const INPUT_TYPES = { password: 'password', spinner: 'number' };
const LAYOUTS = {
  mask: (digits) => [digits.slice(0, 3), digits.slice(3, 6), digits.slice(6, 8)].filter(Boolean).join('-'),
  padded: (digits) => (digits ? digits.slice(-2).padStart(2, '0') : ''),
};

function keepIndent(event, id) {
  if (event.key !== 'Enter') return;
  event.preventDefault();
  const { value, selectionStart, selectionEnd } = event.target;
  const [indent] = /^ */.exec(value.slice(0, selectionStart).split('\n').at(-1));
  event.target.setRangeText(`\n${indent}`, selectionStart, selectionEnd, 'end');
  note('change', id);
}

function editable(control) {
  const element = h('div', { class: 'box editable', contenteditable: 'true', role: 'textbox' }, control.value);
  values.set(control.id, () => element.textContent);
  return captioned(control, element);
}

export function field(control) {
  const { id, style, disabled, readOnly, maxLength } = control;
  if (style === 'editable') return editable(control);
  const common = { disabled, readonly: readOnly, maxlength: maxLength };
  const element = ['multiline', 'indenting'].includes(style)
    ? h('textarea', { ...common, rows: 4 })
    : h('input', { ...common, class: 'box', type: INPUT_TYPES[style] ?? 'text' });
  element.value = control.value;
  if (style === 'indenting') element.addEventListener('keydown', (event) => keepIndent(event, id));
  if (style in LAYOUTS) {
    element.addEventListener('input', () => {
      element.value = LAYOUTS[style](element.value.replace(/\D/g, ''));
    });
  }
  values.set(id, () => element.value);
  selections.set(id, () => {
    const { value, selectionStart: start, selectionEnd: end } = element;
    return `${value.slice(0, start)}[${value.slice(start, end)}]`;
  });
  return captioned(control, element);
}

export function slider(control) {
  const element = h('input', { type: 'range', class: 'box', max: control.max, value: control.value });
  values.set(control.id, () => element.value);
  return captioned(control, element);
}

export function paragraph({ id, label }) {
  const element = h('p', {}, label);
  values.set(id, () => element.textContent);
  selections.set(id, () => {
    const selection = getSelection();
    if (!element.contains(selection.anchorNode)) return '';
    const { startContainer, startOffset } = selection.getRangeAt(0);
    const before = new Range();
    before.setStart(element, 0);
    before.setEnd(startContainer, startOffset);
    return `${before}[${selection}]`;
  });
  return [element];
}
