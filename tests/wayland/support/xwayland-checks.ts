/** What is checked of X11 programs, on each compositor that runs XWayland for the tests. */
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { ignore } from '../../../src/util/async.js';
import { expectNear, locate, within } from '../../conformance/check.js';
import { refusal } from '../../support/api.js';
import type { Receiver } from '../../support/receiver.js';
import { until } from '../../support/wait.js';
import { type CheckContext, HARD_TEXT } from './checks.js';

/** More characters than one keymap holds. */
export const MANY_CHARACTERS = String.fromCodePoint(...Array.from({ length: 200 }, (_, index) => 0x4e00 + index));

export async function checkListedAndGuarded({ session, api }: CheckContext): Promise<void> {
  const old = await session.receiver({ title: 'Old' }, await session.x11());
  const { hwnd, pid } = await api.window('Old');
  expect(pid).toBe(old.child.pid);
  await api.post('/api/mouse', { action: 'click', ...within(await locate(api), 35, 45) });
  expectNear(await until('the click', () => old.of('button')[0]), { x: 35, y: 45 });
  await api.post('/api/mouse', { action: 'scroll', clicks: -3 });
  await expect.poll(() => old.of('wheel').map(({ dy }) => dy)).toEqual([-1, -1, -1]);

  const native = await session.receiver({ title: 'Native' });
  const typing = { action: 'type', text: 'Hello, World!', expect_hwnd: hwnd };
  expect(await api.tryPost('/api/key', typing)).toMatchObject(refusal(409, 'FOCUS_MISMATCH'));
  await api.post('/api/window', { hwnd, action: 'focus' });
  await api.post('/api/key', typing);
  await expect.poll(() => old.text).toBe('Hello, World!');
  expect(native.text).toBe('');
}

export async function checkTextIsExact({ session, api }: CheckContext): Promise<void> {
  const form = await session.form(3, await session.x11());
  await api.post('/api/clipboard', { text: 'kept ✓' });
  const texts = [HARD_TEXT, MANY_CHARACTERS, 'é', 'ü', 'ж', 'long '.repeat(120)];
  for (const text of texts) await api.post('/api/key', { action: 'type', text });
  await expect.poll(() => form.text).toBe(texts.join(''));
  expect((await api.get('/api/clipboard')).text).toBe('kept ✓');
  await api.post('/api/key', { action: 'hotkey', keys: ['ctrl', 'a'] });
  await api.post('/api/key', { action: 'hotkey', keys: ['ctrl', 'c'] });
  await expect.poll(async () => (await api.get('/api/clipboard')).text).toBe(texts.join(''));
}

export async function checkUncollectedPasteFails({ session, api }: CheckContext): Promise<void> {
  await session.receiver({ title: 'Deaf' }, await session.x11());
  await api.post('/api/clipboard', { text: 'earlier' });
  const reply = await api.tryPost('/api/key', { action: 'type', text: 'lost', method: 'paste' });
  expect(reply).toMatchObject(refusal(409, 'INPUT_FAILED'));
}

/** Gives a reader of what the terminal has been sent. */
async function openXterm({ session, api }: CheckContext): Promise<() => Promise<string | undefined>> {
  const file = join(session.folder, 'typed');
  await rm(file, { force: true });
  const typed = (): Promise<string | undefined> => readFile(file, 'utf8').catch(ignore);
  session.launchForTest('xterm', ['-u8', '-title', 'Old terminal', '-e', 'exec cat >typed'], await session.x11());
  await until('the terminal', async () => (await typed()) === '' && (await api.window('Old terminal')).focused);
  return typed;
}

/** KWin never ends the read of a selection whose X11 owner has gone, so it has a time limit. */
function selectedText({ session }: CheckContext): Promise<string | undefined> {
  return session.run('timeout', ['5', 'wl-paste', '--primary', '--no-newline']).catch(ignore);
}

/** In a form, because on KWin 5 wl-copy can replace a selection but not make the first. */
async function select(context: CheckContext, text: string, variables?: NodeJS.ProcessEnv): Promise<Receiver> {
  const form = await context.session.form(3, variables);
  await context.api.post('/api/key', { action: 'type', text });
  await context.api.post('/api/key', { action: 'hotkey', keys: ['ctrl', 'a'] });
  await expect.poll(() => selectedText(context)).toBe(text);
  return form;
}

/** It has no key that pastes the clipboard. */
export async function checkXterm(context: CheckContext): Promise<void> {
  await select(context, 'selected');
  const typed = await openXterm(context);
  const lines = [HARD_TEXT, MANY_CHARACTERS, 'long '.repeat(120)].map((line) => `${line}\n`);
  for (const text of lines) await context.api.post('/api/key', { action: 'type', text });
  await expect.poll(typed).toBe(lines.join(''));
  expect(await selectedText(context)).toBe('selected');
}

export async function checkXtermAfterLostSelection(context: CheckContext): Promise<void> {
  const form = await select(context, 'gone', await context.session.x11());
  await form.close();
  const typed = await openXterm(context);
  const text = `${MANY_CHARACTERS}\n`;
  await context.api.post('/api/key', { action: 'type', text });
  await expect.poll(typed).toBe(text);
}
