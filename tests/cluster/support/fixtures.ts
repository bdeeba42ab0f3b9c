import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, test as base } from 'vitest';
import { sandboxFolder, sandboxNames } from '../../../src/sandbox/folder.js';
import { endKeeper } from '../../../src/sandbox/keeper.js';
import { kubeSandboxes } from '../../../src/sandbox/kube/index.js';
import type { Sandboxes } from '../../../src/sandbox/types.js';
import type { Body } from '../../support/api.js';
import { needs } from '../../support/needs.js';
import { removeFolder, runCommand, temporaryFolder } from '../../support/server.js';
import { until } from '../../support/wait.js';
import { CHART, ControlPlane, PATH, type User } from './control-plane.js';
import { Kubelet } from './kubelet.js';
import { type Published, startNetwork } from './network.js';

export const NAMESPACE = 'desks';
export const IMAGE = 'registry.invalid/screen-control:test';

/** A computer with a data folder and a kubeconfig, on which the command line is run. */
export class Machine {
  constructor(
    readonly dataDir: string,
    readonly kubeconfig: string,
    /** Its own way to the API server. */
    readonly line: Published,
  ) {}

  get env(): NodeJS.ProcessEnv {
    const { dataDir, kubeconfig } = this;
    return { PATH: process.env.PATH, HOME: dataDir, KUBECONFIG: kubeconfig, SCREEN_CONTROL_DATA_DIR: dataDir };
  }

  run(...args: string[]): ReturnType<typeof runCommand> {
    return runCommand(args, this.env);
  }

  /** What it prints with --json, whether it succeeds or fails. */
  async json(...args: string[]): Promise<Body> {
    const { stdout, stderr } = await this.run(...args, '--json');
    if (!stdout.startsWith('{')) throw new Error(`${args.join(' ')} printed: ${stdout}${stderr}`);
    return JSON.parse(stdout);
  }

  /** What the command line calls. Each run of that loads Kubernetes' client anew, which takes most of its time. */
  sandboxes(): Promise<Sandboxes> {
    process.env.KUBECONFIG = this.kubeconfig;
    return kubeSandboxes(this.dataDir);
  }

  folderOf(name: string): string {
    return sandboxFolder(this.dataDir, name);
  }
}

export class TestCluster {
  private readonly machines: Machine[] = [];

  constructor(
    readonly folder: string,
    readonly plane: ControlPlane,
    readonly kubelet: Kubelet,
  ) {}

  /** Makes the namespace, and installs the chart there for `ada` and `grace`. */
  async install(namespace: string, values: object = {}): Promise<void> {
    await this.plane.addNamespace(namespace);
    const all = { image: IMAGE, subjects: ['ada', 'grace'].map((name) => ({ kind: 'User', name })), ...values };
    const flags = Object.entries(all).map(([name, value]) => `--set-json=${name}=${JSON.stringify(value)}`);
    await this.plane.helm(namespace, ['install', 'sandboxes', CHART, ...flags]);
    const spec = { user: 'ada', resourceAttributes: { namespace, verb: 'create', resource: 'pods' } };
    const review = (): Promise<Body> =>
      this.plane.call('POST', '/apis/authorization.k8s.io/v1/subjectaccessreviews', { spec });
    await until('the Role to hold', async () => (await review()).status.allowed);
  }

  /** `user` is a name, or a user's entry in a kubeconfig. */
  async machine(user: User | object = 'ada', namespace = NAMESPACE): Promise<Machine> {
    const entry = typeof user === 'string' ? { token: this.plane.tokens[user] } : user;
    const line = await this.plane.newLine();
    const kubeconfig = await this.plane.kubeconfig(entry, namespace, `https://127.0.0.1:${line.port}`);
    const machine = new Machine(`${kubeconfig}-data`, kubeconfig, line);
    this.machines.push(machine);
    await mkdir(machine.dataDir);
    return machine;
  }

  /** The Jobs, pods and Secrets of one sandbox. */
  async objects(name: string, namespace = NAMESPACE): Promise<{ jobs: Body[]; pods: Body[]; secrets: Body[] }> {
    const list = async (group: string, kind: string): Promise<Body[]> => {
      const { items } = await this.plane.call('GET', `/${group}/namespaces/${namespace}/${kind}`);
      return items.filter(({ metadata }: Body) => new RegExp(`^sandbox-${name}(-[0-9a-z]{5,6})?$`).test(metadata.name));
    };
    return {
      jobs: await list('apis/batch/v1', 'jobs'),
      pods: await list('api/v1', 'pods'),
      secrets: await list('api/v1', 'secrets'),
    };
  }

  async endKeepers(): Promise<void> {
    for (const machine of this.machines) {
      for (const name of await sandboxNames(machine.dataDir)) await endKeeper(machine.folderOf(name));
    }
  }
}

async function startCluster(closers: (() => Promise<void>)[]): Promise<TestCluster> {
  const folder = await temporaryFolder();
  closers.unshift(() => removeFolder(folder));
  const network = await startNetwork(folder);
  closers.unshift(() => network.close());
  const plane = new ControlPlane(folder, network);
  closers.unshift(() => plane.close());
  await plane.start();
  const kubelet = new Kubelet(join(folder, 'pods'), network, plane);
  const cluster = new TestCluster(folder, plane, kubelet);
  closers.unshift(
    () => cluster.endKeepers(),
    () => kubelet.close(),
  );
  await cluster.install(NAMESPACE);
  return cluster;
}

const closers: (() => Promise<void>)[] = [];
let started: Promise<TestCluster> | undefined;

afterAll(async () => {
  const failures: unknown[] = [];
  for (const close of closers) await close().catch((error) => failures.push(error));
  if (failures.length > 0) throw failures[0];
});

process.env.PATH = PATH;

/** A file's tests share one cluster, as it takes seconds to start. */
export const test = base.extend<{ cluster: TestCluster }>({
  async cluster({ skip, task }, use) {
    await needs({ skip, task }, 'kube-apiserver', 'kube-controller-manager', 'etcd', 'helm', 'bwrap', 'Xvfb');
    started ??= startCluster(closers);
    await use(await started);
  },
});

export const CORE = `/api/v1/namespaces/${NAMESPACE}`;

export const homeOf = ({ kubelet }: TestCluster, name: string): string => String(kubelet.containers.get(name)?.home);
