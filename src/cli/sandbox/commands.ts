/** The commands for named sandboxes. Their code is loaded only when they run. */
import { type Command, InvalidArgumentError, Option } from 'commander';
import { DEFAULT_SANDBOX } from '../../server/display.js';
import { formatSize } from '../../util/geometry.js';
import { parseSize, withFolderFlag, withKubeFlag } from '../options.js';

const SECONDS = { s: 1, m: 60, h: 3600, d: 86_400 };
const LONGEST_TTL_DAYS = 365;

/** A bare number is refused, as it could mean seconds or hours, and the sandbox's files end with it. */
export function parseTtl(text: string): number {
  const parts = [...text.toLowerCase().matchAll(/(\d+(?:\.\d+)?)([smhd])/gy)];
  const seconds = parts.reduce(
    (sum, [, count, unit]) => sum + Number(count) * SECONDS[unit as keyof typeof SECONDS],
    0,
  );
  const isWhole = parts.map(([part]) => part).join('').length === text.length;
  if (isWhole && seconds >= 1 && seconds <= LONGEST_TTL_DAYS * SECONDS.d) return Math.ceil(seconds);
  throw new InvalidArgumentError(
    `Give a time with its unit, as in 90s, 30m, 1h30m or 7d, of at most ${LONGEST_TTL_DAYS}d.`,
  );
}

export function addSandboxCommands(program: Command): void {
  const sandbox = program.command('sandbox').description('manage named desktops that are shut off from your files');
  const load = (): Promise<typeof import('./manage.js')> => import('./manage.js');
  const add = (usage: string, description: string, hidden = false): Command =>
    withKubeFlag(withFolderFlag(sandbox.command(usage, { hidden }).description(description))).option(
      '--json',
      'print JSON',
    );

  add('create <name>', 'start one, which lasts until it is removed or its time is up')
    .addOption(
      new Option('--size <WxH>', 'of its screen')
        .argParser(parseSize)
        .default(DEFAULT_SANDBOX, formatSize(DEFAULT_SANDBOX)),
    )
    .option('--ttl <time>', 'remove it, with its files, after this long, as in 30m or 2h', parseTtl)
    .option(
      '--share <folder>',
      'let it read and write this folder; repeat it for more',
      (folder, all: string[] = []) => [...all, folder],
    )
    .option('--no-network', 'give it no network')
    .action(async (name, flags) => (await load()).create(name, flags));
  add('list', 'list them, with their states and addresses').action(async (flags) => (await load()).list(flags));
  add('remove <name>', 'end one, and delete its files').action(async (name, flags) =>
    (await load()).remove(name, flags),
  );
  add('reset <name>', 'start one afresh, with an empty home').action(async (name, flags) =>
    (await load()).reset(name, flags),
  );
  add('start <name>', 'start one that has stopped or crashed, with its files').action(async (name, flags) =>
    (await load()).start(name, flags),
  );
  add('connect <name>', 'print what an SDK needs to reach one', true).action(async (name, flags) =>
    (await load()).connect(name, flags),
  );
  add('cp <from> <to>', "copy a file or folder in or out; NAME:PATH is within that sandbox's home").action(
    async (from, to, flags) => (await import('./copy.js')).copyFiles(from, to, flags),
  );
}
