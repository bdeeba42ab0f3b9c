/** Named sandboxes on this machine. Each has a keeper, and no process serves them all. */

import { mkdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { newSecret } from '../../access/secrets.js';
import { messageOf, ScreenControlError } from '../../protocol/errors.js';
import type { SandboxInfo } from '../../protocol/sandbox.js';
import { storing } from '../../protocol/storing.js';
import { poll } from '../../util/async.js';
import { readToken, runningServer, SERVER_LOCK, START_MS, TOKEN_FILE } from '../../util/data-folder.js';
import { writeAtomically } from '../../util/files.js';
import { formatSize } from '../../util/geometry.js';
import { isLocked } from '../../util/lock.js';
import { LinkProofHome } from '../files/link-proof-home.js';
import {
  changing,
  hasRecord,
  isChanging,
  nameTaken,
  noSuchSandbox,
  readRecord,
  type SandboxRecord,
  sandboxFolder,
  sandboxNames,
  writeRecord,
} from '../folder.js';
import { endKeeper, startKeeper } from '../keeper.js';
import type { Home, Sandboxes, SandboxSettings } from '../types.js';
import { erase, removeSandboxFolder } from './erase.js';
import { writableFolders } from './paths.js';
import { requireIsolation } from './requirements.js';
import { checkShare, recheckShare } from './shares.js';

const KEEPER = new URL('./keeper-main.js', import.meta.url);
const UNSEEN_END = { state: 'crashed', reason: 'It was killed, or the machine restarted.' } as const;

async function requireRecord(folder: string): Promise<SandboxRecord> {
  const record = await readRecord(folder);
  if (!record) throw noSuchSandbox(basename(folder));
  return record;
}

async function stateOf(folder: string): Promise<Pick<SandboxInfo, 'state' | 'url' | 'reason'>> {
  const wasBusy = (await isChanging(folder)) || (await isLocked(folder, SERVER_LOCK));
  const runtime = await runningServer(folder);
  if (runtime) return { state: 'running', url: runtime.url };
  if (wasBusy) return { state: 'starting', url: null };
  return { ...((await readRecord(folder))?.ended ?? UNSEEN_END), url: null };
}

async function describe(folder: string, { settings, expires }: SandboxRecord): Promise<SandboxInfo> {
  const now = await stateOf(folder);
  return {
    name: basename(folder),
    ...now,
    size: formatSize(settings.size),
    // Only a keeper removes a sandbox when its time is up, so the files of one that has ended stay.
    expires: (!now.reason && expires) || null,
    home: writableFolders(folder).home,
  };
}

/** A damaged record hides no other sandbox, nor its own files. */
async function listed(folder: string): Promise<SandboxInfo[]> {
  try {
    const record = await readRecord(folder);
    return record && !record.kube ? [await describe(folder, record)] : [];
  } catch (error) {
    const { home } = writableFolders(folder);
    const now = { ...(await stateOf(folder).catch(() => ({ ...UNSEEN_END, url: null }))), reason: messageOf(error) };
    return [{ name: basename(folder), ...now, size: 'unknown', expires: null, home }];
  }
}

/** Only within `changing`. */
async function launch(folder: string, settings: SandboxSettings): Promise<SandboxInfo> {
  const { ttlSeconds } = settings;
  const expires = ttlSeconds === undefined ? undefined : new Date(Date.now() + ttlSeconds * 1000).toISOString();
  const record: SandboxRecord = { version: 1, settings, expires };
  await writeRecord(folder, record);
  await storing(folder, async () => {
    for (const each of Object.values(writableFolders(folder))) await mkdir(each, { recursive: true, mode: 0o700 });
    if (!(await readToken(folder))) await writeAtomically(join(folder, TOKEN_FILE), newSecret());
  });
  await startKeeper(folder, KEEPER);
  return describe(folder, record);
}

export class LocalSandboxes implements Sandboxes {
  constructor(private readonly dataDir: string) {}

  async create(name: string, wanted: SandboxSettings): Promise<SandboxInfo> {
    const folder = sandboxFolder(this.dataDir, name);
    await requireIsolation(wanted.network);
    const settings = { ...wanted, shares: [...new Set(wanted.shares.map((each) => checkShare(each, this.dataDir)))] };
    return changing(folder, async () => {
      if (hasRecord(folder)) throw nameTaken(name);
      try {
        return await launch(folder, settings);
      } catch (error) {
        await endKeeper(folder);
        await removeSandboxFolder(folder);
        throw error;
      }
    });
  }

  async list(): Promise<SandboxInfo[]> {
    const names = await sandboxNames(this.dataDir);
    return (await Promise.all(names.map((name) => listed(sandboxFolder(this.dataDir, name))))).flat();
  }

  remove(name: string): Promise<void> {
    const folder = sandboxFolder(this.dataDir, name);
    return changing(folder, async () => {
      if (!hasRecord(folder)) throw noSuchSandbox(name);
      await endKeeper(folder);
      await removeSandboxFolder(folder);
    });
  }

  reset(name: string): Promise<SandboxInfo> {
    const folder = sandboxFolder(this.dataDir, name);
    return changing(folder, async () => {
      const settings = await this.settingsThatCanStart(folder);
      await endKeeper(folder);
      await erase(writableFolders(folder).home);
      return launch(folder, settings);
    });
  }

  start(name: string): Promise<SandboxInfo> {
    const folder = sandboxFolder(this.dataDir, name);
    return changing(folder, async () => {
      if (await runningServer(folder)) return describe(folder, await requireRecord(folder));
      return launch(folder, await this.settingsThatCanStart(folder));
    });
  }

  async reach(name: string): Promise<void> {
    const folder = sandboxFolder(this.dataDir, name);
    await poll(async () => (await stateOf(folder)).state !== 'starting', { timeoutMs: START_MS });
    const { state, reason = '' } = await describe(folder, await requireRecord(folder));
    if (state === 'running') return;
    throw new ScreenControlError('SERVER_UNREACHABLE', `The sandbox ${name} is not running (${state}). ${reason}`, {
      remediation: `Its files are still there. \`screen-control sandbox start ${name}\` starts it with them.`,
    });
  }

  async home(name: string): Promise<Home> {
    const folder = sandboxFolder(this.dataDir, name);
    if (!hasRecord(folder)) throw noSuchSandbox(name);
    return new LinkProofHome(writableFolders(folder).home);
  }

  private async settingsThatCanStart(folder: string): Promise<SandboxSettings> {
    const { settings } = await requireRecord(folder);
    await requireIsolation(settings.network);
    for (const share of settings.shares) recheckShare(share, this.dataDir);
    return settings;
  }
}
