// Keeps the event loop busy while a window runs through shades of blue, then prints the shade that a capture shows.
import { spawn } from 'node:child_process';
import { openSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const built = (path) => import(new URL(`../../../dist/${path}.js`, import.meta.url).href);
const { Outputs } = await built('platform/wayland/outputs');
const { Consent } = await built('platform/wayland/portal/consent');
const { PortalScreen } = await built('platform/wayland/portal/screen');
const { Connection } = await built('platform/wayland/wire/connection');
const { poll } = await built('util/async');

const screen = new PortalScreen(
  new Consent({ env: process.env, dataDir: process.cwd() }),
  new Outputs(await Connection.open('wayland-0')),
);
const window = spawn('/usr/bin/python3', [fileURLToPath(new URL('colours.py', import.meta.url))], {
  stdio: ['pipe', openSync('shown', 'w'), 'inherit'],
});
const captured = () => screen.grab({ x: 300, y: 300, width: 1, height: 1 }, ({ data }) => data[0]);

async function showWhileBusy(shades) {
  const colours = shades.map((shade) => `rgb(0,0,${shade})`);
  window.stdin.write(`${colours.join(' ')}\n`);
  while (!readFileSync('shown', 'utf8').includes(colours.at(-1))) {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
  }
  await poll(async () => (await captured()) === shades.at(-1), { timeoutMs: 45_000 });
  return captured();
}

await showWhileBusy([255]);
for (const frames of process.argv.slice(2).map(Number)) {
  console.log(await showWhileBusy(Array.from({ length: frames }, (_, index) => index + 1)));
}
process.exit();
