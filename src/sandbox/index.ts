/** Finds where a named sandbox runs. Kubernetes' client is large, and is loaded only for a pod. */
import { ownEndpoint } from '../client/find-server.js';
import type { Endpoint } from '../client/request.js';
import { invalidArgument } from '../protocol/errors.js';
import { ignore } from '../util/async.js';
import { runningServer } from '../util/data-folder.js';
import { noSuchSandbox, readRecord, sandboxFolder } from './folder.js';
import type { Sandboxes } from './types.js';

export interface Place {
  dataDir: string;
  /** A context of the kubeconfig, or true for the current one. */
  kube?: string | true | undefined;
}

export async function sandboxesAt({ dataDir, kube }: Place): Promise<Sandboxes> {
  if (kube === undefined) return new (await import('./local/index.js')).LocalSandboxes(dataDir);
  if (kube === '') throw invalidArgument('--kube', 'names no context', 'Leave out the = for the current one.');
  return (await import('./kube/index.js')).kubeSandboxes(dataDir, kube === true ? undefined : kube);
}

/** A pod that this machine knows needs no --kube, and stays on its cluster when the current context changes. */
export async function sandboxesWith(name: string, { dataDir, kube }: Place): Promise<Sandboxes> {
  const record = await readRecord(sandboxFolder(dataDir, name)).catch(ignore);
  return sandboxesAt({ dataDir, kube: typeof kube === 'string' ? kube : (record?.kube?.context ?? kube) });
}

/** It never starts a server, and takes no address or token from the environment, which would be the desk's. */
export async function sandboxEndpoint(name: string, place: Place): Promise<Endpoint> {
  const folder = sandboxFolder(place.dataDir, name);
  const open = place.kube === undefined && (await runningServer(folder));
  if (!open) await (await sandboxesWith(name, place)).reach(name);
  const runtime = open || (await runningServer(folder));
  if (!runtime) throw noSuchSandbox(name);
  return ownEndpoint(folder, runtime);
}
