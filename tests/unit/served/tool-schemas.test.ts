import { expect } from 'vitest';
import { textTokens } from '../../e2e/agent/tasks/agent.js';
import { filled } from '../../support/filler.js';
import { forThisTest } from '../../support/fixtures.js';
import { connectMcp, type ProtocolYear } from '../../support/mcp.js';
import { type MemoryServer, MIDDLE, serveInMemory, test } from './fixtures.js';

async function toolsOf({ mcpUrl, api }: MemoryServer, year?: ProtocolYear) {
  return (await forThisTest(connectMcp({ url: mcpUrl, token: api.token }, year))).tools();
}

test('tool schemas use nothing that clients reject, and every hint is set', async ({ server }) => {
  const tools = await toolsOf(server, 2025);
  for (const { name, inputSchema, outputSchema, annotations, description } of tools) {
    expect([inputSchema.type, outputSchema, Boolean(description)], name).toEqual(['object', undefined, true]);
    expect(JSON.stringify(inputSchema), name).not.toMatch(/"(\$ref|anyOf|oneOf|allOf|prefixItems|null)"|"type":\[/);
    JSON.stringify(inputSchema, (_key, node) => {
      if (node?.type === 'array') expect(node.items, name).toBeTypeOf('object');
      return node;
    });
    for (const hint of ['readOnlyHint', 'destructiveHint', 'idempotentHint', 'openWorldHint']) {
      expect(annotations[hint], `${name} ${hint}`).toBeTypeOf('boolean');
    }
  }
  expect(tools.map(({ name }) => name)).not.toContain('resume');
});

test.each([
  ['all', 19, 4500],
  ['lean', 4, 1800],
] as const)('the %s tool set has %i tools in under %i tokens', async (set, count, most) => {
  const tools = await toolsOf(await serveInMemory({ tools: set }));
  expect(tools).toHaveLength(count);
  expect(textTokens(JSON.stringify(tools))).toBeLessThan(most);
  expect(JSON.stringify(tools)).not.toMatch(/"(\$ref|anyOf|oneOf|prefixItems)"/);
});

test('a classic tool with every other field filled does what the bare call does', async ({ server, desktop }) => {
  const mcp = await forThisTest(connectMcp({ url: server.mcpUrl, token: server.api.token }));
  const tools = await mcp.tools();
  const effectOf = async (name: string, args: Record<string, unknown>) => {
    Object.assign(desktop, { pointer: { ...MIDDLE } }).events.length = 0;
    const { isError, content } = await mcp.call(name, args);
    expect(isError, JSON.stringify(content)).toBeFalsy();
    return { events: [...desktop.events], first: content[0] };
  };
  const calls: [string, Record<string, unknown>][] = [
    ['mouse', { action: 'click' }],
    ['mouse', { action: 'click', x: 0, y: 250 }],
    ['mouse', { action: 'click', x: 0, y: 0, frame: 'screen' }],
    ['mouse', { action: 'scroll' }],
    ['mouse', { action: 'scroll', clicks: -2 }],
    ['keyboard', { action: 'press', key: 'a' }],
    ['keyboard', { action: 'hotkey', keys: ['ctrl', 's'] }],
    ['keyboard', { action: 'type', text: 'ab' }],
    ['window_post', { hwnd: 1, action: 'click', x: 0, y: 0 }],
    ['window_post', { hwnd: 1, action: 'scroll', clicks: 2 }],
    ['screenshot', { monitor: 0 }],
    ['game', { action: 'start' }],
  ];
  for (const [name, bare] of calls) {
    const { inputSchema } = tools.find((each) => each.name === name);
    expect(await effectOf(name, filled(inputSchema, bare)), JSON.stringify(bare)).toEqual(await effectOf(name, bare));
  }
});
