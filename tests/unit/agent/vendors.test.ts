import type Anthropic from '@anthropic-ai/sdk';
import type OpenAI from 'openai';
import { expect, expectTypeOf, test } from 'vitest';
import type * as Ours from '../../../src/protocol/operations/agent-computer.js';
import type { Body } from '../../support/api.js';
import { scene } from './scene.js';

type Theirs = OpenAI.Responses.ResponseComputerToolCall;
type TheirFields<Input> = Input extends unknown ? keyof Input : never;

function computer() {
  const { desktop, send } = scene();
  const run = async (body: object): Promise<Body> => {
    const reply = await send('POST /api/computer', body);
    return reply.body ? JSON.parse(reply.body) : reply;
  };
  return { desktop, run };
}

function member(name: Anthropic.ComputerMemberName, input: Anthropic.ComputerMemberInput) {
  return { type: 'tool_use', id: name, toolset_name: 'computer', name, input };
}

function call(actions: Theirs['actions'], more: Partial<Theirs> = {}): Theirs {
  return {
    type: 'computer_call',
    id: 'a',
    call_id: 'c',
    status: 'completed',
    pending_safety_checks: [],
    actions,
    ...more,
  };
}

test("our types take all that the vendors' SDKs can send, and give only what they accept", () => {
  expectTypeOf<Anthropic.ComputerToolUseBlock>().toExtend<Ours.ToolUse>();
  expectTypeOf<Anthropic.ToolUseBlock>().toExtend<Ours.ToolUse>();
  expectTypeOf<Anthropic.ComputerMemberName>().toEqualTypeOf<Ours.AnthropicInput['action']>();
  expectTypeOf<TheirFields<Anthropic.ComputerMemberInput>>().toExtend<keyof Ours.AnthropicInput>();
  expectTypeOf<Ours.ToolResult>().toExtend<Anthropic.ToolResultBlockParam>();
  expectTypeOf<keyof Ours.ToolResult>().toExtend<keyof Anthropic.ToolResultBlockParam>();
  expectTypeOf<Theirs>().toExtend<Ours.ComputerCall>();
  expectTypeOf<Ours.ComputerCallOutput>().toExtend<OpenAI.Responses.ResponseInputItem.ComputerCallOutput>();
  expectTypeOf<keyof Ours.ComputerCallOutput['output']>().toExtend<
    keyof OpenAI.Responses.ResponseComputerToolCallOutputScreenshot
  >();
});

test.each([
  [
    member('right_click', { coordinate: [9, 8], text: 'ctrl' }),
    'down ControlLeft,move 9,8,down right,up right,up ControlLeft',
  ],
  [member('double_click', { coordinate: null }), 'down left,up left,down left,up left'],
  [member('scroll', { scroll_direction: 'down', scroll_amount: 2 }), 'scroll 0,-2'],
  [member('key', { text: 'Page_Down', repeat: 2 }), 'down PageDown,up PageDown,down PageDown,up PageDown'],
  [member('hold_key', { text: 'shift', duration: 1 }), 'down ShiftLeft,up ShiftLeft'],
  [member('left_mouse_down', {}), 'down left'],
  [call([{ type: 'scroll', x: 9, y: 8, scroll_x: -20, scroll_y: 300 }]), 'move 9,8,scroll -1,-3'],
  [call([{ type: 'keypress', keys: ['CTRL', 'A'] }]), 'down ControlLeft,down KeyA,up KeyA,up ControlLeft'],
  [call(undefined, { action: { type: 'click', button: 'wheel', x: 9, y: 8 } }), 'move 9,8,down middle,up middle'],
])('vendor call %# reaches the devices', async (body, events) => {
  const { desktop, run } = computer();
  await run(body);
  expect(desktop.events.join()).toBe(events);
});

test('after a failure the later blocks are not run, and other blocks get no result', async () => {
  const { desktop, run } = computer();
  const others = [{ type: 'text' }, { type: 'tool_use', id: 'b', name: 'bash', input: {} }];
  const results = await run({ content: [...others, member('key', { text: 'alt+F4' }), member('type', { text: 'a' })] });
  const failed = (id: string, text: unknown) => ({
    type: 'tool_result',
    tool_use_id: id,
    toolset_name: 'computer',
    is_error: true,
    content: [{ type: 'text', text }],
  });
  expect(results).toEqual([
    failed('key', expect.stringMatching(/^INPUT_BLOCKED: /)),
    failed('type', 'Not executed: an earlier computer action in this turn failed.'),
  ]);
  expect(desktop.events).toEqual([]);
});

test('the older tool names its action in the input, and gets a screenshot with each result', async () => {
  const { desktop, run } = computer();
  const input = { action: 'left_click', coordinate: [9, 8], key: 'shift' };
  const result = await run({ type: 'tool_use', id: 'a', name: 'computer', input });
  expect(result).toEqual({ type: 'tool_result', tool_use_id: 'a', content: [expect.anything(), expect.anything()] });
  expect(result.content[1].source.media_type).toBe('image/jpeg');
  expect(desktop.events[0]).toBe('down ShiftLeft');
});

test('a safety check must be acknowledged by the caller, and a failed action is an error that holds the result', async () => {
  const { desktop, run } = computer();
  const checks = [{ id: 's1', code: 'malicious_instructions', message: 'Careful' }];
  const pending = call([{ type: 'type', text: 'a' }], { pending_safety_checks: checks });
  expect(await run(pending)).toMatchObject({ code: 'FORBIDDEN', pending_safety_checks: checks });
  expect(desktop.events).toEqual([]);
  expect(await run({ ...pending, acknowledged_safety_checks: checks })).toMatchObject({
    acknowledged_safety_checks: checks,
  });
  expect(await run(call([{ type: 'wait' }, { type: 'move', x: 160, y: 0 }]))).toMatchObject({
    code: 'INVALID_ARGUMENT',
    completed: 1,
    result: { type: 'computer_call_output', call_id: 'c' },
  });
});

test('a repeated key waits for the program between presses, as the key step does', async () => {
  const { desktop, run } = computer();
  Object.assign(desktop.backend.windows as object, { catchUp: async () => void desktop.events.push('caught up') });
  await run(member('key', { text: 'Return', repeat: 2 }));
  expect(desktop.events.slice(0, 4)).toEqual(['down Enter', 'up Enter', 'caught up', 'down Enter']);
});
