/** Screenshots: beside the original's stack, and over MCP beside plain HTTP. */
import assert from 'node:assert/strict';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import sharp from 'sharp';
import { ignore } from '../../src/util/async.js';
import { connectMcp, type McpTarget } from '../../tests/support/mcp.js';
import type { Client } from '../lib/client.js';
import { figure, medians, printTable } from '../lib/measure.js';
import { FULL_HD, type Scene, withScene } from '../lib/scene.js';
import { startPythonStack, type Tool, toolOf, verdict } from './peers.js';

const BARE_MCP = fileURLToPath(new URL('bare-mcp.mjs', import.meta.url));
const ROUNDS = 60;
const MOST_EXTRA_MS = 5;

type Call = () => Promise<unknown>;
type Row = (string | number)[];

interface Change {
  name: string;
  /** How much faster than the original's stack we are to be. */
  target: number;
  make: Call;
}

function changesOf({ stage }: Scene): Change[] {
  return [
    { name: 'All of it changed', target: 2.5, make: () => stage.flip() },
    { name: 'A small change', target: 5, make: () => stage.touchUp() },
    { name: 'Unchanged', target: 15, make: async () => undefined },
  ];
}

/** A page twice in a row would be an unchanged screen for the server that saw it last, so the calls are odd in number. */
async function timesAfter({ make }: Change, calls: Call[], { stage }: Scene): Promise<number[]> {
  await stage.flip();
  return medians(calls.length % 2 ? calls : [...calls, async () => undefined], { rounds: ROUNDS, before: make });
}

async function besidePython(scene: Scene, python: Client): Promise<void> {
  const shoot = (client: Client) => () => client.call('/api/screenshot');
  const pixelsOf = async (client: Client): Promise<Buffer> =>
    sharp(await shoot(client)())
      .raw()
      .toBuffer();
  const rows: Row[] = [];
  for (const change of changesOf(scene)) {
    const [ours = 0, theirs = 0] = await timesAfter(change, [shoot(scene.ours), shoot(python)], scene);
    assert.ok((await pixelsOf(scene.ours)).equals(await pixelsOf(python)), 'The two pictures differ.');
    const sizes = [(await shoot(scene.ours)()).length, (await shoot(python)()).length];
    rows.push([
      change.name,
      ours,
      theirs,
      ...verdict(theirs, ours, change.target),
      sizes.map((size) => figure(size / 1000)).join(' and '),
    ]);
  }
  printTable('A 1080p JPEG', ['Median ms', 'HTTP', 'Python stack', 'HTTP is faster by', 'Target', 'kB'], rows);
}

async function withTools(targets: McpTarget[], work: (tools: Tool[]) => Promise<void>): Promise<void> {
  const clients = await Promise.all(targets.map((target) => connectMcp(target)));
  await work(clients.map(toolOf)).finally(() => Promise.all(clients.map((client) => client.close().catch(ignore))));
}

/** Over stdio and over HTTP: first ours, then a server that has this picture ready. */
async function mcpTargets({ desktop, server }: Scene, jpeg: Buffer): Promise<McpTarget[]> {
  const file = join(desktop.home, 'picture.jpg');
  await writeFile(file, jpeg);
  const port = await desktop.launch(process.execPath, [BARE_MCP, 'mcp', file, 'http']).firstLine();
  const stdio = { env: desktop.env, dataDir: server.dataDir };
  return [
    stdio,
    { url: server.mcp_url, token: server.api.token },
    { ...stdio, main: BARE_MCP, args: [file] },
    { url: `http://127.0.0.1:${port}` },
  ];
}

/** The first call is over plain HTTP. */
async function rowOf(name: string, calls: Call[]): Promise<Row> {
  const [http = 0, ...mcp] = await medians(calls, { rounds: ROUNDS * 2 });
  return [name, http, ...mcp.flatMap((ms) => [ms, ms - http])];
}

/** `args` go to the tool. Its picture is asked for over plain HTTP too. */
async function overMcp(scene: Scene, title: string, args: Record<string, number>): Promise<void> {
  const plain = () => scene.ours.call(`/api/screenshot?fit=1${args.scale ? `&scale=${args.scale}` : ''}`);
  await withTools(await mcpTargets(scene, await plain()), async (tools) => {
    const [ours, bare] = [tools.slice(0, 2), tools.slice(2)];
    const shoot = (tool: Tool) => () => tool('screenshot', args);
    const rows: Row[] = [];
    for (const change of changesOf(scene)) {
      const [http = 0, ...mcp] = await timesAfter(change, [plain, ...ours.map(shoot)], scene);
      for (const tool of ours) assert.ok((await shoot(tool)()).content[0].data === (await plain()).toString('base64'));
      const extra = (ms: number): string => `${figure(ms - http)}: ${ms - http < MOST_EXTRA_MS ? 'met' : 'MISSED'}`;
      rows.push([change.name, http, ...mcp.flatMap((ms) => [ms, extra(ms)])]);
    }
    const noPicture = [() => scene.ours.call('/api/held'), ...ours.map((tool) => () => tool('get_held'))];
    rows.push(await rowOf("The client's share: a server that does no work", [plain, ...bare.map(shoot)]));
    rows.push(await rowOf('A call with no picture', noPicture));
    const more = `More, to be under ${MOST_EXTRA_MS}`;
    printTable(
      `${title} (${figure((await plain()).length / 1000)} kB)`,
      ['Median ms', 'HTTP', 'MCP, stdio', more, 'MCP, HTTP', more],
      rows,
    );
  });
}

export function pictures(): Promise<void> {
  return withScene(FULL_HD, async (scene) => {
    await besidePython(scene, await startPythonStack(scene.desktop));
    await overMcp(scene, 'The screenshot tool at full size', { scale: 1 });
    await overMcp(scene, 'The screenshot tool at its own size, for a model', {});
  });
}
