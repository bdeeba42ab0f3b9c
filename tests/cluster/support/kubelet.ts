/**
 * Stands in for a node. It runs the image's entry point from this checkout's build, with the pod's own arguments,
 * volumes and Secret, under bubblewrap with a read-only root, and reports the pod's status.
 */
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { get } from 'node:http';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ignore, sleep } from '../../../src/util/async.js';
import type { Body } from '../../support/api.js';
import { ISOLATION } from '../../support/server.js';
import { hasEnded, until } from '../../support/wait.js';
import type { ControlPlane } from './control-plane.js';
import { type Network, SUBNET } from './network.js';

const CHECKOUT = fileURLToPath(new URL('../../..', import.meta.url));
const SYSTEM = ['/usr', '/etc', '/bin', '/sbin', '/lib', '/lib64', '/var/cache/fontconfig'].filter(existsSync);

export interface Container {
  process: ChildProcess;
  /** Its home, as seen from outside. */
  home: string;
  address: string;
  /** With its exit code, once all of its processes have ended. */
  ended: Promise<unknown[]>;
}

/** The image's. */
const ENTRY_POINT = [
  ...['/opt/node', '/opt/screen-control/dist/cli/main.js', 'serve'],
  ...['--host', '0.0.0.0', '--port', '8745', '--no-mcp', '--data-dir', '/var/lib/screen-control'],
];

const sandboxOf = (pod: Body): string => pod.metadata.labels?.['screen-control/sandbox'] ?? pod.metadata.name;
const pathOf = ({ metadata }: Body): string => `/api/v1/namespaces/${metadata.namespace}/pods/${metadata.name}`;

export class Kubelet {
  /** By a sandbox's name: what becomes of its pod, if it is not to be run. */
  readonly fates = new Map<string, (pod: Body) => Promise<unknown>>();
  /** By a sandbox's name, the latest. */
  readonly containers = new Map<string, Container>();
  private readonly seen = new Map<string, Promise<Container | undefined>>();
  private readonly failures: unknown[] = [];
  private isClosed = false;
  private readonly loop = this.watch();

  constructor(
    private readonly folder: string,
    private readonly network: Network,
    private readonly plane: ControlPlane,
  ) {}

  /** Throws what went wrong in the background. */
  async close(): Promise<void> {
    this.isClosed = true;
    await this.loop;
    for (const started of this.seen.values()) await this.kill(await started);
    if (this.failures.length > 0) throw this.failures[0];
  }

  /** `container` is the desktop's part of the status. */
  async report(pod: Body, status: object, container?: object): Promise<void> {
    const { name, image } = pod.spec.containers[0];
    const containerStatuses = container && [{ name, image, imageID: '', ready: false, restartCount: 0, ...container }];
    await this.call('PATCH', `${pathOf(pod)}/status`, { status: { ...status, containerStatuses } });
  }

  /** Undefined if the pod has gone meanwhile. */
  private call(method: string, path: string, body?: object): Promise<Body> {
    return this.plane.call(method, path, body).catch((error) => {
      if (!/not found|being deleted/.test(error.message)) throw error;
    });
  }

  private async watch(): Promise<void> {
    await sleep(0);
    while (!this.isClosed) {
      const { items = [] } = (await this.plane.call('GET', '/api/v1/pods').catch(ignore)) ?? {};
      for (const pod of items) await this.sync(pod).catch((error) => this.failures.push(error));
      await sleep(100);
    }
  }

  private async sync(pod: Body): Promise<void> {
    const { uid, deletionTimestamp } = pod.metadata;
    if (deletionTimestamp) {
      await this.kill(await this.seen.get(uid));
      await this.call('DELETE', pathOf(pod), { gracePeriodSeconds: 0 });
    } else if (!this.seen.has(uid)) {
      const fate = this.fates.get(sandboxOf(pod));
      const started = fate ? fate(pod).then(ignore) : this.start(pod, `${SUBNET}.${this.seen.size + 10}`);
      this.seen.set(
        uid,
        started.catch((error) => void this.failures.push(error)),
      );
    }
  }

