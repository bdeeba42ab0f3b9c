import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished } from 'vitest';
import { FAR_HOST, test, Ui } from '../e2e/web/ui.js';
import type { Api, Body } from '../support/api.js';
import { forThisTest } from '../support/fixtures.js';
import { NO_DESKTOP, startServer } from '../support/server.js';
import { alertOf, showsNoAlert } from './support.js';

/** The server's page under another computer's name, over plain HTTP. Nothing listens beyond loopback. */
async function fromAfar(url: string): Promise<string> {
  const proxy = createServer((incoming, reply) => {
    const headers = { ...incoming.headers, host: new URL(url).host, via: 'test' };
    const outgoing = request(url + incoming.url, { method: incoming.method, headers }, (answer) => {
      answer.on('error', () => reply.destroy()).pipe(reply.writeHead(answer.statusCode ?? 502, answer.headers));
    });
    incoming.pipe(outgoing.on('error', () => reply.destroy()));
    reply.on('close', () => outgoing.destroy());
  });
  onTestFinished(() => void proxy.close().closeAllConnections());
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  return `http://${FAR_HOST}:${(proxy.address() as AddressInfo).port}`;
}

const unknownCallers = async (api: Api): Promise<Body[]> =>
  (await api.get('/api/audit')).entries.filter(({ caller }: Body) => caller === 'unknown');

test('a server that hangs is not called live, and Stop says that it has not taken hold', async ({
  desktop,
  blank: ui,
}) => {
  const { url, pid, api } = await forThisTest(startServer({ env: desktop.env }));
  await ui.open(url);
  process.kill(pid, 'SIGSTOP');
  try {
    await ui.button('Stop').click();
    await ui.shows('Stop has not taken hold', alertOf(ui));
    await ui.hasState('No answer');
    await ui.page.locator('.picture[data-stale=true]').waitFor();
  } finally {
    process.kill(pid, 'SIGCONT');
  }
  await ui.hasState('Paused');
  await showsNoAlert(ui);
  await ui.showsPicture();
  expect(await api.get('/api/held')).toMatchObject({ paused: true });
});

test('a restart logs no unknown caller, and a Stop pressed meanwhile holds', async ({
  desktop,
  blank: ui,
  folder: dataDir,
}) => {
  const first = await forThisTest(startServer({ env: desktop.env, dataDir }));
  await ui.open(first.url);
  const far = await new Ui(await ui.page.context().newPage()).open(
    `${await fromAfar(first.url)}/#token=${first.api.token}`,
  );
  await first.close();
  await ui.hasState('Disconnected');
  await ui.button('Stop').click();
  const { api } = await forThisTest(
    startServer({ env: desktop.env, dataDir, args: ['--port', new URL(first.url).port] }),
  );
  await ui.hasState('Paused');
  await showsNoAlert(ui);
  await far.shows('The server has restarted');
  expect(await unknownCallers(api)).toEqual([]);
});

test('from another computer over plain HTTP, it signs in only with a checked token, and copies', async ({
  receiver,
  blank: ui,
  api,
}) => {
  const { page } = ui;
  await page.goto(`${await fromAfar(api.url)}/#token=wrong`);
  expect(await page.evaluate('isSecureContext')).toBe(false);
  await ui.shows('The token in the link is not the current');
  await page.context().setOffline(true);
  await page.getByLabel('Session token').fill(api.token);
  await ui.button('Connect').click();
  await ui.shows('could not be checked');
  await page.context().setOffline(false);
  await ui.button('Connect').click();
  await ui.showsPicture();

  await ui.panel('Connect');
  await ui.button('Copy').click();
  await ui.shows('Copied');
  await ui.takeControl();
  await ui.panel('Keyboard');
  await page.getByRole('textbox', { name: 'Text', exact: true }).press('Control+v');
  await ui.button('Type it').click();
  const [{ text }] = (await api.get('/api/mcp-config')).clients;
  await expect.poll(() => receiver.text).toBe(text);
});

test("Connect's settings start a sandbox where the server is one", async ({ blank: ui }) => {
  const { url } = await forThisTest(startServer({ env: NO_DESKTOP, args: ['--sandbox', '640x480'] }));
  await ui.open(url);
  await ui.shows(/"--sandbox",\s+"640x480"/, await ui.panel('Connect'));
});
