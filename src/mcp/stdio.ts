import type { JSONRPCMessage } from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import { LIMITS } from '../protocol/limits.js';
import type { Relay } from './relay.js';
import { createMcpServer } from './server.js';
import { StandIns } from './stand-ins.js';
import type { Invoke, ToolSet } from './tool.js';
import { TOOLS } from './tool-sets.js';

class Transport extends StdioServerTransport {
  readonly standIns = new StandIns();

  override async send(message: JSONRPCMessage): Promise<void> {
    if (this.standIns.isEmpty) await super.send(message);
    else this.standIns.write(process.stdout, `${JSON.stringify(message)}\n`);
  }
}

/** Serves MCP on stdin and stdout, and passes each call on to the server. */
export function relayStdio(toolSet: ToolSet, relay: Relay): void {
  const reads = new Set(TOOLS[toolSet].tools.filter(({ effect }) => effect === 'read').map(({ route }) => route));
  const invoke: Invoke = (route, fields, signal) =>
    relay.request(route, fields, { signal, timeoutSeconds: LIMITS.mcpCallSeconds, isRead: reads.has(route) });
  const transport = new Transport();
  serveStdio(() => createMcpServer(toolSet, invoke, transport.standIns), { transport });
}
