import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import type { Locator } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import type { Rect } from '../../src/util/geometry.js';
import type { Ui } from '../e2e/web/ui.js';
import type { Api } from '../support/api.js';
import type { Desktop } from '../support/desktop.js';
import { endProcess } from '../support/wait.js';

/** Runs a GTK program of the tests until the test ends, and gives the lines that it prints. */
export function runProgram(desktop: Desktop, path: string, ...args: string[]): string[] {
  const script = fileURLToPath(new URL(path, import.meta.url));
  const child = spawn('/usr/bin/python3', [script, ...args], { env: desktop.env, stdio: ['ignore', 'pipe', 'ignore'] });
  onTestFinished(() => endProcess(child, 'SIGKILL'));
  const lines: string[] = [];
  createInterface(child.stdout).on('line', (line) => lines.push(line));
  return lines;
}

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
