import { expect, onTestFinished, test, vi } from 'vitest';
import { answerAfterBeside, isAloneAt } from '../../../src/platform/linux/atspi/hit-test.js';
import type { TreeEntry } from '../../../src/platform/linux/atspi/tree-entry.js';
import { sleep } from '../../../src/util/async.js';

/** A browser that gives each answer from its time on. Gives what was taken, and when. */
async function taken(answers: Record<number, string>) {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] }).setTimerTickMode('nextTimerAsync');
  onTestFinished(() => void vi.useRealTimers());
  const start = performance.now();
  const ask = async (afterMs: number) => {
    await sleep(afterMs);
    return Object.entries(answers).findLast(([from]) => performance.now() - start >= Number(from))?.[1];
  };
  const hit = await answerAfterBeside(
    ask,
    { isTarget: (id) => id === 'field', isHolder: (id) => id === 'row' },
    new AbortController().signal,
  );
  return { hit, hasWaited: performance.now() - start >= 50 };
}

test.each([
  ['the target follows what is around it', { 0: 'row', 8: 'field' }, 'field', false],
  ['the target is guessed, and is right', { 0: 'field' }, 'field', true],
  ['the target is guessed, and is covered', { 0: 'field', 40: 'veil' }, 'veil', true],
  ['a guess follows an old answer about a cover', { 0: 'veil', 4: 'field', 30: 'veil' }, 'veil', true],
  ['a cover follows what is around the target', { 0: 'row', 8: 'veil' }, 'veil', true],
  ['a guess comes between two answers of the page', { 0: 'row', 4: 'field', 7: 'veil' }, 'veil', true],
])("the page's own answer is taken where %s", async (_case, answers, hit, hasWaited) => {
  expect(await taken(answers)).toEqual({ hit, hasWaited });
});

test('a veil or a neighbour anywhere in the page keeps a target from being alone, and what holds it does not', () => {
  const add = (parent: TreeEntry | undefined, x: number, width: number, kind = 'section'): TreeEntry => {
    const entry = {
      parent,
      kind,
      children: [],
      node: { rect: { x, y: 0, width, height: 20 } },
    } as unknown as TreeEntry;
    parent?.children?.push(entry);
    return entry;
  };
  const page = add(undefined, 0, 1000, 'document-web');
  const target = add(add(page, 0, 500, 'document-web'), 0, 100);
  add(target, 10, 80);
  add(add(page, 900, 50), 200, 100);
  const isAloneAtX = (...xs: number[]): boolean =>
    isAloneAt(
      target,
      xs.map((x) => ({ x, y: 10 })),
    );
  expect([isAloneAtX(50, 104), isAloneAtX(50, 204)]).toEqual([true, false]);
  add(page, 0, 1000);
  expect(isAloneAtX(50, 104)).toBe(false);
});
