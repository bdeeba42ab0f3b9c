import { existsSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { WaylandClipboard } from '../../src/platform/wayland/clipboard.js';
import { Consent } from '../../src/platform/wayland/portal/consent.js';
import { PortalSelection } from '../../src/platform/wayland/portal/selection.js';
import { ignore } from '../../src/util/async.js';
import { silentLogger } from '../../src/util/log.js';
import { forThisTest } from '../support/fixtures.js';
import { needs } from '../support/needs.js';
import { until } from '../support/wait.js';
import { Session } from './support/session.js';
import { StandInPortal } from './support/stand-in-portal.js';

let session: Session;
let portal: StandInPortal;

beforeEach(async (context) => {
  await needs(context, 'dbus-daemon');
  session = await Session.start();
  portal = await StandInPortal.start(session.env);
  return () => portal.close().then(() => session.close());
});

const tokenPath = (): string => join(session.folder, 'portal-consent');

function newConsent(env = session.env): Promise<Consent> {
  const context = { env, dataDir: session.folder, leftovers: { set: ignore }, log: silentLogger };
  return forThisTest(Promise.resolve(new Consent(context)));
}

test('consent is asked once for many requests, and remembered from one start to the next', async () => {
  for (let start = 0; start < 3; start++) {
    const consent = await newConsent();
    await Promise.all([consent.obtain(), consent.checkInput(), consent.obtain()]);
    await consent.close();
  }
  expect(portal.presented).toEqual([undefined, 'token 1', 'token 2']);
  expect(statSync(tokenPath()).mode & 0o777).toBe(0o600);
});

test('a withdrawn consent is forgotten', async () => {
  const consent = await newConsent();
  await consent.obtain();
  portal.endSession();
  await until('the token to go', () => !existsSync(tokenPath()));
  await expect(consent.obtain()).rejects.toMatchObject({ code: 'PERMISSION_REQUIRED' });
});

test('a locked screen refuses input, and the consent outlasts it', async () => {
  const consent = await newConsent();
  await consent.obtain();
  portal.locked = true;
  await expect(consent.checkInput()).rejects.toMatchObject({ code: 'SESSION_LOCKED' });
  portal.endSession();
  await until('the session to end', () => !consent.current);
  await expect.poll(() => consent.obtain().catch((error) => error.code)).toBe('SESSION_LOCKED');
  portal.locked = false;
  await consent.checkInput();
  expect(portal.presented).toEqual([undefined, 'token 1']);
});

test('a portal that crashes ends the session, and its successor is asked', async () => {
  const consent = await newConsent();
  await consent.obtain();
  await portal.close();
  await until('the session to end', () => !consent.current);
  portal = await StandInPortal.start(session.env);
  await consent.checkInput();
  expect(portal.presented).toEqual(['token 1']);
});

test('the clipboard goes both ways through the portal', async () => {
  const clipboard = new WaylandClipboard(new PortalSelection(await newConsent()), {
    get: async () => undefined,
    isFrozen: async () => false,
  });
  await clipboard.write('ours ✓');
  portal.paste('text/plain');
  expect(String(await until('the transfer', () => portal.pasted))).toBe('ours ✓');
  portal.announce(['image/png', 'text/plain;charset=utf-8']);
  expect(await clipboard.read(new AbortController().signal)).toBe('copied ✓');
});

test('what was copied before the first use of the clipboard is known, whether or not the portal told of it', async () => {
  const consent = await newConsent();
  await consent.obtain();
  expect(await new PortalSelection(consent).current()).toEqual(['text/plain;charset=utf-8']);
  await consent.close();

  const later = await newConsent();
  await later.obtain();
  portal.announce(['image/png']);
  expect(await new PortalSelection(later).current()).toEqual(['image/png']);
});

test('a portal that will not share the clipboard still gives a session', async () => {
  portal.refuses = 'RequestClipboard';
  expect((await (await newConsent()).obtain()).allowsInput).toBe(true);
});

test('a token that the portal rejects is not presented again', async () => {
  writeFileSync(tokenPath(), 'damaged');
  const consent = await newConsent();
  portal.refuses = 'SelectDevices';
  await expect(consent.obtain()).rejects.toMatchObject({ code: 'BACKEND_UNAVAILABLE' });
  portal.refuses = undefined;
  await consent.obtain();
  expect(portal.presented).toEqual([undefined]);
});

test('a sharing that fails to start is not called a refusal', async () => {
  portal.outcome = 2;
  await expect((await newConsent()).obtain()).rejects.toThrow('did not start');
});

test('with no portal, the error says what to install', async () => {
  const consent = await newConsent({ XDG_RUNTIME_DIR: join(session.folder, 'home') });
  const remediation = expect.stringContaining('xdg-desktop-portal');
  await expect(consent.obtain()).rejects.toMatchObject({ code: 'UNSUPPORTED_DISPLAY_SERVER', remediation });
  expect(await consent.status()).toMatchObject({ noScreen: remediation });
});
