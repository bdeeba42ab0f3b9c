import { expect } from 'vitest';
import { centerOf, contains } from '../../src/util/geometry.js';
import { type Api, type ListedWindow, refusal } from '../support/api.js';
import { Picture, RECEIVER_CORNERS } from '../support/picture.js';
import type { Receiver } from '../support/receiver.js';
import { until } from '../support/wait.js';
import { type CheckContext, check, expectNear, inputSoFar, locate } from './check.js';
import type { Capability } from './fixture.js';

const WINDOWS: Capability[] = ['window_enumeration', 'screen_capture', 'keyboard_control'];
const widthOf = ({ rect }: ListedWindow): number => rect[2] - rect[0];

async function openListed(
  { api, open }: CheckContext,
  options?: Parameters<CheckContext['open']>[0],
): Promise<[Receiver, number]> {
  const receiver = await open(options);
  return [receiver, (await api.window(receiver.title)).hwnd];
}

function change(api: Api, hwnd: number, action: string, more: object = {}): Promise<unknown> {
  return api.post('/api/window', { hwnd, action, ...more });
}

export const windows = [
  check('a window is listed with its title, process, place and focus', WINDOWS, async ({ api, open }) => {
    const title = 'Çığ 中文 <b>"receiver"</b>';
    await open({ title });
    const client = await locate(api);
    const { window } = await api.get(`/api/window/wait?title=${encodeURIComponent('中文 <B>')}`);
    expect(window).toMatchObject({ title, focused: true, process: expect.stringMatching(/^[^?]/) });
    expect(window.pid).toBeGreaterThan(0);
    const [x, y, right, bottom] = window.rect;
    expect(contains({ x, y, width: right - x, height: bottom - y }, centerOf(client))).toBe(true);
    expect(right - x - client.width).toBeLessThan(80);
    expect((await api.windows()).filter(({ focused }) => focused)).toEqual([window]);
    expect((await api.get(`/api/window/children?hwnd=${window.hwnd}`)).children).toBeInstanceOf(Array);
  }),

  check('keys follow the focus, and the guard refuses any other window', WINDOWS, async (context) => {
    const { api } = context;
    const [first, hwnd] = await openListed(context);
    const second = await context.open();
    const typing = { action: 'type', text: 'hello', expect_hwnd: hwnd };
    expect(await api.tryPost('/api/key', typing)).toMatchObject(refusal(409, 'FOCUS_MISMATCH'));
    await change(api, hwnd, 'focus');
    await api.post('/api/key', typing);
    await inputSoFar(api, first);
    expect([first.text, second.text]).toEqual(['hello', '']);
  }),

  check('close asks the right window, whose handle is then dead', WINDOWS, async (context) => {
    const { api } = context;
    const [receiver, hwnd] = await openListed(context);
    expect((await api.tryPost('/api/window', { hwnd, action: 'close', expect_title: 'another' })).status).toBe(409);
    await change(api, hwnd, 'close', { expect_title: receiver.title.toUpperCase() });
    await until('it to close', () => receiver.ended && receiver.of('close').length === 1);
    await until('it to leave the list', async () => (await api.windows()).every((window) => window.hwnd !== hwnd));
    for (const action of ['close', 'focus', 'maximize', 'topmost']) {
      expect(await api.tryPost('/api/window', { hwnd, action })).toMatchObject({ body: { code: 'WINDOW_NOT_FOUND' } });
    }
    expect((await api.tryGet(`/api/window/capture?hwnd=${hwnd}`)).body).toMatchObject({ ok: false });
    expect(await api.get(`/api/window/input-mode?hwnd=${hwnd}`)).toMatchObject({ mode: 'invalid' });
  }),

  check('kill ends the process without asking it', WINDOWS, async ({ api, open }) => {
    const receiver = await open();
    const { hwnd, pid, process } = await api.window(receiver.title);
    await change(api, hwnd, 'kill', { pid, expect_process: process });
    await until('it to end', () => receiver.ended);
    expect(receiver.of('close')).toEqual([]);
  }),

  check('a minimised window is listed, and focus brings it back', WINDOWS, async (context) => {
    const { api } = context;
    const [receiver, hwnd] = await openListed(context);
    await change(api, hwnd, 'minimize');
    expect(await api.window(receiver.title)).toMatchObject({ minimized: true, focused: false });
    await change(api, hwnd, 'focus');
    expect((await api.window(receiver.title)).minimized).toBeFalsy();
    await locate(api);
  }),

  check('maximise lasts through a focus, until restore', WINDOWS, async (context) => {
    const { api } = context;
    const [receiver, hwnd] = await openListed(context);
    const width = async (): Promise<number> => widthOf(await api.window(receiver.title));
    const [normal, wide] = [await width(), (await api.get('/api/info')).width * 0.9];
    await change(api, hwnd, 'maximize');
    await expect.poll(width).toBeGreaterThan(wide);
    await change(api, hwnd, 'focus');
    expect(await width()).toBeGreaterThan(wide);
    await change(api, hwnd, 'restore');
    await expect.poll(width).toBe(normal);
  }),

  check('a window moves to the place asked for', WINDOWS, async (context) => {
    const { api } = context;
    const [receiver, hwnd] = await openListed(context);
    await change(api, hwnd, 'move', { x: 60, y: 70, width: 520, height: 410 });
    await expect.poll(async () => (await api.window(receiver.title)).rect).toEqual([60, 70, 580, 480]);
    await expect.poll(async () => (await locate(api)).width).toBeGreaterThan(480);
  }),

  check('a topmost window stays over one that has the focus', WINDOWS, async (context) => {
    const { api } = context;
    const [, below] = await openListed(context);
    await change(api, below, 'maximize');
    const [, above] = await openListed(context);
    const isSmall = async (): Promise<boolean> => (await locate(api)).width < 500;
    await change(api, above, 'move', { x: 40, y: 40, width: 420, height: 340 });
    await change(api, above, 'topmost');
    await change(api, below, 'focus');
    expect(await isSmall()).toBe(true);
    await change(api, above, 'untopmost');
    await change(api, above, 'focus');
    await change(api, below, 'focus');
    await expect.poll(isSmall).toBe(false);
  }),

  check('a window is captured to its edges', WINDOWS, async (context) => {
    const [, hwnd] = await openListed(context);
    const { width, height } = await locate(context.api);
    const picture = await Picture.decode(await context.api.get(`/api/window/capture?hwnd=${hwnd}&client=1`));
    expect(picture.corners()).toEqual(RECEIVER_CORNERS);
    expectNear({ x: picture.width, y: picture.height }, { x: width, y: height });
  }),

  check('a covered window is captured and read as itself', WINDOWS, async (context) => {
    const { api } = context;
    const [, hwnd] = await openListed(context, { caption: 'Hidden 4271' });
    await locate(api);
    const [, cover] = await openListed(context);
    await change(api, cover, 'maximize');
    const picture = await Picture.decode(await api.get(`/api/window/capture?hwnd=${hwnd}&client=1`));
    expect(picture.corners()).toEqual(RECEIVER_CORNERS);
    expect((await api.get(`/api/window/capture?hwnd=${hwnd}&client=1&ocr=1`)).text).toMatch(/^Hidden ?4271$/);
  }),

  check('background text reaches only its window', [...WINDOWS, 'background_input'], async (context) => {
    const { api } = context;
    const [target, hwnd] = await openListed(context);
    const front = await context.open();
    const text = 'Merhaba dünya 123';
    const reply = await api.post('/api/window/post', { hwnd, action: 'type', text, mode: 'background' });
    expect(reply).toMatchObject({ mode: 'background', chars: text.length });
    await expect.poll(() => target.text).toBe(text);
    expect(await inputSoFar(api, front)).toEqual([]);
    expect(await api.window(front.title)).toMatchObject({ focused: true });
  }),

  check('focused posting brings the window forward and clicks in its client area', WINDOWS, async (context) => {
    const [target, hwnd] = await openListed(context);
    const front = await context.open();
    const reply = await context.api.post('/api/window/post', { hwnd, action: 'click', x: 35, y: 45, mode: 'focused' });
    expect(reply.mode).toBe('focused');
    expectNear(await until('the click', () => target.of('button')[0]), { x: 35, y: 45 });
    expect(front.input).toEqual([]);
  }),

  check('desktops are made and switched, and focus crosses them', [...WINDOWS, 'virtual_desktops'], async (context) => {
    const { api } = context;
    const [receiver, hwnd] = await openListed(context);
    const current = async (): Promise<number> =>
      (await api.get('/api/desktops')).desktops.find((desktop: { current: boolean }) => desktop.current).number;
    const home = await current();
    const { created } = await api.post('/api/desktop', { action: 'create' });
    await api.post('/api/desktop', { action: 'switch', number: created });
    expect(await current()).toBe(created);
    expect(await api.window(receiver.title)).toMatchObject({ desktop: home, focused: false });
    await change(api, hwnd, 'focus');
    expect(await current()).toBe(home);
    expect((await api.tryPost('/api/desktop', { action: 'switch', number: 30 })).status).toBe(404);
  }),
];
