/** What a server learns of the person on a Wayland desktop. */
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import type { Check } from '../../../src/doctor/check.js';
import { loadBackend } from '../../../src/platform/select.js';
import { ignore, sleep } from '../../../src/util/async.js';
import { silentLogger } from '../../../src/util/log.js';
import { type Api, refusal } from '../../support/api.js';
import { runCommand } from '../../support/server.js';
import { until } from '../../support/wait.js';
import type { Session } from './session.js';

/** Presses keys together and lets go. */
export type Press = (...keys: string[]) => Promise<void>;

/** To the server, a keyboard that is not its own is the person's. */
export async function secondKeyboard({ env, folder }: Session): Promise<Press> {
  const context = { env, dataDir: folder, leftovers: { set: ignore }, log: silentLogger };
  const backend = await loadBackend('wayland', context);
  onTestFinished(() => backend.close());
  await until('consent', () => backend.checkInput?.(null).then(() => true, ignore));
  const { keyboard } = backend;
  return async (...keys) => {
    const codes = await Promise.all(keys.map(async (key) => (await keyboard.locate(key))?.code as number));
    for (const code of codes) await keyboard.send(code, true);
    for (const code of codes.toReversed()) await keyboard.send(code, false);
  };
}

export async function checkPauseShortcut(api: Api, press: Press): Promise<void> {
  onTestFinished(async () => void (await api.post('/api/resume')));
  expect((await api.get('/api/capabilities')).limits.pause_hotkey).toBeUndefined();
  await press('ControlLeft', 'AltLeft', 'ShiftLeft', 'KeyP');
  await until('the pause', async () => (await api.get('/api/held')).paused);
  expect(await api.tryPost('/api/key', { key: 'a' })).toMatchObject(refusal(423, 'PAUSED'));
}

export async function checkTextWaits(api: Api, session: Session, press: Press): Promise<void> {
  const receiver = await session.receiver({ title: 'Receiver' });
  const gaps: number[] = [];
  const typeSlowly = async (count: number): Promise<void> => {
    for (let typed = 0; typed < count; typed++) {
      const start = performance.now();
      await press('KeyM');
      await sleep(50);
      gaps.push(performance.now() - start);
    }
  };
  await typeSlowly(15);
  const typing = api.post('/api/key', { action: 'type', text: 'agent' });
  await Promise.all([typing, typeSlowly(15)]);
  await until('both texts', () => receiver.text.length === 35);
  // On a stalled machine the person was still for long enough, and the agent was right to go on.
  if (Math.max(...gaps) < 400) expect(receiver.text).toBe(`${'m'.repeat(30)}agent`);
}

export async function doctorOnPausing({ folder, env }: Session, variables: NodeJS.ProcessEnv = {}) {
  const args = ['doctor', '--json', '--data-dir', join(folder, 'doctor')];
  const checks: Check[] = JSON.parse((await runCommand(args, { ...env, ...variables })).stdout).checks;
  return checks.find(({ name }) => name === 'pause');
}
