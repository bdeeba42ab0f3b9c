import { captioned, closePopups, h, setOpen } from './dom.mjs';
import { note, values } from './oracle.mjs';

function nativeSelect({ id, style, options, chosen, disabled }) {
  const attributes = { class: 'box', disabled, multiple: style === 'multiple', size: style !== 'dropdown' && 5 };
  const element = h(
    'select',
    attributes,
    ...options.map((name) => h('option', { selected: chosen.includes(name) }, name)),
  );
  values.set(id, () => [...element.selectedOptions].map(({ text }) => text).join('|'));
  return element;
}

function radios({ id, options, chosen }) {
  const radio = (name) => h('input', { type: 'radio', name: id, value: name, checked: chosen.includes(name) });
  const element = h('div', { role: 'radiogroup' }, ...options.map((name) => h('label', {}, radio(name), name)));
  values.set(id, () => element.querySelector(':checked').value);
  return element;
}

/** Home-made options. A click chooses one, or in a multiple-choice list toggles it. */
function optionsOf({ id, style, options, chosen: first }, role, onChosen) {
  let chosen = first;
  const paint = () => {
    for (const element of elements) {
      const isChosen = chosen.includes(element.textContent);
      element.classList.toggle('chosen', isChosen);
      if (role) element.setAttribute('aria-selected', isChosen);
    }
  };
  const choose = (name) => {
    chosen = style === 'multiple' ? options.filter((each) => chosen.includes(each) !== (each === name)) : [name];
    note('change', id);
    paint();
    onChosen?.(name);
  };
  const elements = options.map((name) => h('div', { class: 'option', role, onclick: () => choose(name) }, name));
  paint();
  values.set(id, () => chosen.join('|'));
  return elements;
}

function homeMadeDropdown(control) {
  const aria = control.make === 'aria';
  const listId = `${control.id}-list`;
  const roles = { role: 'combobox', tabindex: 0, 'aria-expanded': 'false', 'aria-controls': listId };
  const face = h(
    'div',
    { class: 'box face', ...(aria && roles), onclick: () => setOpen(list, list.hidden) },
    control.chosen[0],
  );
  const options = optionsOf(control, aria && 'option', (name) => {
    face.textContent = name;
    closePopups();
  });
  const list = h('div', { class: 'popup pane', id: listId, role: aria && 'listbox', hidden: true }, ...options);
  const [caption] = captioned(control, face);
  return [caption, h('div', { class: 'anchor' }, face, list)];
}

function homeMadeList(control) {
  const roles = { role: 'listbox', tabindex: 0, 'aria-multiselectable': String(control.style === 'multiple') };
  return h('div', { class: 'box pane', ...roles }, ...optionsOf(control, 'option'));
}

export function choice(control) {
  const { style, make } = control;
  if (style === 'radios') return captioned(control, radios(control));
  if (style === 'tabs') {
    return captioned(control, h('div', { class: 'strip', role: 'tablist' }, ...optionsOf(control, 'tab')));
  }
  if (make === 'native') return captioned(control, nativeSelect(control));
  return style === 'dropdown' ? homeMadeDropdown(control) : captioned(control, homeMadeList(control));
}
