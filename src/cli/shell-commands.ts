/** The commands by which an agent in a shell sees, acts and repeats. Their code is loaded only when they run. */
import { type Command, InvalidArgumentError } from 'commander';
import { withBackendFlags, withOnFlags } from './options.js';

type Pairs = Record<string, string>;

function addPair(text: string, earlier: Pairs = {}): Pairs {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (name === undefined || value === undefined) throw new InvalidArgumentError('Write it as name=value.');
  if (Object.hasOwn(earlier, name)) throw new InvalidArgumentError(`${name} is given twice.`);
  return { ...earlier, [name]: value };
}

/** As in `7` or `2-5,9`. */
function addRows(text: string, earlier: [number, number][] = []): [number, number][] {
  const ranges = text.split(',').map((part): [number, number] => {
    const [, from, to = from] = /^\s*(\d+)(?:-(\d+))?\s*$/.exec(part) ?? [];
    if (from === undefined || Number(from) > Number(to)) throw new InvalidArgumentError('Give rows as in 7 or 2-5,9.');
    return [Number(from), Number(to)];
  });
  return [...earlier, ...ranges];
}

/** The flags that say which server. */
const withServerFlags = (command: Command): Command => withOnFlags(withBackendFlags(command));

function withReplyFlags(command: Command): Command {
  return withServerFlags(command.option('--json', 'print JSON'));
}

function withWindowFlags(command: Command): Command {
  return command
    .option('--title <text>', 'the window, by a part of its title')
    .option('--hwnd <number>', 'the window, by its number')
    .option('--background', "leave the person's pointer and focus alone");
}

function addLookAndAct(program: Command): void {
  const look = program
    .command('look [title]')
    .description('describe a window, by default the focused one, as elements with refs')
    .option('--hwnd <number>', 'the window, by its number')
    .option('--screen', 'all that is visible')
    .option('--region <x,y,w,h>', 'only this part of the desktop')
    .option('--find <text>', 'only elements with this text, also those out of view')
    .option('--boxes', 'add coordinates')
    .option('--image', 'also save a picture, and print its path')
    .option('--marks', 'the same, with the refs drawn on it')
    .option('--max-elements <count>', 'list at most this many');
  withReplyFlags(look).action(async (title, flags) => (await import('./look.js')).look(title, flags));

  const act = program
    .command('act [steps]')
    .description('run steps, given as JSON here or on standard input, and stop at the first surprise')
    .option('--file <file>', 'read the steps from this file')
    .option('--reply <kind>', 'changes (the default), image or none');
  withReplyFlags(withWindowFlags(act)).action(async (steps, flags) => (await import('./act.js')).act(steps, flags));
}

function addRoutines(program: Command): void {
  const routines = program.command('routines').description('manage saved batches, which `run` repeats');
  const load = (): Promise<typeof import('./routines.js')> => import('./routines.js');

  const save = routines
    .command('save <name>')
    .description('save the batches that just worked')
    .option('--last <count>', 'how many batches', '1')
    .option('--param <blank=value>', 'turn this value into a blank; repeat it for more', addPair)
    .option('--description <text>', 'what it does')
    .option('--title <text>', "a part of its window's title");
  withReplyFlags(save).action(async (name, flags) => (await load()).save(name, flags));

  withReplyFlags(routines.command('list'))
    .description('list the routines, with their blanks')
    .action(async (flags) => (await load()).list(flags));

  withServerFlags(routines.command('show <name>'))
    .description('print a routine as JSON')
    .action(async (name, flags) => (await load()).show(name, flags));

  withServerFlags(routines.command('remove <name>'))
    .description('delete a routine')
    .action(async (name, flags) => (await load()).remove(name, flags));
}

function addRun(program: Command): void {
  const run = program
    .command('run <routine>')
    .description('run a routine, by its name or file, once or for each row of a CSV file')
    .option('--with <blank=value>', 'fill a blank; repeat it for more', addPair)
    .option('--each <file>', 'run it for each row; a column fills the blank of its name')
    .option('--out <file>', "write each row's state, and what the routine read, to this CSV file")
    .option('--check', 'only check the rows, and say which would be entered')
    .option('--done <rows>', 'count these rows as entered, as in 7 or 2-5,9', addRows)
    .option('--again <rows>', 'enter these rows, which are in doubt', addRows)
    .option('--afresh', 'enter every row, also those that were entered before')
    .option('--encoding <name>', 'of a file that is not Unicode, such as windows-1252')
    .option('--separator <character>', 'between the columns, if the header does not show it');
  withReplyFlags(withWindowFlags(run)).action(async (name, flags) => (await import('./run/index.js')).run(name, flags));
}

export function addShellCommands(program: Command): void {
  addLookAndAct(program);
  addRoutines(program);
  addRun(program);
  program
    .command('skill')
    .description('teach a coding agent these commands')
    .command('install [folder]')
    .description('copy the Agent Skill into this skills folder, or else ~/.claude/skills and ~/.agents/skills')
    .option('--force', 'replace a copy that has been edited')
    .action(async (folder, flags) => (await import('./skill.js')).installSkill(folder, flags));
}
