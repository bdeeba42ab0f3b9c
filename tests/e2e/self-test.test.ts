import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { Check } from '../../src/doctor/check.js';
import { test } from '../support/fixtures.js';
import { runCommand } from '../support/server.js';

async function selfTest(env: NodeJS.ProcessEnv, folder: string) {
  const { status, stdout } = await runCommand(['doctor', '--self-test', '--json', '--data-dir', folder], env);
  const checks: Check[] = JSON.parse(stdout).checks;
  return { status, steps: checks.filter(({ name }) => name.includes('test')) };
}

test("the self-test passes, sends nothing to the person's window, and puts things back", async ({
  desktop,
  receiver,
  person,
  folder,
}) => {
  await person.moveMouse({ x: 1200, y: 700 });
  const { status, steps } = await selfTest(desktop.env, folder);
  const unchecked = ['test_accessibility', 'test_desktops'];
  expect(steps.filter((step) => step.status !== 'ok' && !unchecked.includes(step.name))).toEqual([]);
  expect([steps.length, status]).toEqual([8, 0]);
  expect((await receiver.settle()).input).toEqual([]);
  await expect.poll(() => receiver.focused).toBe(true);
  expect(await person.pointer()).toEqual({ x: 1200, y: 700 });
});

test('the self-test fails while the failsafe refuses its input', async ({ desktop, person, folder }) => {
  await person.moveMouse({ x: 0, y: 0 });
  const { status, steps } = await selfTest(desktop.env, folder);
  expect(steps).toContainEqual(expect.objectContaining({ status: 'failed', detail: expect.stringMatching(/corner/) }));
  expect(status).toBe(1);
});

test('the self-test does not get round a pause', async ({ desktop, folder }) => {
  await writeFile(join(folder, 'paused'), '');
  expect(await selfTest(desktop.env, folder)).toMatchObject({ status: 1, steps: [{ detail: 'Input is paused.' }] });
});
