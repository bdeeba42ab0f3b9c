/** The same calls on the same screen, to us and to our peers. */
import { poll } from '../../src/util/async.js';
import { connectMcp } from '../../tests/support/mcp.js';
import { until } from '../../tests/support/wait.js';
import type { Client } from '../lib/client.js';
import { figure, medians, printTable, timed } from '../lib/measure.js';
import { FULL_HD, prose, type Scene, withScene } from '../lib/scene.js';
import { type Peer, startComputerUseMcp, startPythonStack, type Tool, toolOf, verdict } from './peers.js';

const ROUNDS = 60;
const PEER_ROUNDS = 5;
const HEAD = ['Median ms', 'HTTP', 'MCP', 'Python stack', 'computer-use-mcp', 'HTTP is faster by', 'Target'];

type Row = (string | number)[];

interface Field extends Scene {
  python: Client;
  peer: Peer;
  tool: Tool;
}

/** Ours are in pictures.ts. */
async function peersScreenshot({ peer, stage }: Field): Promise<Row> {
  const call = () => peer.call({ action: 'get_screenshot' });
  const [other = 0] = await medians([call], { rounds: PEER_ROUNDS, before: () => stage.flip() });
  return ['A shrunk PNG, screen wholly changed', '', '', '', other, '', ''];
}

async function diffs({ ours, python, tool, stage }: Field, changing: boolean): Promise<Row> {
  const before = changing ? () => stage.flip() : async () => undefined;
  const diff = (client: Client) => () => client.call('/api/vision/diff', { grab: 'gray' });
  const calls = [diff(ours), diff(python), async () => undefined];
  const [http = 0, theirs = 0] = await medians(calls, { rounds: ROUNDS, before });
  for (const client of [ours, python]) {
    await diff(client)();
    await before();
    if (JSON.parse(String(await diff(client)())).changed !== changing) throw new Error('A diff gave the wrong answer.');
  }
  const [mcp = 0] = await medians([() => tool('motion_diff')], { rounds: ROUNDS, before });
  return [
    `Diff, screen ${changing ? 'wholly changed' : 'unchanged'}`,
    http,
    mcp,
    theirs,
    '',
    ...verdict(theirs, http, 5),
  ];
}

async function clicks({ ours, python, peer, tool, stage }: Field): Promise<Row[]> {
  let sent = 0;
  const next = (): { action: string; x: number; y: number } => ({ action: 'click', x: 500 + (++sent % 50), y: 500 });
  // A peer's click counts as the person's, and ours would wait for it. So ours do not take turns with theirs.
  const ourClicks = [() => ours.call('/api/mouse', next()), () => tool('mouse', next())];
  const [http = 0, mcp = 0] = await medians(ourClicks, { rounds: ROUNDS * 5 });
  const unpausedClick = () => python.call('/api/mouse', { ...next(), pauses: false });
  const [unpaused = 0] = await medians([unpausedClick], { rounds: ROUNDS * 5 });
  const [paused = 0, other = 0] = await medians(
    [
      () => python.call('/api/mouse', { ...next(), pauses: true }),
      () => peer.call({ action: 'left_click', coordinate: [next().x, 400] }),
    ],
    { rounds: PEER_ROUNDS * 2 },
  );
  await until(`all ${sent} clicks to arrive`, () => stage.clicks === sent);
  return [
    ['Click', http, mcp, paused, other, ...verdict(paused, http, 20)],
    ["Click, pyautogui's pauses off", http, mcp, unpaused, '', ...verdict(unpaused, http, 1)],
  ];
}

/** Timed until the terminal has it all, not until the reply. */
async function typing({ ours, peer, tool, typed }: Field): Promise<Row> {
  const text = prose(5000);
  const arrival = async (send: () => Promise<unknown>): Promise<{ ms: number; exact: boolean }> => {
    const start = (await typed()).length;
    const hasArrived = async (): Promise<boolean> => (await typed()).slice(start) === text;
    const replied = await timed(send);
    const waited = await timed(() => poll(hasArrived, { timeoutMs: 5000 }));
    const exact = await hasArrived();
    return { ms: exact ? replied + waited : replied, exact };
  };
  const http = await arrival(() => ours.call('/api/key', { action: 'type', text }));
  const mcp = await arrival(() => tool('keyboard', { action: 'type', text }));
  if (!http.exact || !mcp.exact) throw new Error('Our text did not arrive exactly.');
  const other = await arrival(() => peer.call({ action: 'type', text }));
  const theirs = `${figure(other.ms)}${other.exact ? '' : ', not exact'}`;
  return ['5,000 characters into xterm', http.ms, mcp.ms, '', theirs, ...verdict(other.ms, http.ms, 10)];
}

export function versus(): Promise<void> {
  return withScene(FULL_HD, async (scene) => {
    const { desktop, server } = scene;
    const python = await startPythonStack(desktop);
    const peer = await startComputerUseMcp(desktop);
    const mcp = await connectMcp({ env: desktop.env, dataDir: server.dataDir });
    try {
      const field = { ...scene, python, peer, tool: toolOf(mcp) };
      const seeing = [await peersScreenshot(field), await diffs(field, true), await diffs(field, false)];
      // Typing has no warm-up, so it goes before any peer has sent input that ours would wait for.
      const typed = await typing(field);
      printTable('Beside our peers', HEAD, [...seeing, ...(await clicks(field)), typed]);
    } finally {
      await Promise.all([mcp.close(), peer.close()]);
    }
  });
}
