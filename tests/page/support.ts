import type { Locator } from 'playwright-core';
import { expect } from 'vitest';
import type { Rect } from '../../src/util/geometry.js';
import type { Ui } from '../e2e/web/ui.js';
import type { Api } from '../support/api.js';

export const NOTES = new URL('notes.py', import.meta.url);
/** A step that runs until it is stopped. */
export const NEVER = { do: 'wait', condition: 'window', label: 'Never', timeout: 100 };

export async function rectOf(api: Api, title: string): Promise<Rect> {
  const [x, y, right, bottom] = (await api.window(title)).rect;
  return { x, y, width: right - x, height: bottom - y };
}

export async function watch(ui: Ui, title: string): Promise<void> {
  await ui.page.getByLabel('What to watch').selectOption({ label: title });
  await ui.showsPicture();
}

export const feedOf = (ui: Ui): Locator => ui.page.getByRole('list', { name: 'Activity' });
export const alertOf = (ui: Ui): Locator => ui.page.getByRole('alert');

export async function showsNoAlert(ui: Ui): Promise<void> {
  await expect.poll(() => alertOf(ui).innerText()).toBe('');
}
