/** Named sandboxes on a cluster. The cluster has the truth: a folder here only says where one is, and holds its door. */

import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { newSecret } from '../../access/secrets.js';
import { ownEndpoint } from '../../client/find-server.js';
import { type Endpoint, requestJson } from '../../client/request.js';
import { invalidArgument, ScreenControlError } from '../../protocol/errors.js';
import type { SandboxInfo } from '../../protocol/sandbox.js';
import { ignore } from '../../util/async.js';
import { runningServer, START_MS } from '../../util/data-folder.js';
import { formatSize } from '../../util/geometry.js';
import { remoteHome } from '../files/remote-home.js';
import {
  changing,
  hasRecord,
  isChanging,
  type KubePlace,
  nameTaken,
  readRecord,
  removeFolder,
  sandboxFolder,
  sandboxNames,
  writeRecord,
} from '../folder.js';
import { endKeeper, startKeeper } from '../keeper.js';
import type { Home, Sandboxes, SandboxSettings } from '../types.js';
import { Cluster } from './cluster.js';
import { noSuchPod } from './errors.js';
import { destroy, type Found, find, findAll, type Launch, launch, readChart, readKey } from './lifecycle.js';
import { sandboxNameOf, settingsOf } from './objects.js';
import { expiryOf, stateOf } from './state.js';

const KEEPER = new URL('./keeper-main.js', import.meta.url);

/** A name, with where it leads on this machine and on the cluster. */
interface Target {
  name: string;
  folder: string;
  cluster: Cluster;
  /** Whether the folder is this sandbox's, is not there, or belongs to one that runs somewhere else. */
  here: 'known' | 'unknown' | 'taken';
}

async function placeIn(folder: string): Promise<KubePlace | undefined> {
  return (await readRecord(folder).catch(ignore))?.kube;
}

async function forget({ folder, here }: Target): Promise<void> {
  if (here === 'taken') return;
  await endKeeper(folder);
  await removeFolder(folder);
}

/** Only within `changing`. */
async function requireFound(target: Target): Promise<Found> {
  const found = await find(target.cluster, target.name);
  if (found) return found;
  await forget(target);
  throw noSuchPod(target.name, target.cluster.place);
}

function requireFreeFolder({ name, here }: Target): void {
  if (here !== 'taken') return;
  throw new ScreenControlError('OPERATION_FAILED', `On this machine, the name ${name} is another sandbox's.`, {
    remediation: 'Remove that one, or use another --data-dir.',
  });
}

function otherCluster(folder: string, { context, server }: KubePlace, now: Cluster): ScreenControlError {
  const message = `The sandbox ${basename(folder)} is on ${server}, but the context ${context} now leads to ${now.server}.`;
  return new ScreenControlError('OPERATION_FAILED', message, {
    remediation: `Use the KUBECONFIG that it was made with. If that cluster has moved or is gone, delete ${folder}.`,
  });
}

function notRunning({ job, pod }: Found): ScreenControlError {
  const name = sandboxNameOf(job);
  const { state, reason = '' } = stateOf(job, pod);
  const message = `The sandbox ${name} is not running (${state}). ${reason}`.trim();
  const afterEnd = `A pod's files end with it. \`screen-control sandbox reset ${name} --kube\` starts it with an empty home.`;
  return new ScreenControlError('SERVER_UNREACHABLE', message, {
    remediation: state === 'starting' ? 'Try again when it runs.' : afterEnd,
  });
}

function describe({ job, pod }: Found, url: string | undefined): SandboxInfo {
  const now = stateOf(job, pod);
  const size = formatSize(settingsOf(job).size);
  return {
    name: sandboxNameOf(job),
    ...now,
    url: (now.state === 'running' && url) || null,
    size,
    expires: expiryOf(job),
  };
}

/** Only within `changing`. */
async function openDoorTo({ folder, cluster }: Target, { job }: Found): Promise<Endpoint> {
  const expires = expiryOf(job) ?? undefined;
  await writeRecord(folder, { version: 1, settings: settingsOf(job), expires, kube: cluster.place });
  return ownEndpoint(folder, await startKeeper(folder, KEEPER));
}

