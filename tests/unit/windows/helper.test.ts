import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { HelperProcess } from '../../../src/platform/windows/helper/client.js';

const LONG_WAIT = { timeoutMs: 30_000 };

const ended = (pid: number) =>
  vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow('ESRCH'), LONG_WAIT.timeoutMs);

function helper(): HelperProcess {
  const script = fileURLToPath(new URL('faulty-helper.mjs', import.meta.url));
  const started = new HelperProcess({ subject: 'The program', env: process.env, script });
  onTestFinished(() => started.close());
  return started;
}

test('a helper that never answers is ended on the deadline, and the next job gets a new one', async () => {
  const jobs = helper();
  const first = (await jobs.run('shellOpen', ['pid'], LONG_WAIT)).pid as number;
  const frozen = jobs.run('shellOpen', ['freeze'], { timeoutMs: 100 });
  const next = jobs.run('shellOpen', ['pid'], LONG_WAIT);
  await expect(frozen).rejects.toMatchObject({
    code: 'OPERATION_TIMEOUT',
    message: 'The program did not answer within 0.1 s.',
  });
  expect((await next).pid).not.toBe(first);
  await ended(first);
});

test('what a helper reported before it crashed is kept', async () => {
  const nodes: unknown[] = [];
  const crashing = helper().run('shellOpen', ['crash'], { ...LONG_WAIT, onNodes: (more) => nodes.push(...more) });
  await expect(crashing).rejects.toMatchObject({ code: 'OPERATION_FAILED' });
  expect(nodes).toEqual([{ id: 'first' }]);
});

test('a closed helper ends, and starts no more', async () => {
  const jobs = helper();
  const pid = (await jobs.run('shellOpen', ['pid'], LONG_WAIT)).pid as number;
  jobs.close();
  await ended(pid);
  await expect(jobs.run('shellOpen', ['pid'], LONG_WAIT)).rejects.toMatchObject({ code: 'CANCELLED' });
});
