import type { ReplyOf } from '../../protocol/index.js';
import { askBriefly } from '../ask.js';
import { reachSandbox } from '../on-sandbox.js';
import type { ServerFlags } from '../options.js';
import { describeWindows, print } from '../output.js';

export async function status(name: string, flags: ServerFlags): Promise<void> {
  const endpoint = await reachSandbox(name, flags);
  const [{ paused }, open] = await Promise.all([
    askBriefly(endpoint, 'GET /api/info'),
    askBriefly(endpoint, 'GET /api/windows'),
  ]);
  print(
    `The sandbox ${name} is running.`,
    `  Web, API ${endpoint.url}`,
    ...describeWindows(open as ReplyOf<'windows'>),
  );
  if (paused) print(`Input is paused. \`screen-control resume --on ${name}\` lets it through again.`);
}

export async function token(name: string, flags: ServerFlags): Promise<void> {
  print((await reachSandbox(name, flags)).token);
}

export async function setPaused(paused: boolean, name: string, flags: ServerFlags): Promise<void> {
  await askBriefly(await reachSandbox(name, flags), paused ? 'POST /api/pause' : 'POST /api/resume');
  print(
    paused ? `Paused: no agent can send input to ${name} until \`screen-control resume --on ${name}\`.` : 'Resumed.',
  );
}
