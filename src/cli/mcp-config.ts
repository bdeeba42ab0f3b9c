import { type McpClient, mcpConfig } from '../mcp/client-config.js';
import { dataFolder } from '../util/data-folder.js';
import type { FolderFlags } from './options.js';
import { print } from './output.js';

/** The advice goes to stderr, so that the entry can be sent straight to a file. */
export function printMcpConfig(client: McpClient, flags: FolderFlags): void {
  const { where, text } = mcpConfig(client, dataFolder(flags.dataDir));
  process.stderr.write(`${where}\n\n`);
  print(text);
}
