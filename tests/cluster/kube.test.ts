/** `--kube` through the command line, as a user who has only the chart's Role. The tests run in order. */
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { request } from 'node:http';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { openRequest } from '../../src/client/request.js';
import { toScreenControlError } from '../../src/protocol/errors.js';
import { readRecord, sandboxNames, writeRecord } from '../../src/sandbox/folder.js';
import { endKeeper } from '../../src/sandbox/keeper.js';
import { kubeSandboxes } from '../../src/sandbox/kube/index.js';
import type { SandboxSettings } from '../../src/sandbox/types.js';
import { type Api, type Body, refusal } from '../support/api.js';
import { isRunning } from '../support/processes.js';
import { apiOf, Command, readRuntime } from '../support/server.js';
import { hasEnded, until } from '../support/wait.js';
import type { User } from './support/control-plane.js';
import { CORE, homeOf, IMAGE, type Machine, NAMESPACE, type TestCluster, test } from './support/fixtures.js';
import { NODE_ADDRESS } from './support/network.js';

const NOTHING = { jobs: [], pods: [], secrets: [] };
const JOBS = `/apis/batch/v1/namespaces/${NAMESPACE}/jobs`;

const SETTINGS: SandboxSettings = { size: { width: 800, height: 600 }, shares: [], network: true };

const failure = (code: string, text: string): object => ({ ok: false, code, error: expect.stringContaining(text) });
const keeperOf = async (machine: Machine, name: string): Promise<number> =>
  Number((await readRuntime(machine.folderOf(name)))?.pid);

