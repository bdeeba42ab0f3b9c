/** `secrets set`, `list` and `remove`. They work on the data folder, as no request to a server may touch a secret. */
import { loadHost } from '../platform/select.js';
import { describeRule, RuleText, type SecretRule } from '../policy/secrets/rule.js';
import { checkName, SecretStore } from '../policy/secrets/store.js';
import { hasCode, invalidArgument, messageOf, ScreenControlError } from '../protocol/errors.js';
import { prepareDataFolder } from '../server/data-folder.js';
import { dataFolder } from '../util/data-folder.js';
import { readHiddenInput } from './hidden-input.js';
import type { FolderFlags } from './options.js';
import { print, tableLines, tell } from './output.js';

interface SetFlags extends FolderFlags {
  for?: string;
  program?: string;
  title?: string;
  file?: boolean;
}

async function openStore(flags: FolderFlags): Promise<SecretStore> {
  const [dataDir, host] = [dataFolder(flags.dataDir), await loadHost()];
  await prepareDataFolder(dataDir, host);
  return new SecretStore(dataDir, { restrict: (path) => host.restrictToOwner(path) });
}

function ruleText(flag: string, given: string | undefined): string | undefined {
  const { data, error } = RuleText.optional().safeParse(given);
  if (error) throw invalidArgument(flag, error.issues[0]?.message ?? 'is not valid');
  return data;
}

function ruleOf(flags: SetFlags): SecretRule {
  const rule = {
    for: ruleText('--for', flags.for),
    process: ruleText('--program', flags.program),
    title: ruleText('--title', flags.title),
  };
  if (rule.process && /[*?/\\]/.test(rule.process)) {
    throw invalidArgument('--program', "must be a program's whole name, as the list of windows gives it, with no path");
  }
  if (Object.values(rule).some(Boolean)) return rule;
  throw invalidArgument('--for', 'is required', "Give the program's name, or a part of its window's title.");
}

/** The errors of the store are written for an agent. */
async function forOwner<T>(work: Promise<T>, otherWay: string): Promise<T> {
  return work.catch((error: unknown) => {
    if (!hasCode(error, 'KEYCHAIN_UNAVAILABLE')) throw error;
    throw error.with({ remediation: `Nothing was changed. ${error.forPerson} ${otherWay}` });
  });
}

export async function set(name: string, surplus: string[], flags: SetFlags): Promise<void> {
  if (surplus.length > 0) {
    throw new ScreenControlError(
      'INVALID_ARGUMENT',
      'The value is read from standard input, and never from an argument.',
      {
        remediation: "Nothing was stored. If that was the value, it may now be in your shell's history.",
      },
    );
  }
  checkName(name);
  const rule = ruleOf(flags);
  const store = await openStore(flags);
  store.list();
  const value = await readHiddenInput(`Value of ${name} (not shown): `);
  const saving = store.set(name, rule, value, { inFile: flags.file === true });
  const { place, wasReplaced, stuck } = await forOwner(saving, 'Or add --file, to keep it in an owner-only file.');
  print(`${wasReplaced ? 'Replaced' : 'Set'} ${name}, for ${describeRule(rule)}. It is kept in ${place}.`);
  if (stuck) tell(`warn: Its earlier value could not be deleted. ${messageOf(stuck)}`);
}

export async function list(flags: FolderFlags & { json?: boolean }): Promise<void> {
  const secrets = new SecretStore(dataFolder(flags.dataDir))
    .list()
    .map(({ name, rule, store }) => ({ name, rule, store }));
  if (flags.json) return print(JSON.stringify({ ok: true, secrets }, null, 2));
  if (secrets.length === 0) return print('There are no secrets.');
  const rows = secrets.map(({ name, rule, store }) => [name, store, describeRule(rule)]);
  print(...tableLines([['NAME', 'KEPT IN', 'FOR'], ...rows], [0, 8]));
}

export async function remove(name: string, flags: FolderFlags & { force?: boolean }): Promise<void> {
  const store = await openStore(flags);
  const leavesValue = flags.force === true && store.named(name).store === 'keychain';
  await forOwner(store.remove(name, { leavesValue }), 'Or add --force, which leaves its value in the keychain.');
  print(`Removed ${name}.${leavesValue ? ' Its value is still in the keychain, under "screen-control".' : ''}`);
}
