import { expect, vi } from 'vitest';
import type { Clipboard } from '../../../src/platform/types.js';
import { refusal } from '../../support/api.js';
import { test } from './fixtures.js';

const CONCEALED = refusal(403, 'CLIPBOARD_CONCEALED');

test('a password on the clipboard is given to no route or step, until other text replaces it', async ({ server }) => {
  const { api, desktop } = server;
  Object.assign(desktop, { clipboard: 'hunter2', concealed: ['clipboard'] });
  const read = { do: 'read', source: 'clipboard' };
  const replies = [
    await api.tryGet('/api/clipboard'),
    await api.tryPost('/api/act', { steps: [read] }),
    // Nothing is selected, so the program copies nothing.
    await api.tryPost('/api/act', { steps: [{ do: 'key', keys: 'ctrl+c' }, read] }),
  ];
  for (const reply of replies) expect(reply).toMatchObject(CONCEALED);
  expect(JSON.stringify(replies) + server.logged()).not.toContain('hunter2');

  const { steps } = await api.post('/api/act', { steps: [{ do: 'copy', text: 'plain' }, read] });
  expect(steps).toMatchObject([{ outcome: 'confirmed' }, { value: 'plain' }]);
});

test('a password that is copied during a read is not given either', async ({ api, desktop }) => {
  vi.spyOn(desktop.backend.clipboard as Clipboard, 'read').mockImplementation(async () => {
    desktop.concealed = ['clipboard'];
    return 'hunter2';
  });
  expect(await api.tryGet('/api/clipboard')).toMatchObject(CONCEALED);
});