describe('a sandbox that runs', () => {
  let desk: Machine;
  let api: Api;
  let created: Body;

  test('create makes a restricted pod, and a Secret that only it mounts', async ({ cluster }) => {
    desk = await cluster.machine();
    created = await desk.json('sandbox', 'create', 'one', '--kube', '--size', '800x600', '--ttl', '2h');
    expect(created).toMatchObject({ ok: true, name: 'one', state: 'running', size: '800x600' });
    api = await apiOf(desk.folderOf('one'));
    expect((await api.get('/api/monitors')).monitors).toMatchObject([{ width: 800, height: 600 }]);

    const { jobs, pods, secrets } = await cluster.objects('one');
    expect(Date.parse(created.expires) - Date.parse(jobs[0].metadata.creationTimestamp)).toBe(7_200_000);
    expect(secrets.map(({ data }) => atob(data.token))).toEqual([api.token]);
    expect(JSON.stringify([jobs, pods])).not.toContain(api.token);
    expect(pods).toMatchObject([
      {
        metadata: { labels: { 'screen-control/network': 'internet' } },
        spec: {
          automountServiceAccountToken: false,
          enableServiceLinks: false,
          containers: [
            {
              image: IMAGE,
              resources: { limits: { memory: '2Gi' } },
              securityContext: { readOnlyRootFilesystem: true },
            },
          ],
        },
      },
    ]);
    const mounted = pods[0].spec.volumes.filter((volume: Body) => !volume.emptyDir);
    expect(mounted).toMatchObject([{ secret: { secretName: secrets[0].metadata.name } }]);
  });

  test('a second one runs beside it, and neither takes the key of the other', async ({ cluster }) => {
    const flags = ['--kube', '--size', '640x480', '--ttl', '1h', '--no-network'];
    expect(await desk.json('sandbox', 'create', 'two', ...flags)).toMatchObject({ ok: true });
    expect((await cluster.objects('two')).pods[0].metadata.labels['screen-control/network']).toBe('none');
    const second = await apiOf(desk.folderOf('two'));
    await Promise.all([api.post('/api/clipboard', { text: 'one' }), second.post('/api/clipboard', { text: 'two' })]);
    for (const [own, other, text, width] of [
      [api, second, 'one', 800],
      [second, api, 'two', 640],
    ] as const) {
      expect(await own.get('/api/clipboard')).toMatchObject({ text });
      expect(await own.get('/api/info')).toMatchObject({ width });
      const headers = { 'x-auth-token': other.token };
      expect(await own.tryGet('/api/info', { headers })).toMatchObject(refusal(401, 'UNAUTHORIZED'));
    }
  });

  test('act and look reach it with --on alone', async ({ cluster }) => {
    const steps = [
      { do: 'launch', app: 'xterm', timeout: 60 },
      { do: 'type', text: 'echo arrived > typed\n' },
    ];
    expect(await desk.json('act', '--on', 'one', JSON.stringify(steps))).toMatchObject({ ok: true });
    await expect.poll(() => readFile(join(homeOf(cluster, 'one'), 'typed'), 'utf8')).toBe('arrived\n');
    const looked = await desk.run('look', '--on', 'one');
    expect(looked).toMatchObject({ status: 0, stdout: expect.stringContaining('xterm') });
    expect(await readdir(homeOf(cluster, 'two'))).not.toContain('typed');
  });

  test('cp carries files both ways unchanged, and the API server rewrites no page among them', async ({ cluster }) => {
    const files = { 'large.bin': randomBytes(5_000_000), 'a b%2F..html': Buffer.from('<a href="/x">x</a>') };
    const [source, copy] = [join(desk.dataDir, 'source'), join(desk.dataDir, 'copy')];
    await mkdir(source);
    for (const [name, bytes] of Object.entries(files)) await writeFile(join(source, name), bytes);
    expect(await desk.json('sandbox', 'cp', source, 'one:in')).toMatchObject({ ok: true, files: 2 });
    expect(await desk.json('sandbox', 'cp', 'one:in', copy)).toMatchObject({ ok: true, files: 2 });
    for (const folder of [join(homeOf(cluster, 'one'), 'in'), copy]) {
      for (const [name, bytes] of Object.entries(files))
        expect(bytes.equals(await readFile(join(folder, name)))).toBe(true);
    }
  });

  test("the pod's server asks for its key, in either header, and its errors arrive as they are", async () => {
    const withBearer = (key: string) => ({ headers: { 'x-auth-token': undefined, authorization: `Bearer ${key}` } });
    expect(await api.tryGet('/api/info', withBearer(api.token))).toMatchObject({ status: 200 });
    expect(await api.tryGet('/api/info', withBearer('wrong'))).toMatchObject(refusal(401, 'UNAUTHORIZED'));
    expect(await api.send('DELETE', '/api/routines/none')).toMatchObject(refusal(404, 'NOT_FOUND'));
  });

  test("the door lends the user's credentials for nothing but the pod", async () => {
    for (const path of ['/../../../secrets', '/%2e%2E/x', '/a/..%2f..%2fx', '*']) {
      const [reply] = await once(request(api.url, { path }).end(), 'response');
      expect(reply.resume().statusCode, path).toBe(400);
    }
    // The API server would refuse this, had it seen it.
    expect(await api.tryGet('/api/info', { headers: { 'impersonate-user': 'grace' } })).toMatchObject({ status: 200 });
  });

  test("the web page's files load", async () => {
    const page = await api.tryGet('/');
    expect(page.headers['content-security-policy']).toContain("script-src 'self'");
    const links = [...String(page.bytes).matchAll(/(?:src|href)="([^"]+)"/g)].map(([, link]) => String(link));
    expect(links).toHaveLength(3);
    for (const link of links) {
      const built = await readFile(new URL(`../../dist/web/${link.split('/').at(-1)}`, import.meta.url));
      expect(built.equals(await api.get(link)), link).toBe(true);
    }
  });

  test('streams flow while they are open', async () => {
    for (const [path, mark] of [
      ['/api/stream?scale=0.2', 'image/jpeg'],
      ['/api/events', 'event: state'],
    ] as const) {
      const stream = await api.open('GET', path);
      let received = '';
      stream.on('data', (bytes) => (received += bytes));
      await expect.poll(() => received).toContain(mark);
      stream.destroy();
    }
  });

  test('a request is acknowledged while it runs, and is cancelled when its client leaves', async () => {
    const leave = new AbortController();
    let isQueued = false;
    const steps = [{ do: 'wait', condition: 'window', label: 'never shown', timeout: 60 }];
    const waiting = openRequest(
      api,
      'POST /api/act',
      { steps },
      { signal: leave.signal, onQueued: () => (isQueued = true) },
    );
    await Promise.race([waiting, until('the acknowledgement', () => isQueued)]);
    leave.abort(new Error('left'));
    await expect(waiting).rejects.toThrow('left');
    await expect.poll(async () => JSON.stringify(await api.get('/api/audit'))).toContain('CANCELLED');
  });

  test('the cluster ends the second at its TTL with nothing left, and its door and folder follow', async ({
    cluster,
  }) => {
    const keeper = await keeperOf(desk, 'two');
    // In place of an hour's wait.
    await cluster.plane.call('PATCH', `${JOBS}/sandbox-two`, { spec: { activeDeadlineSeconds: 1 } });
    await expect.poll(() => cluster.objects('two')).toEqual(NOTHING);
    await until('the door to end', () => !isRunning(keeper));
    expect(existsSync(desk.folderOf('two'))).toBe(false);
    expect(await cluster.objects('one')).toMatchObject({ jobs: [{}], pods: [{}], secrets: [{}] });
  });

  test('the door keeps its connection to the API server, and says when it cannot make one', async () => {
    const before = desk.line.connections;
    for (let count = 0; count < 20; count++) await api.get('/api/info');
    expect(desk.line.connections - before).toBeLessThan(10);
    desk.line.cut();
    // A request that meets the old connection as it breaks is broken off too.
    await expect
      .poll(async () => (await api.tryGet('/api/info')).body)
      .toMatchObject(failure('SERVER_UNREACHABLE', 'Cannot reach the cluster (test)'));
    desk.line.mend();
    expect(await api.tryGet('/api/info')).toMatchObject({ status: 200 });
  });

  test('a context of the same name that leads to another cluster neither removes it nor forgets it', async ({
    cluster,
  }) => {
    const elsewhere = await cluster.machine('admin', 'default');
    process.env.KUBECONFIG = elsewhere.kubeconfig;
    const sandboxes = await kubeSandboxes(desk.dataDir);
    await expect(sandboxes.remove('one')).rejects.toThrow(`now leads to https://127.0.0.1:${elsewhere.line.port}`);
    expect(await sandboxes.list()).toEqual([]);
    expect(await api.tryGet('/api/info')).toMatchObject({ status: 200 });
  });

  test('another machine lists it, cannot take its name, and reaches it with credentials that expire', async ({
    cluster,
  }) => {
    const { plane, folder } = cluster;
    const credential = join(folder, 'credential.json');
    const issue = (token: string): Promise<void> =>
      writeFile(credential, JSON.stringify({ status: { token, expirationTimestamp: new Date().toISOString() } }));
    await issue(plane.tokens.grace);
    const other = await cluster.machine({ exec: { command: 'cat', args: [credential] } });

    const sandboxes = await other.sandboxes();
    expect(await sandboxes.list()).toEqual([{ ...created, ok: undefined, url: null }]);
    await expect(sandboxes.create('one', SETTINGS)).rejects.toThrow('already a sandbox');
    expect(await other.run('token', '--on', 'one', '--kube=test')).toMatchObject({ stdout: `${api.token}\n` });

    const door = await apiOf(other.folderOf('one'));
    await issue(plane.tokens.nobody);
    expect((await door.tryGet('/api/info')).body).toMatchObject(failure('FORBIDDEN', 'User "nobody" cannot get'));
    await issue('expired');
    expect((await door.tryGet('/api/info')).body).toMatchObject(
      failure('FORBIDDEN', 'does not accept the credentials'),
    );
    await issue(plane.tokens.grace);
    expect(await door.tryGet('/api/info')).toMatchObject({ status: 200 });

    const keeper = await keeperOf(other, 'one');
    await rm(other.folderOf('one'), { recursive: true });
    await until('the door to end with its folder', () => !isRunning(keeper));
  });

  test('its door opens again at the same address, in its own namespace, after a restart of this machine', async ({
    cluster,
  }) => {
    await endKeeper(desk.folderOf('one'));
    const config = await readFile(desk.kubeconfig, 'utf8');
    await writeFile(desk.kubeconfig, config.replace(NAMESPACE, 'default'));
    expect((await desk.run('status', '--on', 'one')).stdout).toContain(api.url);
    await writeFile(desk.kubeconfig, config);
    expect((await cluster.objects('one')).pods).toHaveLength(1);
  });

  test('a crash is listed with its reason, and ends the door, though its watch was broken before', async ({
    cluster,
  }) => {
    const keeper = await keeperOf(desk, 'one');
    desk.line.cut();
    desk.line.mend();
    cluster.kubelet.containers.get('one')?.process.kill('SIGKILL');
    await until('the door to end', () => !isRunning(keeper));
    const reason = expect.stringContaining('status 137');
    expect((await desk.json('sandbox', 'list', '--kube')).sandboxes).toMatchObject([
      { state: 'crashed', url: null, reason },
    ]);
    await expect((await desk.sandboxes()).reach('one')).rejects.toThrow('status 137');
  });

  test('reset gives a new pod with the same settings, address and key, and an empty home', async ({ cluster }) => {
    const [before] = (await cluster.objects('one')).pods;
    expect(await desk.json('sandbox', 'reset', 'one')).toMatchObject({ ok: true, size: '800x600', url: api.url });
    const { jobs, pods, secrets } = await cluster.objects('one');
    expect([jobs[0].spec.activeDeadlineSeconds, pods.length, secrets.length]).toEqual([7200, 1, 1]);
    expect(pods[0].metadata.name).not.toBe(before.metadata.name);
    expect(await readdir(homeOf(cluster, 'one'))).not.toContain('typed');
    expect(await api.tryGet('/api/info')).toMatchObject({ status: 200 });
  });

  test('remove leaves nothing', async ({ cluster }) => {
    const keeper = await keeperOf(desk, 'one');
    expect(await desk.json('sandbox', 'remove', 'one')).toEqual({ ok: true, name: 'one' });
    expect(await cluster.objects('one')).toEqual(NOTHING);
    expect(existsSync(desk.folderOf('one'))).toBe(false);
    await until('the door to end', () => !isRunning(keeper));
  });
});

