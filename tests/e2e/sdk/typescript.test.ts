import { inspect } from 'node:util';
import type { ContentBlock, ToolResultBlockParam, ToolUseBlock } from '@anthropic-ai/sdk/resources/messages';
import type { ResponseComputerToolCall, ResponseInputItem } from 'openai/resources/responses/responses';
import { expect } from 'vitest';
import { ActError, ScreenControl, ScreenControlError } from '../../../src/sdk/index.js';
import { test as base } from '../../support/fixtures.js';
import { runNode } from './programs.js';

const test = base.extend<{ client: ScreenControl }>({
  client: ({ server }, use) => use(new ScreenControl({ dataDir: server.dataDir })),
});

const hex = (bytes: Uint8Array): string => Buffer.from(bytes).toString('hex');

test('a point of a scaled picture is clicked where it is on the screen', async ({ client, receiver }) => {
  const { bytes, frame, width } = await client.screenshot({ region: [540, 350, 200, 100], scale: 0.5 });
  expect([hex(bytes).slice(0, 4), width]).toEqual(['ffd8', 100]);
  await client.click({ x: 50, y: 25, frame, button: 'right' });
  await expect.poll(() => receiver.input).toEqual(['down mouse:right', 'up mouse:right']);
  const { x, y } = await client.cursor();
  expect(Math.hypot(x - 640, y - 400)).toBeLessThan(2);
});

test('operations without a method of their own are reached by name', async ({ client, receiver }) => {
  const { hwnd } = (await client.waitForWindow({ title: 'receiver' })).window;
  expect(await client.call('postType', { hwnd, text: 'é🙂' })).toMatchObject({ chars: 2 });
  await expect.poll(() => receiver.text).toBe('é🙂');
  expect(hex((await client.captureWindow({ hwnd })).bytes)).toMatch(/^89504e47/);
  expect((await client.call('captureWindow', { hwnd, ocr: true })).text).toContain('Hello');
});

test('a refusal has its code, status, next step and details', async ({ client, receiver }) => {
  const error = await client.type({ text: 'x', expect_hwnd: 1 }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ScreenControlError);
  expect(error).toMatchObject({ code: 'FOCUS_MISMATCH', status: 409, remediation: expect.any(String) });
  expect(error.details).toMatchObject({ sent: 0 });
  expect((await receiver.settle()).input).toEqual([]);
});

test('a stopped act keeps its steps', async ({ client, receiver }) => {
  const steps = [
    { do: 'key', keys: 'a' },
    { do: 'wait', condition: 'window', label: 'Absent', timeout: 0 },
    { do: 'key', keys: 'b' },
  ] as const;
  const error = await client.act({ steps: [...steps], reply: 'none' }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ActError);
  expect(error.steps).toMatchObject([{ do: 'key' }, { outcome: 'failed' }, { outcome: 'skipped' }]);
  expect(error.text).toContain('step 2 of 3');
  expect((await receiver.settle()).text).toBe('a');
});

test('aborting a hold lets the key go', async ({ client, receiver }) => {
  const stop = new AbortController();
  const hold = client.press({ key: 'w', hold: 200 }, { signal: stop.signal });
  await expect.poll(() => receiver.input).toEqual(['down w']);
  stop.abort(new Error('enough'));
  await expect(hold).rejects.toThrow('enough');
  await expect.poll(() => receiver.input).toEqual(['down w', 'up w']);
});

test("computer takes and gives the vendors' own types", async ({ client, receiver }) => {
  const use = { type: 'tool_use', id: 't1', name: 'computer', input: { action: 'type', text: 'a' } } as ToolUseBlock;
  const content: ContentBlock[] = [{ type: 'text', text: 'Typing.', citations: null }, use];
  const one: ToolResultBlockParam = await client.computer(use);
  const all: ToolResultBlockParam[] = await client.computer(content);
  expect([one, ...all]).toMatchObject(Array(2).fill({ type: 'tool_result', tool_use_id: 't1' }));

  const call: ResponseComputerToolCall = {
    type: 'computer_call',
    id: 'i1',
    call_id: 'c1',
    status: 'completed',
    pending_safety_checks: [],
    actions: [{ type: 'type', text: 'b' }],
  };
  const output: ResponseInputItem = await client.computer(call);
  expect(output).toMatchObject({ type: 'computer_call_output', call_id: 'c1' });
  expect((await receiver.settle()).text).toBe('aab');
});

test('leaving a stream frees its place, and an abort ends it', async ({ client }) => {
  const small = { region: '0,0,16,16', fps: 30 };
  for (let opened = 0; opened < 12; opened++) {
    for await (const jpeg of client.stream(small)) {
      expect(hex(jpeg)).toMatch(/^ffd8.*ffd9$/);
      break;
    }
  }
  const stop = new AbortController();
  const frames = client.stream(small, { signal: stop.signal });
  await frames.next();
  stop.abort(new Error('enough'));
  await expect(frames.next()).rejects.toThrow('enough');
});

test("a revoked key's stream ends with the reason", async ({ client, server }) => {
  const { key } = await client.call('createKey', { name: 'viewer', access: 'view' });
  const viewer = new ScreenControl({ url: server.url, token: key });
  await expect(viewer.press({ key: 'a' })).rejects.toMatchObject({ code: 'FORBIDDEN' });
  const frames = viewer.stream({ region: '0,0,16,16' });
  await frames.next();
  await client.call('revokeKey', { name: 'viewer' });
  const watch = async (): Promise<void> => {
    for await (const jpeg of frames) expect(hex(jpeg)).toMatch(/^ffd8/);
  };
  await expect(watch()).rejects.toMatchObject({ code: 'UNAUTHORIZED' });
  expect(inspect(viewer, { depth: null, showHidden: true })).not.toContain(key);
});

test('events tell what is held and what was done', async ({ client }) => {
  const seen: string[] = [];
  for await (const event of client.events()) {
    if (seen.length === 0) await client.keyDown({ key: 'shift' });
    seen.push(event.type === 'state' ? `held:${event.state.keys}` : event.entry.action);
    if (seen.includes('keyDown') && seen.includes('held:shift')) break;
  }
  expect(seen[0]).toBe('held:');
});

test('the package exports four names, and importing it loads no native code', async ({ folder }) => {
  const code = `
    process.dlopen = (_module, path) => console.log('loaded', path);
    console.log(Object.keys(await import('screen-control')).join());`;
  expect(await runNode(code, folder)).toBe('ActError,Sandbox,ScreenControl,ScreenControlError\n');
});
