import { menu } from './buttons.mjs';
import { captioned, h, setOpen } from './dom.mjs';
import { cues, note, values } from './oracle.mjs';

function row({ id, action, menu: items }, name) {
  const pathOf = () => `${id}/${name.textContent}`;
  const popup = menu(
    items.map((label) => ({ label })),
    pathOf,
  );
  const oncontextmenu = (event) => {
    event.preventDefault();
    setOpen(popup, true);
  };
  const button = h('button', { onclick: () => note('fire', pathOf()) }, action);
  return h('tr', { oncontextmenu }, h('td', {}, name, h('div', { class: 'anchor' }, popup)), h('td', {}, button));
}

export function rows(control) {
  const names = control.rows.map((name) => new Text(name));
  cues.set(control.id, (cue) => {
    for (const [index, name] of names.entries()) name.data = cue.rows[index];
  });
  return captioned(control, h('table', {}, h('tbody', {}, ...names.map((name) => row(control, name)))));
}

export function cards(control) {
  const isNative = control.make === 'native';
  let held;
  const card = (name) => {
    const pick = () => {
      held = name;
    };
    const drop = () => {
      if (held && held !== name) note('fire', `${control.id}/${held}>${name}`);
      held = undefined;
    };
    const listeners = isNative
      ? { draggable: 'true', ondragstart: pick, ondragover: (event) => event.preventDefault(), ondrop: drop }
      : { onpointerdown: pick, onpointerup: drop };
    return h('div', { class: 'card', ...listeners }, name);
  };
  return captioned(control, h('div', { class: 'box pane' }, ...control.rows.map(card)));
}

export function table({ id, label, head, rows: body }) {
  const line = (tag, cells) => h('tr', {}, ...cells.map((cell) => h(tag, {}, cell)));
  const rowsOfBody = h('tbody', {}, ...body.map((cells) => line('td', cells)));
  values.set(id, () => body.map((cells) => cells.join('\t')).join('\n'));
  return [h('table', {}, h('caption', {}, label), h('thead', {}, line('th', head)), rowsOfBody)];
}
