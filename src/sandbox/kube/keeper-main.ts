/** The keeper of a pod, whose folder is the argument. It ends when the pod does, but the pod does not need it. */
import type { IncomingMessage } from 'node:http';
import { basename } from 'node:path';
import { messageOf, type ScreenControlError } from '../../protocol/errors.js';
import { ignore, sleep } from '../../util/async.js';
import { openDoor } from '../door.js';
import { changing, noSuchSandbox, readRecord, removeFolder } from '../folder.js';
import { Cluster } from './cluster.js';
import { isRefusal } from './errors.js';
import { find, readKey } from './lifecycle.js';
import { podNameOf } from './objects.js';
import { clusterRefusal, sendToPod } from './pod-proxy.js';
import { endOf } from './state.js';

const RETRY_MS = 2000;

const folder = process.argv[2] as string;
const name = basename(folder);
const place = (await readRecord(folder))?.kube ?? {};
let cluster: Cluster;

/** The user may have logged in again, which rewrites the kubeconfig. */
async function renewIfRefused(error: unknown): Promise<void> {
  if (isRefusal(error, 401)) cluster = await Cluster.open(place).catch(() => cluster);
}

async function refusalOf(reply: IncomingMessage): Promise<ScreenControlError | undefined> {
  const error = await clusterRefusal(cluster, reply);
  await renewIfRefused(error);
  return error;
}

/** Resolves to whether the sandbox is gone too. A cluster that does not answer says nothing of the pod. */
async function untilEnded(podName: string): Promise<boolean> {
  for (;;) {
    try {
      const { pod, changed } = await cluster.watchPod(podName);
      if (endOf(pod)) return !(await find(cluster, name));
      await changed();
    } catch (error) {
      await renewIfRefused(error);
      await sleep(RETRY_MS);
    }
  }
}

async function keep(): Promise<void> {
  cluster = await Cluster.open(place);
  const found = await find(cluster, name);
  if (!found) throw noSuchSandbox(name);
  const podName = podNameOf(found.job);
  const token = await readKey(cluster, found.job);
  if (!token) throw new Error(`The Secret ${podName}, which held its key, has been deleted.`);
  await openDoor({ folder, token, refusalOf, send: (outgoing) => sendToPod(cluster, podName, outgoing) });
  // The folder of one that crashed stays, so that its name still leads to the cluster, which has the reason.
  if (await untilEnded(podName)) await changing(folder, () => removeFolder(folder));
}

process.stderr.on('error', ignore);
try {
  await keep();
  process.exit(0);
} catch (error) {
  process.stderr.write(`${messageOf(error)}\n`);
  process.exit(1);
}
