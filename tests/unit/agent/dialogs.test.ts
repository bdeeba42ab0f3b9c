import { describe, expect, test } from 'vitest';
import type { AccessibleNode } from '../../../src/platform/accessibility.js';
import type { WindowInfo } from '../../../src/platform/types.js';
import { memoryWindow } from '../core/memory-backend.js';
import { node, ocrLine, scene } from './scene.js';

const key = (keys: string) => ({ do: 'key', keys });
const type = (text: string) => ({ do: 'type', text });

/** The event `opener` brings window 3 after `delayMs`, and Enter there closes it. `got` has each window's text. */
function editor(
  opener: string,
  delayMs: number,
  facts: Partial<WindowInfo> = { owner: 1 },
  nodes: AccessibleNode[] = [],
) {
  const stage = scene(nodes);
  const { desktop } = stage;
  const got: Record<string, string> = {};
  const rect = { x: 20, y: 20, width: 100, height: 40 };
  const open = (): void => {
    desktop.windows = [...desktop.windows, memoryWindow(3, { title: 'Save As', rect, client: rect, ...facts })];
    desktop.focused = 3;
  };
  desktop.onEvent = (event) => {
    const at = String(desktop.focused);
    if (event.startsWith('text ')) got[at] = (got[at] ?? '') + event.slice(5);
    if (event === opener && at === '1') setTimeout(open, delayMs);
    if (event !== 'up Enter' || at !== '3') return;
    desktop.windows = desktop.windows.filter(({ id }) => id !== 3);
    desktop.focused = 1;
  };
  return { ...stage, got };
}

describe('a batch follows the dialog that its step opened, and returns when it closes', () => {
  test.for([0, 80, 1200])('when it comes after %d ms', async (delayMs) => {
    const { act, got } = editor('up KeyS', delayMs);
    const reply = await act([key('ctrl+s'), type('name'), key('enter'), type('more')]);
    expect(got).toEqual({ 3: 'name', 1: 'more' });
    expect(reply.steps[0]).toMatchObject({ outcome: 'sent', detail: 'opened "Save As"' });
  });

  test('when it comes while a label is awaited', async () => {
    const { act, shown } = editor('up KeyK', 3000, { owner: 1 }, [node('b', 'button', 'Bold')]);
    setTimeout(() => shown.lines.push(ocrLine('Replace', 5, 5)), 3600);
    const reply = await act([key('ctrl+k'), { do: 'click', label: 'Replace', timeout: 20 }]);
    expect(reply.steps.map(({ detail }: { detail?: string }) => detail)).toEqual(['opened "Save As"', undefined]);
  });

  test('when it takes a while to close', async () => {
    const { act, desktop, got } = editor('up KeyS', 0);
    const react = desktop.onEvent;
    desktop.onEvent = (event) => (event === 'up Enter' ? void setTimeout(react, 1200, event) : react(event));
    await act([key('ctrl+s'), type('name'), key('enter'), type('more')]);
    expect(got).toEqual({ 3: 'name', 1: 'more' });
  });

  test('when it has no owner, but its program calls it a dialog', async () => {
    const { act, got } = editor('up KeyS', 0, { pid: 1001, isDialog: true });
    await act([key('ctrl+s'), type('name')]);
    expect(got).toEqual({ 3: 'name' });
  });

  test('when it closes by itself while a text is awaited', async () => {
    const { act, desktop, shown } = editor('up KeyS', 0, { owner: 1 }, [node('state', 'text', 'Busy')]);
    setTimeout(() => {
      desktop.windows = desktop.windows.filter(({ id }) => id !== 3);
      desktop.focused = 1;
      shown.nodes = [node('state', 'text', 'Saved')];
    }, 4000);
    const { steps } = await act([key('ctrl+s'), { do: 'wait', condition: 'text', label: 'Saved' }]);
    expect(steps).toMatchObject([{ detail: 'opened "Save As"' }, { outcome: 'confirmed' }]);
  });

  test('also if it waits for both', async () => {
    const { act, got } = editor('up KeyS', 80);
    const wait = (condition: string, label?: string) => ({ do: 'wait', condition, label });
    await act([key('ctrl+s'), wait('window', 'Save'), type('name'), key('enter'), wait('window_gone'), type('more')]);
    expect(got).toEqual({ 3: 'name', 1: 'more' });
  });
});

describe('a batch stops, and sends nothing more,', () => {
  test.for([
    ["for another program's window", {}],
    ["for another program's dialog", { owner: 2, isDialog: true }],
    ["for the dialog of its program's other window", { owner: 2, pid: 1001, isDialog: true }],
    ['for another main window of its program', { pid: 1001 }],
  ] as const)('%s', async ([, facts]) => {
    const { act, got } = editor('up KeyS', 0, facts);
    expect(await act([key('ctrl+s'), type('name')])).toMatchObject({ code: 'FOCUS_MISMATCH' });
    expect(got).toEqual({});
  });

  test('for a dialog that comes after a step which gave no command', async () => {
    const { act, desktop } = editor('text a', 10);
    expect(await act([type('a'), key('enter')])).toMatchObject({ code: 'FOCUS_MISMATCH' });
    expect(desktop.events).not.toContain('down Enter');
  });

  test('when its dialog closes after a step which gave no command', async () => {
    const { act, desktop, got } = editor('up KeyS', 0);
    const react = desktop.onEvent;
    desktop.onEvent = (event) => {
      react(event);
      if (event === 'text a') setTimeout(() => react('up Enter'), 10);
    };
    expect(await act([key('ctrl+s'), type('a'), type('b')])).toMatchObject({ code: 'WINDOW_NOT_FOUND' });
    expect(got).toEqual({ 3: 'a' });
  });
});

test('what the steps in a dialog did to the window behind it is told', async () => {
  const text = node('t', 'textbox', 'Letter', { value: 'old' });
  const { act, look, desktop } = editor('up KeyS', 0, { owner: 1 }, [text]);
  const react = desktop.onEvent;
  desktop.onEvent = (event) => {
    react(event);
    if (event.startsWith('text ')) text.value = event.slice(5);
  };
  expect((await act([key('ctrl+s'), type('a'), key('enter')])).text).toContain('"Letter" ="a"');
  await look();
  await act([key('ctrl+s')]);
  expect((await act([type('b')])).text).toContain('"Letter" ="b"');
});
