import { type McpClient, mcpConfig } from '../mcp/client-config.js';
import type { ReplyOf } from '../protocol/index.js';
import { flagsToRepeat } from '../server/flags.js';
import { dataFolder, runningServer } from '../util/data-folder.js';
import { ask } from './ask.js';
import { reachSandbox } from './on-sandbox.js';
import type { DesktopFlags } from './options.js';
import { print } from './output.js';

/** With no flag given, it is that of the running server, which may be a sandbox. */
async function entryOf(client: McpClient, flags: DesktopFlags): Promise<{ where: string; text: string }> {
  const dataDir = dataFolder(flags.dataDir);
  const given = flagsToRepeat({ ...flags, sandbox: flags.sandbox, watchdogSeconds: flags.watchdog });
  if (flags.on !== undefined) {
    await reachSandbox(flags.on, flags);
    return mcpConfig(client, dataDir, ['--on', flags.on, ...given]);
  }
  const runtime = given.length === 0 ? await runningServer(dataDir) : undefined;
  const running = runtime && (await ask<ReplyOf<'mcpConfig'>>(dataDir, runtime, 'GET /api/mcp-config'));
  return running?.clients.find((each) => each.client === client) ?? mcpConfig(client, dataDir, given);
}

/** The advice goes to stderr, so that the entry can be sent straight to a file. */
export async function printMcpConfig(client: McpClient, flags: DesktopFlags): Promise<void> {
  const { where, text } = await entryOf(client, flags);
  process.stderr.write(`${where}\n\n`);
  print(text);
}
