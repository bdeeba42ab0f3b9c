/** The entry that each MCP client needs in its settings to start this install. */
import { COMMAND_LINE } from '../client/command-line.js';
import { dataFolder } from '../util/data-folder.js';

const NAME = 'screen-control';

interface Launch {
  command: string;
  args: string[];
}

const json = (value: object): string => JSON.stringify(value, undefined, 2);
const typed = (launch: Launch): object => ({ [NAME]: { type: 'stdio', ...launch } });

/** TOML reads JSON's strings and arrays as they are. */
function toml({ command, args }: Launch): string {
  return [`[mcp_servers.${NAME}]`, `command = ${JSON.stringify(command)}`, `args = ${JSON.stringify(args)}`].join('\n');
}

// Files, not `claude mcp add` and its like: a command line would need other quoting for each shell.
const CLIENTS = {
  'claude-desktop': {
    name: 'Claude Desktop',
    where: 'Add this to claude_desktop_config.json (Settings > Developer > Edit Config), then quit and reopen Claude.',
    write: (launch: Launch) => json({ mcpServers: { [NAME]: launch } }),
  },
  'claude-code': {
    name: 'Claude Code',
    where: 'Add this to .mcp.json in your project, or to ~/.claude.json for every project.',
    write: (launch: Launch) => json({ mcpServers: typed(launch) }),
  },
  cursor: {
    name: 'Cursor',
    where: 'Add this to ~/.cursor/mcp.json, then restart Cursor.',
    write: (launch: Launch) => json({ mcpServers: typed(launch) }),
  },
  vscode: {
    name: 'VS Code',
    where: 'Run "MCP: Open User Configuration" from the Command Palette, and add this to mcp.json.',
    write: (launch: Launch) => json({ servers: typed(launch) }),
  },
  codex: { name: 'Codex', where: 'Add this to ~/.codex/config.toml.', write: toml },
};

export type McpClient = keyof typeof CLIENTS;
export const MCP_CLIENTS = Object.keys(CLIENTS) as McpClient[];

export interface McpConfig {
  client: McpClient;
  name: string;
  where: string;
  text: string;
}

/** Absolute paths, as clients start it with no shell, their own PATH and few of the user's variables. */
function launchOf(dataDir: string, flags: string[]): Launch {
  const isDefault = dataDir === dataFolder(undefined, {});
  return {
    command: process.execPath,
    args: [COMMAND_LINE, 'mcp', ...(isDefault ? [] : ['--data-dir', dataDir]), ...flags],
  };
}

export function mcpConfig(client: McpClient, dataDir: string, flags: string[]): McpConfig {
  const { name, where, write } = CLIENTS[client];
  return { client, name, where, text: write(launchOf(dataDir, flags)) };
}
