/** A desktop in memory whose window 1 has a tree, and text for OCR, that a test may change. */

import { onTestFinished, vi } from 'vitest';
import { createBookmarks } from '../../../src/agent/read/bookmarks.js';
import { Refs } from '../../../src/agent/see/refs.js';
import { Dispatcher } from '../../../src/api/dispatcher.js';
import type { Call } from '../../../src/api/handler.js';
import type { Box, OcrItem } from '../../../src/ocr/types.js';
import type { AccessibleNode, Role } from '../../../src/platform/accessibility.js';
import type { Policy } from '../../../src/policy/policy.js';
import type { ScreenControlError } from '../../../src/protocol/errors.js';
import type { Route } from '../../../src/protocol/operation.js';
import type { Body } from '../../support/api.js';
import { memoryWindow } from '../core/memory-backend.js';
import { memoryServer, SESSION } from '../core/memory-server.js';

export function node(id: string, role: Role, name: string, more: Partial<AccessibleNode> = {}): AccessibleNode {
  const rect = { x: 20, y: 20, width: 40, height: 10 };
  return { id, parent: role === 'window' ? null : 'root', role, name, states: [], rect, ...more };
}

/** One line, with words eight pixels a character wide. */
export function ocrLine(text: string, x: number, y: number): OcrItem {
  const boxOf = (start: number, length: number): Box => [x + start * 8, y, length * 8, 12];
  const words = [...text.matchAll(/\S+/g)].map((word) => ({ text: word[0], box: boxOf(word.index, word[0].length) }));
  return { text, box: boxOf(0, text.length), confidence: 0.9, words };
}

/** Time passes as fast as it is waited for. */
export function scene(nodes: AccessibleNode[] = [], rules: Partial<Policy> = {}) {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] }).setTimerTickMode('nextTimerAsync');
  onTestFinished(() => void vi.useRealTimers());
  const { desktop, services } = memoryServer(rules);
  const rect = { x: 10, y: 10, width: 120, height: 60 };
  desktop.monitors = [{ rect: { x: 0, y: 0, width: 160, height: 100 }, primary: true, scale: 1 }];
  desktop.windows = [1, 2].map((id) => memoryWindow(id, { rect, client: rect }));
  desktop.pointer = { x: 80, y: 50 };
  const shown = { nodes, lines: [] as OcrItem[] };
  const read = async ({ id }: { id: number }) => ({
    nodes: id === 1 && shown.nodes.length > 0 ? structuredClone([node('root', 'window', ''), ...shown.nodes]) : [],
    truncated: false,
  });
  Object.assign(desktop.backend, { accessibility: { read } });
  const ocr = { read: async () => shown.lines };
  let lastRef = 0;
  Object.assign(services, {
    refs: new Refs({ start: 0, next: () => ++lastRef }),
    bookmarks: createBookmarks(),
    ocr,
    host: { os: 'linux' },
  });
  const dispatcher = new Dispatcher(services);

  /** An error comes as its body. */
  const send = (route: Route, fields: object, call?: Partial<Call>): Promise<Body> =>
    dispatcher
      .dispatch(route, { ...fields }, { caller: SESSION, signal: new AbortController().signal, ...call })
      .catch((error: ScreenControlError) => error.toBody());
  return {
    desktop,
    shown,
    services,
    send,
    look: (fields: object = {}) => send('POST /api/look', fields),
    act: (steps: unknown, fields: object = {}, call?: Partial<Call>) =>
      send('POST /api/act', { steps, ...fields }, call),
  };
}
