import { resolve } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { TOOL_SETS, type ToolSet } from '../mcp/tool.js';
import { DEFAULT_MCP_PORT, DEFAULT_PORT, LIMITS, TUNNEL_KEY_HOURS } from '../protocol/limits.js';
import { BACKEND_CHOICES, DEFAULT_SANDBOX, type DisplayOptions } from '../server/display.js';
import { DEFAULT_WATCHDOG_SECONDS } from '../server/flags.js';
import { formatSize, type Size } from '../util/geometry.js';
import { keepingOperandsFromKube } from './sandbox/bare-kube.js';

export interface FolderFlags {
  dataDir?: string;
}

export interface PlaceFlags extends FolderFlags {
  /** A context of the kubeconfig, or true for the current one. */
  kube?: string | true;
}

/** With `on`, a command is for that named sandbox, and not for the desk. */
export interface ServerFlags extends PlaceFlags {
  on?: string;
}

export interface BackendFlags extends ServerFlags {
  backend: DisplayOptions['backend'];
  sandbox?: Size;
}

/** The flags that `mcp` passes on to a server that it starts. */
export interface DesktopFlags extends BackendFlags {
  watchdog: number;
  tools: ToolSet;
  tracePictures: boolean;
  log?: string | true;
}

export interface ServeFlags extends DesktopFlags {
  host: string;
  port: number;
  mcpPort: number;
  mcp: boolean;
  leased?: boolean;
  apiKey?: string;
  tokenFile?: string;
  socket?: string;
  sandboxName?: string;
  tunnel?: boolean;
  tunnelHours?: number;
}

export function parsePort(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new InvalidArgumentError('A port is a number from 0 to 65535.');
}

function parseSeconds(text: string): number {
  const seconds = Number(text);
  if (seconds > 0 && seconds <= 3600) return seconds;
  throw new InvalidArgumentError('Give a number of seconds, above 0 and at most 3600.');
}

function parseHours(text: string): number {
  const hours = Number(text);
  if (hours > 0 && hours <= LIMITS.keyHours) return hours;
  throw new InvalidArgumentError('Give a number of hours above 0, such as 8 or 0.5.');
}

export function parseSize(text: string): Size {
  const [width = 0, height = 0] = /^(\d+)[x×](\d+)$/i.exec(text)?.slice(1).map(Number) ?? [];
  const isSensible = Math.min(width, height) >= 100 && Math.max(width, height) <= LIMITS.regionSide;
  if (isSensible && width * height <= LIMITS.pixels) return { width, height };
  throw new InvalidArgumentError('Give a size such as 1280x720, from 100x100 to 7680x4320.');
}

export function withFolderFlag(command: Command): Command {
  return command.option('--data-dir <folder>', 'where the token, keys, policy and logs are kept');
}

export function withKubeFlag(command: Command): Command {
  return keepingOperandsFromKube(command).option(
    '--kube [=context]',
    'on Kubernetes: the current context, or as in --kube=staging',
  );
}

export function withOnFlags(command: Command): Command {
  return withKubeFlag(
    command.addOption(new Option('--on <name>', 'that sandbox, not the desk').conflicts('sandbox')),
  ).hook('preAction', () => {
    const { on, kube } = command.opts<ServerFlags>();
    // Without this, input that was meant for a pod would go to the person's desktop.
    if (kube !== undefined && on === undefined) command.error('error: --kube needs --on <name>');
  });
}

export function withBackendFlags(command: Command): Command {
  return withFolderFlag(command)
    .addOption(
      new Option('--backend <name>', 'the desktop to drive')
        .choices(BACKEND_CHOICES)
        .default('auto')
        .env('SCREEN_CONTROL_BACKEND'),
    )
    .addOption(
      new Option('--sandbox [WxH]', 'drive a private virtual desktop (Linux)')
        .preset(formatSize(DEFAULT_SANDBOX))
        .argParser(parseSize),
    );
}

export function withAgentFlags(command: Command): Command {
  return withBackendFlags(command)
    .option(
      '--watchdog <seconds>',
      'lift held input after this long without input',
      parseSeconds,
      DEFAULT_WATCHDOG_SECONDS,
    )
    .addOption(new Option('--tools <set>', 'the MCP tools to list').choices(TOOL_SETS).default('all'))
    .option('--no-trace-pictures', 'keep no pictures of what agents do');
}

export function withDesktopFlags(command: Command): Command {
  return withAgentFlags(command).option(
    '--log [file]',
    'also log as JSON lines, by default to logs/screen-control.jsonl in the data folder',
  );
}

function portOption(flag: string, purpose: string, usual: number): Option {
  return new Option(`${flag} <number>`, `the port of ${purpose}; 0 picks a free one`)
    .argParser(parsePort)
    .default(usual);
}

export function withServeFlags(command: Command): Command {
  return withDesktopFlags(command)
    .option('--host <address>', 'the address that REST and the web page listen on', '127.0.0.1')
    .addOption(portOption('--port', 'REST and the web page', DEFAULT_PORT).env('SCREEN_CONTROL_PORT'))
    .addOption(portOption('--mcp-port', 'MCP over HTTP', DEFAULT_MCP_PORT).env('SCREEN_CONTROL_MCP_PORT'))
    .option('--no-mcp', 'open no MCP port')
    .option('--api-key <key>', 'also accept this key, which is saved as cli-provided')
    .addOption(new Option('--tunnel', 'let a cloud agent reach the MCP port, through cloudflared').conflicts('mcp'))
    .option('--tunnel-hours <hours>', `how long the tunnel's key lasts (default: ${TUNNEL_KEY_HOURS})`, parseHours);
}

export function backendArguments({ backend, sandbox }: BackendFlags): string[] {
  return [`--backend=${backend}`, ...(sandbox ? [`--sandbox=${formatSize(sandbox)}`] : [])];
}

export function desktopArguments(flags: DesktopFlags): string[] {
  const { watchdog, tools, tracePictures, log } = flags;
  return [
    ...backendArguments(flags),
    `--watchdog=${watchdog}`,
    `--tools=${tools}`,
    ...(tracePictures ? [] : ['--no-trace-pictures']),
    ...(log ? [log === true ? '--log' : `--log=${resolve(log)}`] : []),
  ];
}

export function serveArguments(flags: ServeFlags): string[] {
  const mcp = flags.mcp ? `--mcp-port=${flags.mcpPort}` : '--no-mcp';
  return [`--host=${flags.host}`, `--port=${flags.port}`, mcp, ...desktopArguments(flags)];
}
