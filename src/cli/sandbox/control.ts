/** `status`, `token`, `pause` and `resume` with `--on`. */
import { type Fields, requestJson } from '../../client/request.js';
import type { ReplyOf } from '../../protocol/index.js';
import type { Route } from '../../protocol/operation.js';
import { ANSWER_MS } from '../ask.js';
import { reachSandbox } from '../on-sandbox.js';
import type { ServerFlags } from '../options.js';
import { describeWindows, print } from '../output.js';

async function ask(name: string, flags: ServerFlags, route: Route): Promise<Fields> {
  return requestJson(await reachSandbox(name, flags), route, {}, { signal: AbortSignal.timeout(ANSWER_MS) });
}

export async function status(name: string, flags: ServerFlags): Promise<void> {
  const { url } = await reachSandbox(name, flags);
  const [{ paused }, open] = await Promise.all([
    ask(name, flags, 'GET /api/info'),
    ask(name, flags, 'GET /api/windows'),
  ]);
  print(`The sandbox ${name} is running.`, `  Web, API ${url}`, ...describeWindows(open as ReplyOf<'windows'>));
  if (paused) print(`Input is paused. \`screen-control resume --on ${name}\` lets it through again.`);
}

export async function token(name: string, flags: ServerFlags): Promise<void> {
  print((await reachSandbox(name, flags)).token);
}

export async function setPaused(paused: boolean, name: string, flags: ServerFlags): Promise<void> {
  await ask(name, flags, paused ? 'POST /api/pause' : 'POST /api/resume');
  print(
    paused ? `Paused: no agent can send input to ${name} until \`screen-control resume --on ${name}\`.` : 'Resumed.',
  );
}
