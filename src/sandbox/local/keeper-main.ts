/** The keeper of a local sandbox, whose folder is the argument. If this process dies, so does the sandbox. */
import { rmSync } from 'node:fs';
import { findProgram } from '../../platform/posix/host.js';
import { messageOf } from '../../protocol/errors.js';
import { ignore, sleep } from '../../util/async.js';
import { readToken } from '../../util/data-folder.js';
import { openDoor } from '../door.js';
import { isChanging, readRecord, type SandboxRecord, writeRecord } from '../folder.js';
import { type Isolated, startIsolated } from './bubblewrap.js';
import { removeSandboxFolder } from './erase.js';
import { InnerServer } from './inner-server.js';
import { connectNetwork, type Network } from './network.js';

type Ending = NonNullable<SandboxRecord['ended']> | 'expired';

/** Timers stand still while the machine sleeps, so the clock is read again this often. */
const CLOCK_MS = 10_000;

const folder = process.argv[2] as string;
const record = (await readRecord(folder)) as SandboxRecord;
const token = (await readToken(folder)) as string;
const server = new InnerServer(folder);
let sandbox: Isolated | undefined;
let network: Network | undefined;
let isEnding = false;

/** Only the first cause counts, as the others follow from it. */
async function end(ending: Ending): Promise<void> {
  if (isEnding) return;
  isEnding = true;
  sandbox?.end();
  network?.end();
  await Promise.allSettled([sandbox?.ended, network?.ended]);
  try {
    if (ending === 'expired') await removeSandboxFolder(folder);
    else await writeRecord(folder, { ...record, ended: ending });
  } finally {
    process.exit(0);
  }
}

const crashed = (reason: string): Promise<void> => end({ state: 'crashed', reason });

async function start(): Promise<void> {
  rmSync(server.socketFile, { force: true, recursive: true });
  sandbox = await startIsolated((await findProgram('bwrap', process.env)) ?? 'bwrap', folder, record.settings);
  void sandbox.ended.then((status) =>
    status === 0
      ? end({ state: 'stopped', reason: 'Its server was shut down.' })
      : crashed(`Its server ended with status ${status ?? 'unknown'}.`),
  );
  // Any sooner, slirp4netns and bubblewrap could both set up the loopback, upon which bubblewrap gives up.
  await server.untilListening();
  if (record.settings.network) network = await connectNetwork(sandbox.pid);
  void network?.ended.then(() => crashed('Its network, slirp4netns, ended.'));
  await server.untilReady(token);
}

/** A command that is starting or resetting it has the last word. */
async function untilExpired(expires: number): Promise<void> {
  while (Date.now() < expires) await sleep(Math.min(CLOCK_MS, expires - Date.now()));
  while (await isChanging(folder)) await sleep(100);
}

for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP'])
  process.on(
    signal,
    () => void end({ state: 'stopped', reason: `It was asked to end (${signal}), by a shutdown or a command.` }),
  );
process.stderr.on('error', ignore);

try {
  await openDoor({ folder, token, start, send: (outgoing) => server.send(outgoing) });
  if (record.expires) void untilExpired(Date.parse(record.expires)).then(() => end('expired'));
} catch (error) {
  if (!isEnding) process.stderr.write(`${messageOf(error)}\n`);
  await crashed(`It did not start: ${messageOf(error)}`);
}
