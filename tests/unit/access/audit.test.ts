import { appendFileSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { describeInput, describeVendorCall } from '../../../src/access/audit/detail.js';
import { AuditFiles } from '../../../src/access/audit/files.js';
import { AuditLog, type NewEntry } from '../../../src/access/audit/log.js';
import { recordRefusal } from '../../../src/access/audit/record.js';
import { ScreenControlError } from '../../../src/protocol/errors.js';
import { silentLogger } from '../../../src/util/log.js';
import { scratchFolder } from './saved.js';

const CLICK: NewEntry = { caller: 'session', action: 'click', outcome: 'ok' };
const open = (folder: string, fileBytes?: number) => AuditLog.open(new AuditFiles(folder, fileBytes), silentLogger);
const seqs = (entries: { seq: number }[]) => entries.map(({ seq }) => seq);

test.each<[Record<string, unknown>, string]>([
  [{ text: 'héllo🙂', method: 'auto' }, '6 characters'],
  ...['p', 'P', '7', 'é', 'KeyP', 'space', 'num5', 'at', '80', 'shift+p', 'altright+q', 'ctrl+alt+q'].map(
    (key): [{ key: string }, string] => [{ key }, '1 character'],
  ),
  [{ keys: ['ctrl', 'p', 'i', 'n'] }, '3 characters'],
  [{ key: 'hunter2' }, 'an unknown key'],
  [{ keys: ['ctrl', 's'] }, 'ctrl+s'],
  [{ key: 'Return' }, 'enter'],
  [{ url: 'https://me:pw@example.com/reset?token=1' }, 'https://example.com'],
  [{ app: 'gedit', args: ['diary.txt'], expect_title: 'diary' }, 'app gedit'],
  [
    {
      steps: [
        { do: 'click', label: 'Salary' },
        { do: 'type', text: 'pw' },
      ],
    },
    'click, type (2 characters)',
  ],
])('%j is recorded as %j', (input, detail) => {
  expect(describeInput(input)).toBe(detail);
});

test("a vendor's call is recorded as kinds and lengths, and nothing unchecked gets in", () => {
  const use = (name: string, input: unknown) => ({ type: 'tool_use', id: 'a', toolset_name: 'computer', name, input });
  const content = [use('type', { text: 'pw' }), use('key', { text: 'Return' }), use('diary', null), { type: 'text' }];
  const actions = [{ type: 'type', text: 'pin' }, { type: 'keypress', keys: ['7'] }, { type: 'wait' }];
  const details = [{ content, app: 'diary' }, { type: 'computer_call', call_id: 'a', actions }, { steps: [null] }].map(
    (body) => describeVendorCall(body),
  );
  expect(details).toEqual([
    'type (2 characters), key (enter)',
    'type (3 characters), keypress (1 character), wait',
    '',
  ]);
});

test('the files are bounded, and are read in order across a rotation', async () => {
  const folder = scratchFolder();
  const audit = await open(folder, 30_000);
  for (let count = 0; count < 2000; count++) audit.add(CLICK);
  const sizes = readdirSync(folder).map((name) => statSync(join(folder, name)).size);
  expect(sizes).toHaveLength(5);
  expect(Math.max(...sizes)).toBeLessThan(30_200);
  expect(seqs(await audit.read(800, 1000))).toEqual(Array.from({ length: 1000 }, (_, index) => 801 + index));
  expect(seqs(await audit.read(undefined, 2))).toEqual([1999, 2000]);
  expect((await open(folder)).lastSeq).toBe(2000);
});

test('a page of a long log is found wherever it begins, also among long and broken lines', async () => {
  const folder = scratchFolder();
  const audit = await open(folder, 200_000);
  for (let count = 1; count <= 4000; count++) {
    audit.add({ ...CLICK, detail: 'é'.repeat(count % 500 === 0 ? 10_000 : count % 7) });
    if (count % 300 === 0) appendFileSync(join(folder, 'audit.jsonl'), '{"seq":9\n');
  }
  for (const after of [0, 1, 299, 300, 499, 500, 501, 1234, 1999, 2000, 2990]) {
    expect(seqs(await audit.read(after, 20))).toEqual(Array.from({ length: 20 }, (_, index) => after + 1 + index));
  }
});

test('each new file is made private, also after a rotation', async () => {
  const folder = scratchFolder();
  const restrict = vi.fn();
  const audit = await AuditLog.open(new AuditFiles(folder, 1000, restrict), silentLogger);
  while (readdirSync(folder).length < 3) audit.add(CLICK);
  expect(restrict.mock.calls).toEqual(new Array(3).fill([join(folder, 'audit.jsonl')]));
});

test('half a line left by a crash costs no other entry, and the numbers go on', async () => {
  const folder = scratchFolder();
  (await open(folder)).add(CLICK);
  appendFileSync(join(folder, 'audit.jsonl'), '{"seq":2,"ti');
  (await open(folder)).add(CLICK);
  expect(seqs(await (await open(folder)).read(0, 10))).toEqual([1, 2]);
});

test('a disk that fails is reported once, and the entries can still be read', async () => {
  const folder = scratchFolder();
  const error = vi.fn();
  const audit = await AuditLog.open(new AuditFiles(folder), { ...silentLogger, error });
  rmSync(folder, { recursive: true });
  audit.add(CLICK);
  audit.add(CLICK);
  expect(error).toHaveBeenCalledOnce();
  expect(await audit.read(0, 10)).toHaveLength(2);
});

test('an hour of refusals costs a line a minute, and each is counted', async () => {
  const folder = scratchFolder();
  const audit = await open(folder);
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const error = new ScreenControlError('UNAUTHORIZED', 'no');
  for (let second = 0; second < 3600; second++) {
    recordRefusal(audit, 'MCP', error);
    vi.advanceTimersByTime(1000);
  }
  audit.close();
  const lines = readFileSync(join(folder, 'audit.jsonl'), 'utf8').trim().split('\n');
  expect(lines).toHaveLength(63);
  expect(lines.reduce((sum, line) => sum + (JSON.parse(line).count ?? 1), 0)).toBe(3600);
});
