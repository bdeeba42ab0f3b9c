/** The keeper of a pod, whose folder is the argument. It ends when the pod does, but the pod does not need it. */
import type { IncomingMessage } from 'node:http';
import { basename } from 'node:path';
import { messageOf, type ScreenControlError } from '../../protocol/errors.js';
import { ignore, sleep } from '../../util/async.js';
import { openDoor } from '../door.js';
import { changing, hasRecord, readRecord, removeFolder } from '../folder.js';
import { Cluster } from './cluster.js';
import { isRefusal, noSuchPod } from './errors.js';
import { find, readKey } from './lifecycle.js';
import { podNameOf } from './objects.js';
import { clusterRefusal, sendToPod } from './pod-proxy.js';
import { endOf } from './state.js';

const RETRY_MS = { first: 100, longest: 30_000 };
const FOLDER_CHECK_MS = 500;

const folder = process.argv[2] as string;
const name = basename(folder);
const place = (await readRecord(folder))?.kube ?? {};
let cluster: Cluster;

/** The user may have logged in again, which rewrites the kubeconfig. */
async function renewIfRefused(error: unknown): Promise<void> {
  const renewed = isRefusal(error, 401) ? await Cluster.open(place).catch(ignore) : undefined;
  if (renewed?.server === cluster.server) cluster = renewed;
}

async function refusalOf(reply: IncomingMessage): Promise<ScreenControlError | undefined> {
  const error = await clusterRefusal(cluster, reply);
  await renewIfRefused(error);
  return error;
}

/** Resolves to whether the sandbox is gone too. A cluster that does not answer says nothing of the pod. */
async function untilEnded(podName: string): Promise<boolean> {
  for (let retryMs = RETRY_MS.first; ; ) {
    try {
      const { pod, changed } = await cluster.watchPod(podName);
      if (endOf(pod)) return !(await find(cluster, name));
      await changed();
      retryMs = RETRY_MS.first;
    } catch (error) {
      await renewIfRefused(error);
      await sleep(retryMs);
      retryMs = Math.min(retryMs * 2, RETRY_MS.longest);
    }
  }
}

async function keep(): Promise<void> {
  cluster = await Cluster.open(place);
  const found = await find(cluster, name);
  if (!found) throw noSuchPod(name, cluster.place);
  const podName = podNameOf(found.job);
  const token = await readKey(cluster, found.job);
  if (!token) throw new Error(`The Secret ${podName}, which held its key, has been deleted.`);
  await openDoor({ folder, token, refusalOf, send: (outgoing) => sendToPod(cluster, podName, outgoing) });
  // Deleting the folder frees the name when a cluster is gone for good, so its lock must go too.
  const folderCheck = setInterval(() => hasRecord(folder) || process.exit(0), FOLDER_CHECK_MS);
  const isGone = await untilEnded(podName);
  clearInterval(folderCheck);
  // The folder of one that crashed stays, so that its name still leads to the cluster, which has the reason.
  if (isGone) await changing(folder, () => removeFolder(folder));
}

process.stderr.on('error', ignore);
try {
  await keep();
  process.exit(0);
} catch (error) {
  process.stderr.write(`${messageOf(error)}\n`);
  process.exit(1);
}
