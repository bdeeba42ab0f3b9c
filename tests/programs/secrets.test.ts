import { cp, readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { Body } from '../support/api.js';
import { forThisTest } from '../support/fixtures.js';
import { startKeyring } from '../support/keyring.js';
import { runCommand, startServer } from '../support/server.js';
import { Driver } from './driver.js';
import { test } from './pages.js';

const VALUES = { password: 'Zebra-Quilt 47&é', token: 'walrus_83kvx_MANGO' };
const LEAK = /zebra|quilt|walrus|83kvx|mango/i;

async function allFiles(folder: string): Promise<string> {
  const files = (await readdir(folder, { recursive: true, withFileTypes: true })).filter((entry) => entry.isFile());
  return (await Promise.all(files.map((file) => readFile(join(file.parentPath, file.name), 'utf8')))).join();
}

test('secrets go from a real keyring into a page, and come back from no route, file or later server', async ({
  open,
  sharedDesktop: { env },
  server,
  api,
  folder,
  needs,
}) => {
  await needs('gnome-keyring-daemon');
  const [page] = await Promise.all([open('sign-in.html'), startKeyring(env)]);
  const secrets = (args: string[], input?: string) =>
    runCommand(['secrets', ...args, '--data-dir', server.dataDir], env, input);
  for (const [name, value] of Object.entries(VALUES)) {
    const { stdout } = await secrets(['set', name, '--program', 'chromium', '--title', 'Sign in'], `${value}\n`);
    expect(stdout).toContain('Secret Service');
  }

  const inAddressBar = await page.attempt({ do: 'type', secret: 'token', label: 'Address' });
  expect(inAddressBar.body.error).toContain("a browser's own bars");
  const typed = await page.act(
    { do: 'type', label: 'Password', secret: 'password' },
    { do: 'type', label: 'Token', secret: 'token' },
    { do: 'click', label: 'Show' },
    { do: 'wait', condition: 'text', label: 'You wrote [secret] there' },
    { do: 'read' },
  );
  expect(await page.evaluate('({ password: password.value, token: token.value })')).toEqual(VALUES);
  expect(typed.steps[1].outcome).toBe('confirmed');

  const trace = await api.get('/api/trace');
  const steps: Body[] = trace.entries.flatMap((entry: Body) => entry.steps ?? []);
  const click = steps.find((step) => step.do === 'click');
  expect(steps.some((step) => step.before)).toBe(true);
  expect([click.before, click.after]).toEqual([undefined, undefined]);
  const replies = [typed, trace, await page.look(), await api.post('/api/ocr', { hwnd: page.hwnd, words: true })];
  expect(JSON.stringify(replies)).not.toMatch(LEAK);
  expect(await allFiles(server.dataDir)).not.toMatch(LEAK);

  // The file's own server must outlive the test, so the next one gets a copy of its folder.
  await cp(server.dataDir, folder, { recursive: true, filter: (path) => !/held-|runtime/.test(path) });
  const next = await forThisTest(startServer({ env, dataDir: folder }));
  const again = new Driver(next.api, page.hwnd);
  await again.act({ do: 'wait', condition: 'text', label: 'You wrote [secret] there' });
  expect((await again.look()).text).not.toMatch(LEAK);
  expect(await secrets(['remove', 'token'])).toMatchObject({ status: 0 });
});
