/** The one place where `look`, `act`, `routines` and `run` find their server. */
import { commandChoice, findEndpoint, requireEndpoint, serverChoice } from '../client/find-server.js';
import type { Endpoint } from '../client/request.js';
import { requireSandbox } from '../client/require-sandbox.js';
import { ensureServer } from '../client/start-server.js';
import { dataFolder } from '../util/data-folder.js';
import { ANSWER_MS } from './ask.js';
import { reachSandbox } from './on-sandbox.js';
import { type BackendFlags, backendArguments } from './options.js';

/** A server that it starts holds no lease and so stays, with the refs that the next command will use. */
export async function connect(flags: BackendFlags): Promise<Endpoint> {
  if (flags.on !== undefined) return reachSandbox(flags.on, flags);
  // These commands act for whoever gives a key, so one that came out blank is refused, as in the SDK.
  const choice = { ...commandChoice(dataFolder(flags.dataDir)), token: serverChoice({}).token };
  const found = await findEndpoint(choice, AbortSignal.timeout(ANSWER_MS));
  if (!found) await ensureServer(choice.dataDir, backendArguments(flags));
  const endpoint = found ?? (await requireEndpoint(choice));
  if (flags.sandbox) await requireSandbox(endpoint);
  return endpoint;
}
