/** `sandbox cp`. */
import { realpath } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { invalidArgument } from '../../protocol/errors.js';
import type { Copied } from '../../protocol/sandbox.js';
import { type CopyEnd, copy } from '../../sandbox/files/copy.js';
import { namesInHome } from '../../sandbox/files/home-path.js';
import { ownFiles } from '../../sandbox/files/own-files.js';
import { sandboxesWith } from '../../sandbox/index.js';
import { interruptible } from '../interruption.js';
import { print, printable, tell } from '../output.js';
import { printJson, showingFailure } from '../show-reply.js';
import { placeOf, type SandboxFlags } from './manage.js';

const EXAMPLES = 'Copy in with `cp report.pdf NAME:Documents`, and out with `cp NAME:Documents/report.pdf .`';
const MOST_NAMED = 10;
/** As with `cp -r`, `folder/.` stands for what is in the folder. */
const CONTENTS_ONLY = /(^|[/\\]|^[^/\\:]+:)\.[/\\]*$/;

interface End extends CopyEnd {
  /** The last name in its path. */
  name: string;
  sandbox?: string;
}

/** As with scp, `./a:b` is a file here. So is a path with a drive's letter. */
function splitSandbox(text: string): [name: string, path: string] | undefined {
  const [, name, path = ''] = /^([^/\\:]+):(.*)$/s.exec(text) ?? [];
  const isDrive = process.platform === 'win32' && name?.length === 1 && /^[/\\]/.test(path);
  return name === undefined || isDrive ? undefined : [name, path];
}

async function endOf(shown: string, flags: SandboxFlags): Promise<End> {
  const [sandbox, within = ''] = splitSandbox(shown) ?? [];
  if (sandbox === undefined) {
    if (shown === '') throw invalidArgument('path', 'is empty', EXAMPLES);
    // A link that the person names is theirs to follow.
    const path = await realpath(shown).catch(() => resolve(shown));
    return { files: ownFiles, path, shown, name: basename(resolve(shown)) };
  }
  const names = namesInHome(within);
  const files = await (await sandboxesWith(sandbox, placeOf(flags))).home(sandbox);
  // From `~`, so that a first name which is itself ~ keeps its meaning.
  return { files, path: ['~', ...names].join('/'), shown, name: names.at(-1) ?? sandbox, sandbox };
}

function showCopied({ path, files, left_out }: Copied, { sandbox }: End): void {
  print(printable(`Copied ${files} ${files === 1 ? 'file' : 'files'} to ${sandbox ? `${sandbox}:` : ''}${path}.`));
  if (left_out.length === 0) return;
  const more = left_out.length > MOST_NAMED ? ` and ${left_out.length - MOST_NAMED} more` : '';
  const names = left_out.slice(0, MOST_NAMED).join(', ');
  tell(printable(`Left out, as links, special files or names that are not UTF-8: ${names}${more}.`));
}

export function copyFiles(source: string, target: string, flags: SandboxFlags): Promise<void> {
  return interruptible((signal) =>
    showingFailure(flags, async () => {
      if (!splitSandbox(source) && !splitSandbox(target)) throw invalidArgument('cp', 'names no sandbox', EXAMPLES);
      const [from, to] = [await endOf(source, flags), await endOf(target, flags)];
      const copied = await copy(from, to, CONTENTS_ONLY.test(source) ? '' : from.name, signal);
      if (flags.json) printJson({ ok: true, ...copied });
      else showCopied(copied, to);
    }),
  );
}
