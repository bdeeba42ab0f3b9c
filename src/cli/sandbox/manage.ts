/** `sandbox create`, `list`, `remove`, `reset` and `start`. */
import { findProgram } from '../../platform/posix/host.js';
import type { SandboxInfo } from '../../protocol/sandbox.js';
import { installLine } from '../../sandbox/desktop/requirements.js';
import { sandboxFolder } from '../../sandbox/folder.js';
import { type Place, sandboxEndpoint, sandboxesAt, sandboxesWith } from '../../sandbox/index.js';
import { dataFolder } from '../../util/data-folder.js';
import type { Size } from '../../util/geometry.js';
import { interruptible } from '../interruption.js';
import type { PlaceFlags } from '../options.js';
import { print, tableLines, tell } from '../output.js';
import { printJson, showingFailure } from '../show-reply.js';

export interface SandboxFlags extends PlaceFlags {
  json?: boolean;
}

interface CreateFlags extends SandboxFlags {
  size: Size;
  ttl?: number;
  share?: string[];
  network: boolean;
}

export const placeOf = ({ dataDir, kube }: PlaceFlags): Place => ({ dataDir: dataFolder(dataDir), kube });

function showRunning(sandbox: SandboxInfo, flags: SandboxFlags): void {
  const { name, url, home, expires } = sandbox;
  if (flags.json) printJson({ ok: true, ...sandbox });
  else
    print(
      `The sandbox ${name} is running. Use it with --on ${name}.`,
      `  Web, API ${url}`,
      ...(home ? [`  Home     ${home}`] : []),
      ...(expires ? [`  Ends     ${expires}, with its files`] : []),
    );
}

export function create(name: string, flags: CreateFlags): Promise<void> {
  const { size, ttl: ttlSeconds, share: shares = [], network } = flags;
  const work = (signal?: AbortSignal): Promise<void> =>
    showingFailure(flags, async () => {
      const sandboxes = await sandboxesAt(placeOf(flags));
      showRunning(await sandboxes.create(name, { size, ttlSeconds, shares, network }, signal), flags);
      if (flags.kube === undefined && !(await findProgram('pcmanfm', process.env)))
        tell(`It has no file manager until you run: ${await installLine(process.env, true)}`);
    });
  // A pod can take minutes to start, and one that was given up would go on costing money.
  return flags.kube === undefined ? work() : interruptible(work);
}

function table(sandboxes: SandboxInfo[]): string[] {
  const rows = sandboxes.map(({ name, state, size, expires, url, reason }) => [
    name,
    state,
    size,
    expires ?? 'never',
    url ?? reason ?? '',
  ]);
  return tableLines([['NAME', 'STATE', 'SIZE', 'ENDS', 'URL'], ...rows]);
}

export function list(flags: SandboxFlags): Promise<void> {
  return showingFailure(flags, async () => {
    const sandboxes = await (await sandboxesAt(placeOf(flags))).list();
    if (flags.json) printJson({ ok: true, sandboxes });
    else if (sandboxes.length > 0) print(...table(sandboxes));
    else print(`There is no sandbox ${flags.kube ? 'on the cluster' : 'on this machine'}.`);
  });
}

export function remove(name: string, flags: SandboxFlags): Promise<void> {
  return showingFailure(flags, async () => {
    await (await sandboxesWith(name, placeOf(flags))).remove(name);
    if (flags.json) printJson({ ok: true, name });
    else print(`Removed ${name}.`);
  });
}

export function reset(name: string, flags: SandboxFlags): Promise<void> {
  return showingFailure(flags, async () =>
    showRunning(await (await sandboxesWith(name, placeOf(flags))).reset(name), flags),
  );
}

export function start(name: string, flags: SandboxFlags): Promise<void> {
  return showingFailure(flags, async () =>
    showRunning(await (await sandboxesWith(name, placeOf(flags))).start(name), flags),
  );
}

/** For the SDKs. */
export function connect(name: string, flags: SandboxFlags): Promise<void> {
  return showingFailure(flags, async () => {
    const place = placeOf(flags);
    printJson({ ok: true, ...(await sandboxEndpoint(name, place)), folder: sandboxFolder(place.dataDir, name) });
  });
}
