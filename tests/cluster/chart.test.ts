/** What the Helm chart installs, as the API server takes it. */
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { loadAllYaml } from '@kubernetes/client-node';
import { expect } from 'vitest';
import type { Body } from '../support/api.js';
import { until } from '../support/wait.js';
import { CHART } from './support/control-plane.js';
import { CORE, homeOf, NAMESPACE, type TestCluster, test } from './support/fixtures.js';

const render = (cluster: TestCluster, ...flags: string[]): Promise<string> =>
  cluster.plane.helm(NAMESPACE, ['template', CHART, ...flags]);

test('needs an image, and refuses a value that it does not know', async ({ cluster }) => {
  await expect(render(cluster)).rejects.toThrow('--set image=');
  await expect(render(cluster, '--set=image=x,networkPolicy.enabled=false')).rejects.toThrow('enabled');
});

test('shuts every sandbox in, and lets those with a network out to DNS and the internet', async ({ cluster }) => {
  const { items } = await cluster.plane.call(
    'GET',
    `/apis/networking.k8s.io/v1/namespaces/${NAMESPACE}/networkpolicies`,
  );
  const { template } = await cluster.plane.call('GET', `${CORE}/podtemplates/screen-control`);
  const [all, internet] = items.map(({ spec }: Body) => spec);
  const { 'screen-control/network': _network, ...others } = template.metadata.labels;
  expect(all).toEqual({
    podSelector: { matchLabels: others },
    policyTypes: ['Ingress', 'Egress'],
    ingress: [{ ports: [{ protocol: 'TCP', port: 8745 }] }],
  });
  expect(internet.podSelector.matchLabels).toEqual(template.metadata.labels);
  const except = expect.arrayContaining(['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '169.254.0.0/16']);
  expect(internet.egress).toEqual([
    { ports: ['UDP', 'TCP'].map((protocol) => ({ protocol, port: 53 })) },
    { to: [{ ipBlock: { cidr: '0.0.0.0/0', except } }] },
  ]);
});

test('gives agent-sandbox a pod that is restricted, and makes a key of its own', async ({ cluster }) => {
  const text = await render(
    cluster,
    '--set=image=x,agentSandbox.enabled=true,agentSandbox.size=640x480',
    '--show-only=templates/agent-sandbox.yaml',
  );
  const [template, pool] = loadAllYaml(text) as Body[];
  expect(pool.spec).toEqual({ replicas: 2, sandboxTemplateRef: { name: template.metadata.name } });
  const { metadata, spec } = template.spec.podTemplate;
  await cluster.plane.call('POST', `${CORE}/pods`, { metadata: { ...metadata, name: 'warm' }, spec });
  await until(
    'the pod to run',
    async () => (await cluster.plane.call('GET', `${CORE}/pods/warm`)).status.phase === 'Running',
  );
  // In the image's own data folder, where `screen-control token` looks.
  const key = await readFile(join(homeOf(cluster, 'warm'), '../data/.token'), 'utf8');
  const reply = await cluster.plane.call('GET', `${CORE}/pods/warm:8745/proxy/api/monitors`, undefined, {
    'x-auth-token': key,
  });
  expect(reply.monitors).toMatchObject([{ width: 640, height: 480 }]);
});