  private async kill(container: Container | undefined): Promise<void> {
    container?.process.kill('SIGKILL');
    await container?.ended;
  }

  private async mount(pod: Body, { name, mountPath, readOnly }: Body): Promise<string[]> {
    const folder = join(this.folder, pod.metadata.uid, name);
    await mkdir(folder, { recursive: true });
    const { secret } = pod.spec.volumes.find((volume: Body) => volume.name === name);
    if (secret) {
      const path = `/api/v1/namespaces/${pod.metadata.namespace}/secrets/${secret.secretName}`;
      const { data = {} } = (await this.call('GET', path)) ?? {};
      for (const [key, value] of Object.entries<string>(data)) {
        await writeFile(join(folder, key), Buffer.from(value, 'base64'), { mode: secret.defaultMode });
      }
    }
    return [readOnly ? '--ro-bind' : '--bind', folder, mountPath];
  }

  private async start(pod: Body, address: string): Promise<Container> {
    // A pod that has a node is deleted only when the node says that it has ended.
    const binding = { metadata: { name: pod.metadata.name }, target: { name: 'stand-in' } };
    await this.call('POST', `${pathOf(pod)}/binding`, binding);
    const { args, volumeMounts } = pod.spec.containers[0];
    const { runAsUser, runAsGroup } = pod.spec.securityContext;
    const mounts = await Promise.all(volumeMounts.map((each: Body) => this.mount(pod, each)));
    const bubblewrap = [
      ['bwrap', '--die-with-parent', '--unshare-pid', '--unshare-ipc', '--unshare-user'],
      ['--unshare-uts', '--hostname', pod.metadata.name],
      ['--uid', String(runAsUser), '--gid', String(runAsGroup), '--proc', '/proc', '--dev', '/dev'],
      ...SYSTEM.map((path) => ['--ro-bind', path, path]),
      ['--ro-bind', process.execPath, '/opt/node', '--ro-bind', CHECKOUT, '/opt/screen-control'],
      ...mounts,
      ['--remount-ro', '/', '--chdir', '/home/sandbox'],
    ].flat();
    const env = { ...ISOLATION, PATH: '/usr/bin:/bin', HOME: '/home/sandbox', LANG: 'C.UTF-8' };
    const child = this.network.spawnAt(address, [...bubblewrap, ...ENTRY_POINT, ...args], {
      env,
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    const container = {
      process: child,
      home: join(this.folder, pod.metadata.uid, 'home'),
      address,
      ended: once(child, 'close'),
    };
    this.containers.set(sandboxOf(pod), container);
    this.follow(pod, container).catch((error) => this.isClosed || this.failures.push(error));
    return container;
  }

  private passes({ httpGet }: Body, ports: Body[], address: string): Promise<boolean> {
    const { containerPort } = ports.find(({ name }) => name === httpGet.port);
    const createConnection = () => this.network.connect(address, containerPort);
    return new Promise((resolve) => {
      get({ host: address, path: httpGet.path, createConnection }, (reply) =>
        resolve(reply.resume().statusCode === 200),
      ).on('error', () => resolve(false));
    });
  }

  private async follow(pod: Body, { process: child, address, ended }: Container): Promise<void> {
    const { startupProbe, ports } = pod.spec.containers[0];
    let printed = '';
    child.stderr?.on('data', (bytes) => (printed += bytes));
    await until('the startup probe', async () => hasEnded(child) || this.passes(startupProbe, ports, address));
    if (!hasEnded(child)) {
      const status = { phase: 'Running', podIP: address, podIPs: [{ ip: address }] };
      await this.report(pod, status, { ready: true, started: true, state: { running: {} } });
    }
    const [code] = await ended;
    const terminated = { exitCode: code ?? 137, message: code === 0 ? '' : printed.slice(-2000) };
    await this.report(pod, { phase: code === 0 ? 'Succeeded' : 'Failed' }, { state: { terminated } });
  }
}
