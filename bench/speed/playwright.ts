/** Playwright MCP, which an agent in a browser would pick. It is installed under .cache, on first use. */
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Client as McpClient } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { Desktop } from '../../tests/support/desktop.js';
import { textOf } from '../../tests/support/mcp.js';
import { until } from '../../tests/support/wait.js';
import { installPackage } from './peers.js';

const PACKAGE = '@playwright/mcp@0.0.86';

export interface Playwright {
  /** The text of a result that must be a success. */
  call(name: string, args?: Record<string, unknown>): Promise<string>;
  close(): Promise<void>;
}

/** Chromium writes the port that it has chosen into its profile. */
async function debuggingPort({ home }: Desktop): Promise<string | undefined> {
  const profile = (await readdir(home)).find((name) => name.startsWith('chromium-')) ?? '';
  return (await readFile(join(home, profile, 'DevToolsActivePort'), 'utf8').catch(() => '')).split('\n')[0];
}

/** Attaches it, with its default settings, to the desktop's one Chromium, which has `--remote-debugging-port=0`. */
export async function attachPlaywright(desktop: Desktop): Promise<Playwright> {
  const main = join(installPackage('playwright', PACKAGE), 'cli.js');
  const port = await until("Chromium's debugging port", () => debuggingPort(desktop));
  const args = [main, '--cdp-endpoint', `http://127.0.0.1:${port}`];
  const client = new McpClient({ name: 'bench', version: '1' });
  const env = desktop.env as Record<string, string>;
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env, cwd: desktop.home }));
  return {
    async call(name, args = {}) {
      const result = await client.callTool({ name, arguments: args });
      if (result.isError) throw new Error(`${PACKAGE}: ${textOf(result)}`);
      return textOf(result);
    },
    close: () => client.close(),
  };
}
