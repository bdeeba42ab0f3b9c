/** A real etcd, API server and controller manager, with no node. */
import { type ChildProcess, execFile } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { request } from 'node:https';
import { delimiter, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { KUBERNETES_PROGRAMS } from '../../../scripts/suites/cluster.mjs';
import { ignore } from '../../../src/util/async.js';
import type { Body } from '../../support/api.js';
import { endProcess, hasEnded, until } from '../../support/wait.js';
import { type Network, NODE_ADDRESS, type Published } from './network.js';

export const PATH = [KUBERNETES_PROGRAMS, process.env.PATH].join(delimiter);
export const CHART = fileURLToPath(new URL('../../../deploy/helm/screen-control', import.meta.url));
/** Only `admin` has rights of its own. */
const USERS = ['admin', 'ada', 'grace', 'nobody'] as const;
export type User = (typeof USERS)[number];

export class ControlPlane {
  readonly tokens = Object.fromEntries(USERS.map((user) => [user, randomUUID()])) as Record<User, string>;
  private url = '';
  private readonly programs = new Map<string, ChildProcess>();

  constructor(
    private readonly folder: string,
    private readonly network: Network,
  ) {}

  private get certificate(): string {
    return join(this.folder, 'apiserver.crt');
  }

  async start(): Promise<void> {
    const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
    const key = await this.write('accounts.key', String(privateKey.export({ type: 'sec1', format: 'pem' })));
    const lines = USERS.map(
      (user) => `${this.tokens[user]},${user},${user}${user === 'admin' ? ',system:masters' : ''}\n`,
    );
    this.run('etcd', { 'data-dir': join(this.folder, 'etcd'), 'unsafe-no-fsync': true });
    this.run('kube-apiserver', {
      'etcd-servers': 'http://127.0.0.1:2379',
      'cert-dir': this.folder,
      'bind-address': '127.0.0.1',
      'advertise-address': NODE_ADDRESS,
      'service-cluster-ip-range': '198.51.100.0/24',
      'endpoint-reconciler-type': 'none',
      'token-auth-file': await this.write('tokens.csv', lines.join('')),
      'authorization-mode': 'RBAC',
      'enable-admission-plugins': 'OwnerReferencesPermissionEnforcement',
      'service-account-issuer': 'https://127.0.0.1',
      'service-account-key-file': key,
      'service-account-signing-key-file': key,
    });
    this.url = `https://127.0.0.1:${(await this.newLine()).port}`;
    await this.until('the API server', () => this.call('GET', '/apis/rbac.authorization.k8s.io/v1/clusterroles/view'));
    this.run('kube-controller-manager', {
      kubeconfig: await this.kubeconfig({ token: this.tokens.admin }, 'default', 'https://127.0.0.1:6443'),
      controllers: 'job,ttl-after-finished,garbagecollector,serviceaccount,resourcequota',
      'leader-elect': false,
      'secure-port': 0,
    });
  }

  /** Another way to the API server. */
  newLine(): Promise<Published> {
    return this.network.publish(6443);
  }

  /** As the administrator. A reply that is no success is thrown. */
  call(method: string, path: string, body?: object, more: object = {}): Promise<Body> {
    const type = method === 'PATCH' ? 'application/merge-patch+json' : 'application/json';
    const text = body ? JSON.stringify(body) : '';
    const headers = {
      authorization: `Bearer ${this.tokens.admin}`,
      'content-type': type,
      'content-length': Buffer.byteLength(text),
      ...more,
    };
    return new Promise((resolve, reject) => {
      request(this.url + path, { method, headers, ca: readFileSync(this.certificate), agent: false }, (reply) => {
        const settle = (parsed: Body): void =>
          Number(reply.statusCode) < 300 ? resolve(parsed) : reject(new Error(parsed.message));
        json(reply).then(settle, reject);
      })
        .on('error', reject)
        .end(text);
    });
  }

  /** A new file, whose one context is named `test`. */
  kubeconfig(user: object, namespace: string, server = this.url): Promise<string> {
    const config = {
      apiVersion: 'v1',
      kind: 'Config',
      'current-context': 'test',
      contexts: [{ name: 'test', context: { cluster: 'test', user: 'test', namespace } }],
      clusters: [{ name: 'test', cluster: { server, 'certificate-authority': this.certificate } }],
      users: [{ name: 'test', user }],
    };
    return this.write(`kubeconfig-${randomUUID()}`, JSON.stringify(config));
  }

  /** As the administrator. Resolves to what it printed. */
  async helm(namespace: string, args: string[]): Promise<string> {
    const env = { PATH, HOME: this.folder, KUBECONFIG: await this.kubeconfig({ token: this.tokens.admin }, namespace) };
    return (await promisify(execFile)('helm', args, { env })).stdout;
  }

  /** One that enforces Pod Security `restricted`, and is ready for pods. */
  async addNamespace(name: string): Promise<void> {
    const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
    await this.call('POST', '/api/v1/namespaces', { metadata: { name, labels } });
    await this.until('a service account', () => this.call('GET', `/api/v1/namespaces/${name}/serviceaccounts/default`));
  }

  async close(): Promise<void> {
    await Promise.all([...this.programs.values()].map((child) => endProcess(child, 'SIGKILL')));
  }

  private async write(name: string, text: string): Promise<string> {
    await writeFile(join(this.folder, name), text, { mode: 0o600 });
    return join(this.folder, name);
  }

  private run(program: string, flags: Record<string, string | number | boolean>): void {
    const log = openSync(join(this.folder, `${program}.log`), 'w');
    const args = Object.entries(flags).map(([name, value]) => `--${name}=${value}`);
    // Less collecting of garbage, for a quicker start.
    const env = { PATH, GOGC: '400' };
    this.programs.set(program, this.network.spawn([program, ...args], { env, stdio: ['ignore', log, log] }));
    closeSync(log);
  }

  private until(what: string, probe: () => Promise<unknown>): Promise<unknown> {
    return until(what, () => {
      const [ended] = [...this.programs].find(([, child]) => hasEnded(child)) ?? [];
      if (ended)
        throw new Error(`${ended} ended: ${readFileSync(join(this.folder, `${ended}.log`), 'utf8').slice(-2000)}`);
      return probe().catch(ignore);
    });
  }
}
