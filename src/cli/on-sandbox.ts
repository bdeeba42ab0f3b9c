/** What `--on NAME` changes. */
import type { Endpoint } from '../client/request.js';
import { sandboxFolder } from '../sandbox/folder.js';
import { dataFolder } from '../util/data-folder.js';
import type { ServerFlags } from './options.js';

/** Where a command keeps what belongs to its server, such as pictures and journals. */
export function serverFolder({ dataDir, on }: ServerFlags): string {
  return on === undefined ? dataFolder(dataDir) : sandboxFolder(dataFolder(dataDir), on);
}

export async function reachSandbox(name: string, { dataDir, kube }: ServerFlags): Promise<Endpoint> {
  return (await import('../sandbox/index.js')).sandboxEndpoint(name, { dataDir: dataFolder(dataDir), kube });
}
