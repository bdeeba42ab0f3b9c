import { Relay } from '../mcp/relay.js';
import { ignore } from '../util/async.js';
import { runningServer } from '../util/data-folder.js';
import { reachSandbox, serverFolder } from './on-sandbox.js';
import { type DesktopFlags, desktopArguments } from './options.js';
import { describeFailure, print } from './output.js';

export interface McpFlags extends DesktopFlags {
  http?: boolean;
  port: number;
}

async function overHttp(relay: Relay, dataDir: string, port: number): Promise<void> {
  const served = (await runningServer(dataDir))?.mcp_url;
  if (served && new URL(served).port === String(port)) {
    await relay.connect();
    return print(`The running server already serves MCP at ${served}`);
  }
  const [{ Listener }, { relayHttp }] = await Promise.all([
    import('../http/listener.js'),
    import('../mcp/http-relay.js'),
  ]);
  const listener = await Listener.open({ host: '127.0.0.1', port, flag: '--port' });
  listener.serve(relayHttp(relay));
  await relay.connect();
  print(`MCP is served at ${listener.url}/mcp`);
}

export async function mcp(flags: McpFlags): Promise<void> {
  const [dataDir, { on }] = [serverFolder(flags), flags];
  const relay = new Relay(
    dataDir,
    desktopArguments(flags),
    on === undefined ? undefined : () => reachSandbox(on, flags),
  );
  if (flags.http) return overHttp(relay, dataDir, flags.port);

  const { relayStdio } = await import('../mcp/stdio.js');
  relayStdio(flags.tools, relay);
  // Exiting closes the lease, upon which the server ends this client's input.
  process.stdin.once('close', () => process.exit(0)).once('end', () => process.exit(0));
  process.stderr.on('error', ignore);
  // The tools are listed meanwhile. If this fails, each call tries again and gives the reason.
  relay.connect().catch((error: unknown) => process.stderr.write(describeFailure(error)));
}
