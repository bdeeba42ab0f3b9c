/** Shows the scenes that come over the channel, and answers each command with the oracle's report. */
import { button, menuItem, toggle } from './buttons.mjs';
import { choice } from './choices.mjs';
import { h } from './dom.mjs';
import { field, paragraph, slider } from './fields.mjs';
import { cues, forget, note, report, values } from './oracle.mjs';
import { cards, rows, table } from './rows.mjs';

function dialog({ id, label, make, title, controls }) {
  const content = [h('h2', {}, title), ...controls.map(build)];
  const roles = make === 'aria' && { role: 'dialog', 'aria-modal': 'true', 'aria-label': title };
  const element =
    make === 'native'
      ? h('dialog', { 'aria-label': title }, ...content)
      : h('div', { class: 'backdrop', hidden: true }, h('div', { class: 'sheet', ...roles }, ...content));
  element.dataset.id = `${id}/dialog`;
  const setShown = (isShown) => {
    if (make === 'native') return isShown ? element.showModal() : element.close();
    element.hidden = !isShown;
  };
  element.addEventListener('click', ({ target }) => target.matches('button') && setShown(false));
  cues.set(id, () => setShown(true));
  document.body.append(element);
  const onclick = () => {
    note('fire', id);
    setShown(true);
  };
  return [h('button', { onclick }, label)];
}

const BUILDERS = { field, choice, slider, button, toggle, rows, cards, table, paragraph, dialog };

function build(control) {
  const { id, type, cover } = control;
  const element = h('div', { class: 'control', 'data-id': id }, ...BUILDERS[type](control));
  const notice = cover === 'opaque' ? 'We use biscuits' : '';
  if (cover) element.append(h('div', { class: `cover ${cover}`, 'data-id': `${id}/cover` }, notice));
  return element;
}

function show({ scene }) {
  forget();
  document.body.replaceChildren();
  const items = scene.menus.map((item) => menuItem(item, () => 'menu'));
  const bar = items.length > 0 ? h('div', { class: 'strip', role: 'menubar', 'data-id': 'menu' }, ...items) : '';
  const footer = h('footer', { 'data-id': 'status' }, 'Idle');
  values.set('status', () => footer.textContent);
  const main = h('main', {}, ...scene.controls.map(build));
  document.body.prepend(h('header', { 'data-id': 'heading' }, bar, h('h1')), main, footer);
  scrollTo(0, 0);
}

function status({ text, afterMs }) {
  const footer = document.querySelector('footer');
  if (afterMs) setTimeout(() => footer.replaceChildren(text), afterMs);
  else footer.replaceChildren(text);
}

const COMMANDS = {
  show,
  status,
  heading: ({ text }) => document.querySelector('h1').replaceChildren(text),
  open: (cue) => cues.get(cue.id)(cue),
  refresh: (cue) => cues.get(cue.id)(cue),
  tuck: ({ id }) => scrollBy(0, document.querySelector(`[data-id="${id}"]`).getBoundingClientRect().top - 40),
  report() {},
};

/** Input that the browser has taken reaches the page before its next frame. */
const nextFrame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));

async function answer(command) {
  COMMANDS[command.do](command);
  await nextFrame();
  await nextFrame();
  return report();
}

for (let last = null; ; ) {
  const command = await (await fetch('/next', { method: 'POST', body: JSON.stringify(last) })).json();
  last = await answer(command).catch((error) => ({ error: error.stack }));
}