describe('a sandbox that cannot start', () => {
  async function expectNothingLeft(
    cluster: TestCluster,
    machine: Machine,
    name: string,
    namespace = NAMESPACE,
  ): Promise<void> {
    expect(await cluster.objects(name, namespace)).toEqual(NOTHING);
    expect(existsSync(machine.folderOf(name))).toBe(false);
  }

  /** The error of a `create`, which must leave nothing. */
  async function attempt(
    cluster: TestCluster,
    name: string,
    { namespace = NAMESPACE, user = 'ada' as User, settings = SETTINGS } = {},
  ): Promise<Body> {
    const machine = await cluster.machine(user, namespace);
    const reply = await (await machine.sandboxes())
      .create(name, settings)
      .catch((error) => toScreenControlError(error).toBody());
    await expectNothingLeft(cluster, machine, name, namespace);
    return reply;
  }

  test('its image cannot be pulled', async ({ cluster }) => {
    const waiting = { reason: 'ErrImagePull', message: 'manifest unknown' };
    cluster.kubelet.fates.set('pull', (pod) => cluster.kubelet.report(pod, {}, { state: { waiting } }));
    expect(await attempt(cluster, 'pull')).toMatchObject(failure('OPERATION_FAILED', 'ErrImagePull: manifest unknown'));
  });

  test("its time is up first, by the cluster's own clock", async ({ cluster }) => {
    cluster.kubelet.fates.set('brief', async () => {});
    const settings = { ...SETTINGS, ttlSeconds: 1 };
    expect(await attempt(cluster, 'brief', { settings })).toMatchObject(failure('OPERATION_FAILED', 'Its time was up'));
  });

  test('create outlasts a break in the connection, and Ctrl+C takes back what it made', async ({ cluster }) => {
    cluster.kubelet.fates.set('unwanted', async () => {});
    const machine = await cluster.machine();
    const { line } = machine;
    const command = new Command(['sandbox', 'create', 'unwanted', '--kube'], machine.env);
    const ended = once(command.child, 'close');
    const untilItAsksTwice = (): Promise<unknown> => {
      const enough = line.connections + 2;
      return until('two more calls', () => line.connections >= enough || hasEnded(command.child));
    };
    await until('its pod', async () => (await cluster.objects('unwanted')).pods.length);
    await untilItAsksTwice();
    // Had it been killed now, its name would lead to the cluster.
    expect(await readRecord(machine.folderOf('unwanted'))).toMatchObject({ kube: { context: 'test' } });
    line.cut();
    await untilItAsksTwice();
    line.mend();
    command.child.kill('SIGINT');
    expect([(await ended)[0], command.stdout + command.stderr]).toEqual([
      130,
      expect.stringContaining('Nothing of it is left'),
    ]);
    await expectNothingLeft(cluster, machine, 'unwanted');
  });

  test('the API server cannot reach it', async ({ cluster }) => {
    const ip = NODE_ADDRESS;
    const status = { phase: 'Running', podIP: ip, podIPs: [{ ip }] };
    cluster.kubelet.fates.set('walled', (pod) =>
      cluster.kubelet.report(pod, status, { ready: true, state: { running: {} } }),
    );
    const machine = await cluster.machine();
    expect(await machine.json('sandbox', 'create', 'walled', '--kube')).toMatchObject(
      failure('SERVER_UNREACHABLE', 'connection refused'),
    );
    await expectNothingLeft(cluster, machine, 'walled');
  });

  test('no node has room, it is not ready in time, or it breaks Pod Security or a quota', async ({ cluster }) => {
    const { plane, kubelet } = cluster;
    const [namespace, core] = ['strict', '/api/v1/namespaces/strict'];
    const patchTemplate = (patch: object): Promise<Body> =>
      plane.call('PATCH', `${core}/podtemplates/screen-control`, patch);
    await cluster.install(namespace, { wait: { nodeSeconds: 0 } });
    const conditions = [
      { type: 'PodScheduled', status: 'False', reason: 'Unschedulable', message: 'Insufficient memory.' },
    ];
    kubelet.fates.set('large', (pod) => kubelet.report(pod, { conditions }));
    expect(await attempt(cluster, 'large', { namespace })).toMatchObject(
      failure('OPERATION_FAILED', 'Insufficient memory.'),
    );

    await patchTemplate({ metadata: { annotations: { 'screen-control/start-seconds': '0.1' } } });
    kubelet.fates.set('slow', async () => {});
    expect(await attempt(cluster, 'slow', { namespace })).toMatchObject(
      failure('OPERATION_FAILED', 'not ready in 0.1 s'),
    );

    await patchTemplate({ template: { spec: { securityContext: { runAsNonRoot: false } } } });
    expect(await attempt(cluster, 'root', { namespace })).toMatchObject(
      failure('FORBIDDEN', 'violates PodSecurity "restricted'),
    );
    await patchTemplate({ template: { spec: { securityContext: { runAsNonRoot: true } } } });

    await plane.call('POST', `${core}/resourcequotas`, {
      metadata: { name: 'small' },
      spec: { hard: { 'limits.memory': '1Gi' } },
    });
    const { template } = await plane.call('GET', `${core}/podtemplates/screen-control`);
    const trial = { ...template, metadata: { name: 'trial' } };
    await expect
      .poll(() => plane.call('POST', `${core}/pods?dryRun=All`, trial).catch(String))
      .toContain('exceeded quota');
    expect(await attempt(cluster, 'costly', { namespace })).toMatchObject(
      failure('FORBIDDEN', 'exceeded quota: small'),
    );
  });

  test('the namespace has no chart, the user no Role, or a folder is to be shared', async ({ cluster }) => {
    expect(await attempt(cluster, 'x', { user: 'admin', namespace: 'default' })).toMatchObject(
      failure('BACKEND_UNAVAILABLE', 'not installed'),
    );
    expect(await attempt(cluster, 'x', { user: 'nobody' })).toMatchObject(failure('FORBIDDEN', 'User "nobody" cannot'));
    const settings = { ...SETTINGS, shares: [cluster.folder] };
    expect(await attempt(cluster, 'x', { settings })).toMatchObject(failure('INVALID_ARGUMENT', '--share'));
  });

  test("a Job that only has a sandbox's name is left alone", async ({ cluster }) => {
    const { template } = await cluster.plane.call('GET', `${CORE}/podtemplates/screen-control`);
    const { metadata } = await cluster.plane.call('POST', JOBS, {
      metadata: { name: 'sandbox-theirs' },
      spec: { suspend: true, template },
    });
    const sandboxes = await (await cluster.machine()).sandboxes();
    await expect(sandboxes.create('theirs', SETTINGS)).rejects.toThrow('not a sandbox');
    await expect(sandboxes.remove('theirs')).rejects.toMatchObject({
      code: 'NOT_FOUND',
      message: expect.stringContaining(`in the namespace ${NAMESPACE} of test`),
      remediation: expect.stringContaining('sandbox list --kube'),
    });
    expect(await sandboxes.list()).toEqual([]);
    expect((await cluster.objects('theirs')).jobs).toMatchObject([{ metadata: { uid: metadata.uid } }]);
  });
});

describe('the folder on this machine', () => {
  test('goes at the next list if its pod ended unseen, unless it is of a sandbox that runs elsewhere', async ({
    cluster,
  }) => {
    const machine = await cluster.machine();
    const kube = { context: 'test', server: `https://127.0.0.1:${machine.line.port}`, namespace: NAMESPACE };
    await writeRecord(machine.folderOf('gone'), { version: 1, settings: SETTINGS, kube });
    await writeRecord(machine.folderOf('far'), { version: 1, settings: SETTINGS, kube: { ...kube, context: 'other' } });
    await writeRecord(machine.folderOf('local'), { version: 1, settings: SETTINGS });
    const sandboxes = await machine.sandboxes();
    await sandboxes.list();
    await expect(sandboxes.create('local', SETTINGS)).rejects.toThrow('already a sandbox');
    await expect(sandboxes.remove('local')).rejects.toMatchObject({ code: 'NOT_FOUND' });
    expect(await sandboxNames(machine.dataDir)).toEqual(['far', 'local']);
  });
});
