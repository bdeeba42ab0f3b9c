import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as StdioV1 } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport as HttpV1 } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Body } from './api.js';
import { ISOLATION, MAIN } from './server.js';

/** 2025 is the official SDK's version 1. 2026 is its version 2, held to the protocol of that year. */
export type ProtocolYear = 2025 | 2026;

export type McpTarget =
  /** Runs `screen-control mcp` with this environment. */
  { env: NodeJS.ProcessEnv; dataDir: string; args?: string[]; main?: string } | { url: string; token?: string };

export interface Mcp {
  tools(): Promise<Body[]>;
  /** The whole result, error or not. */
  call(name: string, args?: Record<string, unknown>, signal?: AbortSignal): Promise<Body>;
  /** The JSON in the text of a result that must be a success. */
  json(name: string, args?: Record<string, unknown>): Promise<Body>;
  /** The relay's process, on stdio. */
  pid: number | undefined;
  close(): Promise<void>;
}

export async function connectMcp(target: McpTarget, year: ProtocolYear = 2026): Promise<Mcp> {
  const identity = { name: 'screen-control-tests', version: '1' };
  const versionNegotiation = { mode: { pin: '2026-07-28' } };
  const client = year === 2025 ? new ClientV1(identity) : new Client(identity, { versionNegotiation });
  const transport = transportFor(target, year);
  await client.connect(transport);

  const call: Mcp['call'] = (name, args = {}, signal) =>
    client instanceof ClientV1
      ? client.callTool({ name, arguments: args }, undefined, { signal })
      : client.callTool({ name, arguments: args }, { signal });
  return {
    call,
    tools: async () => (await client.listTools()).tools,
    json: async (name, args) => {
      const result = await call(name, args);
      if (result.isError) throw new Error(`${name} failed: ${textOf(result)}`);
      return JSON.parse(textOf(result));
    },
    pid: transport.pid,
    close: () => client.close(),
  };
}

export function textOf(result: Body): string {
  return result.content.flatMap((block: Body) => block.text ?? []).join('\n');
}

function transportFor(target: McpTarget, year: ProtocolYear): Body {
  if ('url' in target) {
    const Http = year === 2025 ? HttpV1 : StreamableHTTPClientTransport;
    const headers: Record<string, string> = target.token ? { 'X-Auth-Token': target.token } : {};
    return new Http(new URL(target.url), { requestInit: { headers } });
  }
  const Stdio = year === 2025 ? StdioV1 : StdioClientTransport;
  const env = { ...target.env, ...ISOLATION, SCREEN_CONTROL_DATA_DIR: target.dataDir };
  return new Stdio({
    command: process.execPath,
    args: [target.main ?? MAIN, 'mcp', ...(target.args ?? [])],
    env,
    stderr: 'ignore',
  });
}
