#!/usr/bin/env node
/** The command line. Each command's code is loaded only when it runs, so that `mcp` answers quickly. */
import { Argument, Option, program } from 'commander';
import { MCP_CLIENTS } from '../mcp/client-config.js';
import { DEFAULT_MCP_PORT } from '../protocol/limits.js';
import { ignore } from '../util/async.js';
import { lastingNodePath } from '../util/node-path.js';
import { VERSION } from '../util/version.js';
import {
  parsePort,
  withAgentFlags,
  withBackendFlags,
  withDesktopFlags,
  withFolderFlag,
  withOnFlags,
  withServeFlags,
} from './options.js';
import { describeFailure } from './output.js';
import { addSandboxCommands } from './sandbox/commands.js';
import { addShellCommands } from './shell-commands.js';

const control = (): Promise<typeof import('./control.js')> => import('./control.js');
const onSandbox = (): Promise<typeof import('./sandbox/control.js')> => import('./sandbox/control.js');

program
  .name('screen-control')
  .description('Eyes and hands on this desktop for AI agents, over HTTP and MCP')
  .version(VERSION);

// A misspelt command is then reported as such, and not as a surplus argument of `serve`.
const namesCommand = /^[^-]/.test(process.argv[2] ?? '');

withServeFlags(program.command('serve', { isDefault: !namesCommand }))
  .description('run the server here, until Ctrl+C (the default)')
  .option('--token-file <file>', 'take the session token from this file, instead of making a new one')
  .addOption(new Option('--leased').hideHelp())
  .addOption(new Option('--socket <path>').hideHelp())
  .addOption(new Option('--sandbox-name <name>').hideHelp())
  .action(async (flags) => (await import('./serve.js')).serve(flags));

withOnFlags(withDesktopFlags(program.command('mcp')))
  .description('serve MCP on stdio, and start the server if need be')
  .option('--http', 'serve MCP over HTTP instead')
  .option('--port <number>', 'the port for --http', parsePort, DEFAULT_MCP_PORT)
  .action(async (flags) => (await import('./mcp.js')).mcp(flags));

withOnFlags(withAgentFlags(program.command('mcp-config')))
  .description("print the entry for an MCP client's settings")
  .addArgument(new Argument('<client>').choices(MCP_CLIENTS))
  .action(async (client, flags) => (await import('./mcp-config.js')).printMcpConfig(client, flags));

withServeFlags(program.command('start'))
  .description('run the server in the background')
  .action(async (flags) => (await control()).start(flags));

withFolderFlag(program.command('stop'))
  .description('end the server')
  .action(async (flags) => (await control()).stop(flags));

withOnFlags(withFolderFlag(program.command('status')))
  .description('say whether the server runs, and where')
  .action(async (flags) =>
    flags.on === undefined ? (await control()).status(flags) : (await onSandbox()).status(flags.on, flags),
  );

withOnFlags(withFolderFlag(program.command('pause')))
  .description('stop all input, and refuse more until resumed')
  .action(async (flags) =>
    flags.on === undefined
      ? (await control()).setPaused(true, flags)
      : (await onSandbox()).setPaused(true, flags.on, flags),
  );

withOnFlags(withFolderFlag(program.command('resume')))
  .description('accept input again')
  .action(async (flags) =>
    flags.on === undefined
      ? (await control()).setPaused(false, flags)
      : (await onSandbox()).setPaused(false, flags.on, flags),
  );

withOnFlags(withFolderFlag(program.command('token')))
  .description('print the session token')
  .action(async (flags) =>
    flags.on === undefined ? (await control()).token(flags) : (await onSandbox()).token(flags.on, flags),
  );

withOnFlags(withFolderFlag(program.command('trace <file>')))
  .description('save what agents did lately, with pictures, as one HTML page')
  .action(async (file, flags) => (await import('./trace.js')).saveTrace(file, flags));

addShellCommands(program);
addSandboxCommands(program);

const keys = program.command('keys').description('manage the keys that other programs and remote agents use');

withFolderFlag(keys.command('create [name]'))
  .description('make a key, and print it this once')
  .option('--expires-in-hours <hours>', 'by default it does not expire')
  .option('--scopes <list>', 'mcp, rest or mcp,rest (the default)')
  .option('--access <level>', 'control (the default), or view for pictures and lists only')
  .option('--json', 'print JSON')
  .action(async (name, flags) => (await import('./keys.js')).create(name, flags));

withFolderFlag(keys.command('list'))
  .description('list the keys')
  .option('--json', 'print JSON')
  .action(async (flags) => (await import('./keys.js')).list(flags));

withFolderFlag(keys.command('revoke <name>'))
  .description('end all keys of this name at once')
  .action(async (name, flags) => (await import('./keys.js')).revoke(name, flags));

const secrets = program.command('secrets').description('manage the passwords that agents may type and never see');

withFolderFlag(secrets.command('set <name>'))
  .description('store one, read from standard input')
  .option('--for <rule>', 'type it only in a window of this program, or with this in its title')
  .option('--program <name>', 'only in a window of this program')
  .option('--title <text>', 'only in a window with this in its title')
  .option('--file', 'keep it in an owner-only file, even if there is a keychain')
  .allowExcessArguments()
  .action(async (name, flags, { args }) => (await import('./secrets.js')).set(name, args.slice(1), flags));

withFolderFlag(secrets.command('list'))
  .description('list the names and their rules')
  .option('--json', 'print JSON')
  .action(async (flags) => (await import('./secrets.js')).list(flags));

withFolderFlag(secrets.command('remove <name>'))
  .description('delete one')
  .option('--force', 'for a keychain that cannot be reached: forget the name, and leave the value there')
  .action(async (name, flags) => (await import('./secrets.js')).remove(name, flags));

withBackendFlags(program.command('doctor'))
  .description('say what works on this machine, why the rest does not, and the fix')
  .option('--self-test', 'also try the screen, mouse and keyboard on a window of its own; hands off meanwhile')
  .option('--record-tree <file>', "instead save a window's accessibility tree, without its values, for a report")
  .option('--window <title>', 'the window to record, by a part of its title (default: the one in front)')
  .option('--json', 'print JSON')
  .action(async (flags) => (await import('./doctor.js')).doctor(flags));

// Clients' settings keep this path, and a server starts its helpers by it for as long as it runs.
process.execPath = lastingNodePath(process.execPath);

// A reader that has gone, as after `| head`, is no failure of ours.
process.stdout.on('error', ignore);

try {
  await program.parseAsync();
} catch (error) {
  process.stderr.write(describeFailure(error), () => process.exit(1));
}