/** Only within `changing`. */
async function launchWithDoor(target: Target, plan: Omit<Launch, 'name'>): Promise<SandboxInfo> {
  try {
    // First, so that the name leads to the cluster even if this command is killed.
    await writeRecord(target.folder, { version: 1, settings: plan.settings, kube: target.cluster.place });
    return await launch(target.cluster, { ...plan, name: target.name }, async (found) => {
      const endpoint = await openDoorTo(target, found);
      // A pod can be ready while a firewall keeps the API server from it.
      await requestJson(endpoint, 'GET /api/info', {}, { signal: AbortSignal.timeout(START_MS) });
      return describe(found, endpoint.url);
    });
  } catch (error) {
    await forget(target);
    throw error;
  }
}

class KubeSandboxes implements Sandboxes {
  constructor(
    private readonly dataDir: string,
    private readonly cluster: Cluster,
  ) {}

  async create(name: string, settings: SandboxSettings, signal?: AbortSignal): Promise<SandboxInfo> {
    if (settings.shares.length > 0) {
      throw invalidArgument('--share', 'a pod cannot see folders of this machine', 'Copy files with `sandbox cp`.');
    }
    return this.change(name, async (earlier) => {
      if (earlier.here === 'taken' || (earlier.here === 'known' && (await find(earlier.cluster, name))))
        throw nameTaken(name);
      await forget(earlier);
      const chart = await readChart(this.cluster);
      return launchWithDoor({ ...earlier, cluster: this.cluster }, { settings, chart, token: newSecret(), signal });
    });
  }

  async list(): Promise<SandboxInfo[]> {
    const all = await findAll(this.cluster);
    const urls = new Map<string, string | undefined>();
    for (const name of await sandboxNames(this.dataDir)) {
      const folder = sandboxFolder(this.dataDir, name);
      if (!isDeepStrictEqual(await placeIn(folder), this.cluster.place)) continue;
      if (all.some(({ job }) => sandboxNameOf(job) === name)) urls.set(name, (await runningServer(folder))?.url);
      // It ended while no keeper was watching, and this drops its folder.
      else if (!(await isChanging(folder))) await this.change(name, requireFound).catch(ignore);
    }
    return all.map((found) => describe(found, urls.get(sandboxNameOf(found.job))));
  }

  remove(name: string): Promise<void> {
    return this.change(name, async (target) => {
      await destroy(target.cluster, (await requireFound(target)).job);
      await forget(target);
    });
  }

  reset(name: string): Promise<SandboxInfo> {
    return this.change(name, async (target) => {
      const { cluster, folder } = target;
      const { job } = await requireFound(target);
      requireFreeFolder(target);
      const chart = await readChart(cluster);
      // The key stays, as the door's address does, so that clients can go on.
      const token = (await readKey(cluster, job)) ?? newSecret();
      await endKeeper(folder);
      await destroy(cluster, job);
      return launchWithDoor(target, { settings: settingsOf(job), chart, token });
    });
  }

  /** One that has ended has no files to start with, so this can only open the door of one that runs. */
  async start(name: string): Promise<SandboxInfo> {
    const { found, endpoint } = await this.open(name);
    return describe(found, endpoint.url);
  }

  async reach(name: string): Promise<void> {
    await this.open(name);
  }

  async home(name: string): Promise<Home> {
    return remoteHome((await this.open(name)).endpoint);
  }

  private open(name: string): Promise<{ found: Found; endpoint: Endpoint }> {
    return this.change(name, async (target) => {
      const found = await requireFound(target);
      requireFreeFolder(target);
      if (stateOf(found.job, found.pod).state !== 'running') throw notRunning(found);
      return { found, endpoint: await openDoorTo(target, found) };
    });
  }

  /** A known one stays in its namespace when the context is given another. */
  private async target(name: string): Promise<Target> {
    const folder = sandboxFolder(this.dataDir, name);
    const kube = await placeIn(folder);
    if (kube?.context === this.cluster.context) {
      if (kube.server !== this.cluster.server) throw otherCluster(folder, kube, this.cluster);
      return { name, folder, cluster: this.cluster.inNamespace(kube.namespace), here: 'known' };
    }
    return { name, folder, cluster: this.cluster, here: hasRecord(folder) ? 'taken' : 'unknown' };
  }

  private change<T>(name: string, work: (target: Target) => Promise<T>): Promise<T> {
    return changing(sandboxFolder(this.dataDir, name), async () => work(await this.target(name)));
  }
}

export async function kubeSandboxes(dataDir: string, context?: string): Promise<Sandboxes> {
  return new KubeSandboxes(dataDir, await Cluster.open({ context }));
}
