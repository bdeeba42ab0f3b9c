/** Four everyday tasks. Each starts its programs, lets the agent work from its replies alone, and checks the result. */

import assert from 'node:assert/strict';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import sharp from 'sharp';
import type { Api } from '../../../support/api.js';
import { chromiumFlags, type Desktop } from '../../../support/desktop.js';
import { STEP_TIMEOUT } from '../../../support/steps.js';
import { until } from '../../../support/wait.js';
import type { Agent, Seen } from './agent.js';
import { CAPTIONS, type Form, KNOB_COLOUR, type Order, serveForm, TRACK_COLOUR } from './form.js';

export interface TaskContext {
  desktop: Desktop;
  /** For setting the scene. The agent never gets it. */
  api: Api;
  agent: Agent;
}

const NOTE = 'Günaydın İstanbul, ığüşöç ĞÜŞÖÇ\nAção e coração em São João\n你好，世界 こんにちは 🙂';
const ORDER: Order = {
  name: 'Ayşe Öztürk',
  email: 'ayse@example.com',
  country: 'Türkiye',
  terms: true,
  item: 'Item 187',
  quantity: 73,
};
const SAVE = { do: 'key', keys: 'ctrl+s' };

async function awaitFocus(api: Api, title: string): Promise<void> {
  await until(`"${title}" to get the focus`, async () => (await api.window(title)).focused);
}

async function openFile({ desktop, api }: TaskContext, name: string): Promise<string> {
  const path = join(desktop.home, name);
  await writeFile(path, '');
  desktop.mousepad(path);
  await awaitFocus(api, name);
  return path;
}

async function expectFile(path: string, contents: string): Promise<void> {
  assert.equal(await until(`${path} to be saved`, () => readFile(path, 'utf8')), contents);
}

export async function writeNote({ desktop, api, agent }: TaskContext): Promise<void> {
  const path = join(desktop.home, 'note.txt');
  const editor = desktop.mousepad();
  await awaitFocus(api, 'Mousepad');

  const hwnd = (await agent.look()).window(/Mousepad/);
  const dialog = await agent.act(hwnd, [
    { do: 'type', text: NOTE },
    SAVE,
    { do: 'wait', condition: 'window', label: 'Save' },
  ]);
  await agent.act(dialog.window(/Save As/), [
    { do: 'type', ref: dialog.element('textbox', /Name/).ref, text: path, replace: true },
    { do: 'click', ref: dialog.element('button', /^Save$/).ref },
    { do: 'wait', condition: 'window_gone' },
    { do: 'wait', condition: 'window', label: 'note.txt' },
    { do: 'close', timeout: STEP_TIMEOUT },
  ]);

  await expectFile(path, NOTE);
  assert.deepEqual(await api.windows(), []);
  await editor.stop();
}

/** What a model does by understanding: it knows each thing by any of its usual names. */
function meaning(field: keyof typeof CAPTIONS): RegExp {
  return new RegExp(CAPTIONS[field].map((caption) => caption.replace(':', '')).join('|'));
}

async function withForm(context: TaskContext, seed: number, env: string[], fill: (form: Form) => Promise<void>) {
  const form = await serveForm(seed);
  const flags = [...(await chromiumFlags(context.desktop.home)), '--window-size=860,760', `--app=${form.url}`];
  const browser = context.desktop.launch('env', [...env, 'chromium', ...flags]);
  try {
    await awaitFocus(context.api, 'Order form');
    const isDrawn = { do: 'wait', condition: 'text', label: 'Item 002', timeout: STEP_TIMEOUT };
    await context.api.post('/api/act', { steps: [isDrawn], reply: 'none' });
    await fill(form);
  } finally {
    await browser.stop();
    form.close();
  }
}

/** Gives the confirmation code as the agent read it. */
export async function placeOrder(context: TaskContext, seed: number): Promise<string> {
  const { agent } = context;
  let code = '';
  await withForm(context, seed, [], async (form) => {
    const page = await agent.look();
    const refOf = (role: string, field: keyof typeof CAPTIONS): string => page.element(role, meaning(field)).ref;
    const hwnd = page.window(/Order form/);
    await agent.act(hwnd, [
      { do: 'type', ref: refOf('textbox', 'name'), text: ORDER.name },
      { do: 'type', ref: refOf('textbox', 'email'), text: ORDER.email },
      { do: 'select', ref: refOf('combobox', 'country'), option: ORDER.country },
      { do: 'click', ref: refOf('checkbox', 'terms') },
    ]);
    const done = await agent.act(hwnd, [
      { do: 'select', ref: refOf('listbox', 'product'), option: ORDER.item },
      { do: 'select', ref: refOf('slider', 'quantity'), option: ORDER.quantity },
      { do: 'click', ref: refOf('button', 'submit') },
      { do: 'wait', condition: 'text', label: 'Confirmation code' },
    ]);
    code = done.capture(/Confirmation code: (\w+)/);

    assert.deepEqual(form.orders, [ORDER]);
    assert.equal(code, form.code);
  });
  return code;
}

