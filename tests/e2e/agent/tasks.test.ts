import { expect } from 'vitest';
import { forThisTest, test } from '../../support/fixtures.js';
import { connectMcp } from '../../support/mcp.js';
import { Agent } from './tasks/agent.js';
import { keepCode, placeOrder, placeOrderByOcr, survivePopup, writeNote } from './tasks/index.js';

/** TASK_SEED gives the form other words and another layout. */
const seed = Number(process.env.TASK_SEED ?? 1);
const SLOW = { timeout: 300_000 };

test(
  `four everyday tasks take at most 16 calls and 5,000 tokens (seed ${seed})`,
  SLOW,
  async ({ desktop, server, needs }) => {
    await needs('mousepad', 'chromium', 'xmessage');
    const mcp = await forThisTest(connectMcp({ env: desktop.env, dataDir: server.dataDir, args: ['--tools', 'lean'] }));
    const context = { desktop, api: server.api, agent: new Agent(mcp) };

    await writeNote(context);
    await keepCode(context, await placeOrder(context, seed));
    await survivePopup(context);

    expect(context.agent.calls).toBeLessThanOrEqual(16);
    expect(context.agent.tokens).toBeLessThanOrEqual(5000);
  },
);

test(`the form is filled in with accessibility off (seed ${seed})`, SLOW, async ({ desktop, server, needs }) => {
  await needs('chromium');
  const agent = new Agent(await forThisTest(connectMcp({ url: server.mcp_url, token: server.api.token }, 2025)));

  await placeOrderByOcr({ desktop, api: server.api, agent }, seed);

  expect(agent.transcript.join('\n')).not.toContain('textbox');
});
