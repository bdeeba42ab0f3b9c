import { expect, test } from 'vitest';
import { failure, memoryServer } from './memory-server.js';

const CONCEALED = { code: 'CLIPBOARD_CONCEALED' };

function withSecret() {
  const server = memoryServer();
  server.desktop.concealed = ['clipboard', 'primary'];
  return server;
}

test("an agent cannot paste a password manager's secret", async () => {
  const { desktop, key, mouse } = withSecret();
  for (const chord of ['ctrl+v', 'ctrl+shift+v', 'ctrlright+KeyV', 'shift+insert']) {
    expect(await failure(key({ key: chord }))).toMatchObject(CONCEALED);
  }
  expect(await failure(mouse({ action: 'click', button: 'middle' }))).toMatchObject(CONCEALED);
  await key({ action: 'down', key: 'ctrl' });
  expect(await failure(key({ key: 'v' }))).toMatchObject(CONCEALED);
  expect(desktop.events).toEqual(['down ControlLeft']);
});

test('the person in control can, and so can an agent once something else is copied', async () => {
  const { desktop, key, send } = withSecret();
  await send('POST /api/pause');
  await key({ key: 'ctrl+v' }, { takeover: true });
  await send('POST /api/resume');
  await send('POST /api/clipboard', { text: 'plain' });
  await key({ key: 'ctrl+v' });
  expect(desktop.events.filter((event) => event === 'down KeyV')).toHaveLength(2);
});

test('long text that would be pasted is typed instead', async () => {
  const { desktop, key } = withSecret();
  Object.assign(desktop.backend.keyboard, { pasteFrom: 2 });
  await key({ action: 'type', text: 'hello' });
  expect(desktop.events).toEqual(['text hello']);
});
