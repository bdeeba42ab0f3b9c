import { expect, onTestFinished, test, vi } from 'vitest';
import { readPage } from '../../../src/platform/linux/atspi/document/page.js';
import { Reading, said } from '../../../src/platform/linux/atspi/document/reading.js';
import { sweepList } from '../../../src/platform/linux/atspi/document/sweep.js';
import { readWidget } from '../../../src/platform/linux/atspi/document/widgets.js';
import type { Element } from '../../../src/platform/linux/atspi/element.js';
import { sleep } from '../../../src/util/async.js';

const RECT = { x: 0, y: 0, width: 100, height: 20 };

function element(role: string, facts: Partial<Record<keyof Element, unknown>> = {}): Element {
  const all = { role, name: '', parent: undefined, children: [], extents: RECT, states: () => true, ...facts };
  return Object.fromEntries(Object.entries(all).map(([name, fact]) => [name, async () => fact])) as never;
}

function readingOf(toolkit: string, mayScroll?: () => Promise<boolean>): Reading {
  return new Reading(toolkit, { timeoutMs: 20_000, characters: 200, mayScroll }, new AbortController().signal);
}

/** A feed with no end and no way back, which has three rows at a time. */
function sweepFeed(mayScroll: (top: number) => boolean) {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] }).setTimerTickMode('nextTimerAsync');
  onTestFinished(() => void vi.useRealTimers());
  let top = 0;
  const ask = async (_interface: string, method: string): Promise<void> => {
    await sleep(100);
    if (method === 'ScrollTo') top += 2;
  };
  const children = [0, 1, 2].map(() => Object.assign(element('list-item'), { ask }));
  const list = Object.assign(element('list', { children }), { ask: async () => true });
  const read = async (row: Element) => said(`row ${top + children.indexOf(row)}`);
  const reading = readingOf('Chromium', async () => mayScroll(top));
  const parts = [0, 1, 2].map((index) => said(`row ${index}`));
  return { reading, rows: sweepList(reading, { list, pane: list, seemsPartial: true }, { children, parts, read }) };
}

test('the way back through a feed ends, though the row that showed never comes again', async () => {
  const { reading, rows } = sweepFeed(() => true);
  await rows;
  expect(reading.gaps).toContain('length');
});

test('a list is read no further once it may not be scrolled', async () => {
  const { reading, rows } = sweepFeed((top) => top < 6);
  expect(await rows).toHaveLength(7);
  expect(reading.gaps).toContain('unloaded');
});

test("a GTK 4 row's own text, which may be its field's password, is not read", async () => {
  const row = element('list-item', { childCount: 0, textLength: 7, text: 'hunter2' });
  expect(await readWidget(readingOf('GTK 4.8.3'), row)).toEqual([]);
});

test.each(['internal-frame', 'alert'])(
  'the title of an %s is told, so that a private one can be kept back',
  async (kind) => {
    const reading = readingOf('Chromium');
    await readPage(reading, element(kind, { name: 'My Bank', text: 'Balance', attributes: {} }));
    expect(reading.titles).toEqual(['My Bank']);
  },
);

test('a list that has grown once gets longer for its next rows', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] }).setTimerTickMode('nextTimerAsync');
  onTestFinished(() => void vi.useRealTimers());
  const delays = [100, 2000];
  const children: Element[] = [];
  const ask = async (_interface: string, method: string): Promise<void> => {
    if (method === 'ScrollTo' && delays.length > 0) setTimeout(addRow, delays.shift());
  };
  const addRow = () => children.push(Object.assign(element('list-item'), { ask }));
  addRow();
  const list = Object.assign(element('list', { children }), { ask: async () => true });
  const read = async (row: Element) => said(`row ${children.indexOf(row)}`);
  const known = { children: [...children], parts: [said('row 0')], read };
  const reading = readingOf('Chromium', async () => true);
  expect(await sweepList(reading, { list, pane: list, seemsPartial: false }, known)).toHaveLength(3);
});