/** What a vision model does by sight: the left and right ends of what has this colour, and its middle row. */
async function spanOf({ image }: Seen, colour: number[]): Promise<{ left: number; right: number; y: number }> {
  const { data, info } = await sharp(image).raw().toBuffer({ resolveWithObject: true });
  const isColour = (x: number, y: number): boolean =>
    colour.every((level, channel) => Math.abs((data[(y * info.width + x) * 3 + channel] as number) - level) < 45);
  const columns = Array.from({ length: info.width }, (_, x) => x);
  const rows = Array.from({ length: info.height - 30 }, (_, index) => index + 30)
    .map((y) => ({ y, xs: columns.filter((x) => isColour(x, y) && isColour(x, y - 4)) }))
    .filter(({ xs }) => xs.length >= 14);
  const widest = rows.reduce((best, row) => (row.xs.length > best.xs.length ? row : best));
  const middle = rows[rows.length >> 1] as typeof widest;
  return { left: widest.xs[0] as number, right: (widest.xs.at(-1) as number) + 1, y: middle.y };
}

/** The same order in a browser that shows no tree. OCR cannot be trusted with the code, so that is left out. */
export async function placeOrderByOcr(context: TaskContext, seed: number): Promise<void> {
  const { agent } = context;
  await withForm(context, seed, ['NO_AT_BRIDGE=1', 'ACCESSIBILITY_ENABLED=0'], async (form) => {
    const page = await agent.look({ image: true });
    assert.match(page.text, /via=ocr/);
    const labelOf = (field: keyof typeof CAPTIONS): string =>
      meaning(field).exec(page.element('text', meaning(field)).name)?.[0] as string;
    const hwnd = page.window(/Order form/);
    const [knob, track] = await Promise.all([spanOf(page, KNOB_COLOUR), spanOf(page, TRACK_COLOUR)]);
    const start = Math.round((knob.left + knob.right) / 2);
    const dx = Math.round(((track.right - start) * ORDER.quantity) / 100);
    await agent.act(hwnd, [
      { do: 'drag', x: start, y: knob.y, frame: page.capture(/frame=(\w+)/), dx },
      { do: 'type', label: labelOf('name'), text: ORDER.name },
      { do: 'type', label: labelOf('email'), text: ORDER.email },
    ]);
    await agent.act(hwnd, [
      { do: 'select', label: labelOf('country'), option: ORDER.country },
      { do: 'click', label: labelOf('terms') },
    ]);
    const list = await agent.act(hwnd, [{ do: 'scroll', label: 'Item 003', notches: 25 }]);
    await agent.act(hwnd, [{ do: 'scroll', ref: list.element('text', /^Item \d{3}$/).ref, until: 'Item 165' }]);
    await agent.act(hwnd, [
      { do: 'select', label: labelOf('product'), option: ORDER.item },
      { do: 'click', label: labelOf('submit') },
      { do: 'wait', condition: 'text', label: 'Order accepted' },
    ]);

    assert.deepEqual(form.orders, [ORDER]);
  });
}

export async function keepCode(context: TaskContext, code: string): Promise<void> {
  const { agent } = context;
  const path = await openFile(context, 'code.txt');

  const hwnd = (await agent.look()).window(/code\.txt/);
  await agent.act(hwnd, [{ do: 'type', text: code }, SAVE]);

  await expectFile(path, code);
}

const MINUTES = [
  'Minutes of the meeting',
  'We agreed that the release waits until the backups have been restored once, that nobody restarts the build machine ' +
    'this week, and that the budget is settled at the next meeting.',
  'Next meeting on Friday',
].join('\n');
const UPDATE = [
  '-title',
  'Update available',
  '-center',
  '-buttons',
  'Restart now:10,Later:11',
  '-default',
  'Restart now',
];

export async function survivePopup(context: TaskContext): Promise<void> {
  const { desktop, api, agent } = context;
  const path = await openFile(context, 'minutes.txt');
  const answerFile = join(desktop.home, 'answer');
  await writeFile(answerFile, '');
  const popUpInSecondLine = async (): Promise<void> => {
    await until('the second line', async () => (await api.post('/api/look')).text.includes('meeting\\n'));
    const script = 'out=$1; shift; xmessage "$@"; echo $? >"$out"';
    desktop.launch('sh', ['-c', script, 'sh', answerFile, ...UPDATE, '-xrm', '*input: true', 'An update is ready.']);
  };

  const hwnd = (await agent.look()).window(/minutes\.txt/);
  // Key by key, and far more than a call has time for, so that the popup comes in the middle however late it is.
  const steps = [{ do: 'type', text: `${MINUTES}\n`.repeat(10), method: 'physical' }, SAVE];
  const [stopped] = await Promise.all([agent.call('act', { hwnd, steps }), popUpInSecondLine()]);
  assert.match(stopped.text, /^stopped at step 1 of 2: FOCUS_MISMATCH, sent \d+ of \d+ characters/);
  // OCR may not tell this old toolkit's two buttons apart, and a careful agent then presses neither.
  const later = [
    { do: 'click', label: 'Later' },
    { do: 'wait', condition: 'window_gone' },
  ];
  await agent.act(stopped.window(/Update available/), [
    ...(/text "\(?Later\)?"/.test(stopped.text) ? later : [{ do: 'close', timeout: STEP_TIMEOUT }]),
    { do: 'focus', hwnd },
    { do: 'type', text: MINUTES, replace: true },
    SAVE,
  ]);

  await expectFile(path, MINUTES);
  assert.notEqual(
    await until('the popup to end', () => readFile(answerFile, 'utf8')),
    '10\n',
    'It was told to restart.',
  );
}
