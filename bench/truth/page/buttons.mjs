import { closePopups, h, setOpen } from './dom.mjs';
import { note, values } from './oracle.mjs';

export function button({ id, label, style, disabled }) {
  const onclick = (event) => {
    event.preventDefault();
    note('fire', id);
  };
  if (style === 'link') return [h('a', { href: '#', onclick }, label)];
  return [
    style === 'bare' ? h('div', { class: 'pressable', onclick }, label) : h('button', { disabled, onclick }, label),
  ];
}

function nativeToggle({ id, label, style, on, disabled }) {
  const isDrawn = style === 'drawn';
  const box = h('input', { type: 'checkbox', class: isDrawn && 'unseen', checked: on, disabled });
  values.set(id, () => box.checked);
  return [h('label', {}, box, isDrawn ? h('span', { class: 'tick' }) : '', label)];
}

function homeMadeToggle({ id, label, style, on: first, disabled }) {
  let on = first;
  const role = { aria: 'checkbox', switch: 'switch', tree: 'treeitem' }[style];
  const leaves = h('div', { role: 'group' }, h('div', { role: 'treeitem', class: 'option' }, 'Leaf'));
  const paint = () => {
    element.classList.toggle('on', on);
    if (role) element.setAttribute(style === 'tree' ? 'aria-expanded' : 'aria-checked', on);
    leaves.hidden = !on;
  };
  const onclick = () => {
    if (disabled) return;
    on = !on;
    note('change', id);
    paint();
  };
  const face = h('div', { onclick }, h('span', { class: 'tick' }), label);
  const roles = role && { role, tabindex: 0, 'aria-label': label, 'aria-disabled': disabled };
  const element = h('div', roles, face, style === 'tree' ? leaves : '');
  paint();
  values.set(id, () => on);
  return [style === 'tree' ? h('div', { role: 'tree' }, element) : element];
}

export const toggle = (control) => (['box', 'drawn'].includes(control.style) ? nativeToggle : homeMadeToggle)(control);

/** `pathOf` gives the start of the id that the item fires. */
export function menuItem({ label, disabled, items }, pathOf) {
  const ownPath = () => `${pathOf()}/${label}`;
  const roles = { class: 'option', role: 'menuitem', tabindex: -1, 'aria-disabled': disabled };
  if (items) {
    const submenu = menu(items, ownPath);
    const opens = { 'aria-haspopup': 'menu', 'aria-expanded': 'false', onclick: () => setOpen(submenu, true) };
    return h('div', { class: 'anchor', role: 'none' }, h('div', { ...roles, ...opens }, label), submenu);
  }
  const onclick = () => {
    if (disabled) return;
    note('fire', ownPath());
    closePopups();
  };
  return h('div', { ...roles, onclick }, label);
}

export function menu(items, pathOf) {
  return h('div', { class: 'popup', role: 'menu', hidden: true }, ...items.map((item) => menuItem(item, pathOf)));
}
