import { expect } from 'vitest';
import { refusal } from '../support/api.js';
import { forThisTest } from '../support/fixtures.js';
import { startServer } from '../support/server.js';
import { checkLookAndAct } from './support/checks.js';
import { xwaylandTest as test } from './support/fixtures.js';
import * as checks from './support/xwayland-checks.js';

test('an X11 program is listed, clicked and guarded', async ({ session, api }) => {
  // This sway has no keyboard, and so no focus, until a server brings one.
  await api.windows();
  await checks.checkListedAndGuarded({ session, api });
});

test('an X11 program gets exact text, and shares the clipboard', ({ session, api }) =>
  checks.checkTextIsExact({ session, api }));

test('a paste that an X11 program does not take fails', ({ session, api }) =>
  checks.checkUncollectedPasteFails({ session, api }));

test('look and act fill in an X11 form', async ({ session, api }) =>
  checkLookAndAct({ session, api }, 3, await session.x11()));

test('xterm gets exact text', ({ session, api }) => checks.checkXterm({ session, api }));

test('xterm gets text after a program has closed with its text selected', ({ session, api }) =>
  checks.checkXtermAfterLostSelection({ session, api }));

test('characters beyond the layout come by keys, and more than a keymap holds are refused whole', async ({
  session,
}) => {
  const { api } = await forThisTest(startServer({ env: session.env }));
  await api.windows();
  const receiver = await session.receiver({ title: 'Late' }, await session.x11());
  const type = (text: string) => api.tryPost('/api/key', { action: 'type', text, method: 'keys' });
  expect(await type(checks.MANY_CHARACTERS)).toMatchObject(refusal(409, 'INPUT_FAILED', { sent: 0 }));
  for (const text of ['é', 'ü', 'ж', '中🙂']) expect((await type(text)).status).toBe(200);
  await expect.poll(() => receiver.text).toBe('éüж中🙂');
});
