import { resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { notRunningError, ownEndpoint } from '../client/find-server.js';
import { type Endpoint, openRequest } from '../client/request.js';
import { hasCode, invalidArgument, ScreenControlError } from '../protocol/errors.js';
import type { ReplyOf } from '../protocol/index.js';
import { pictureIdsOf, type TraceEntry } from '../protocol/operations/trace.js';
import { runningServer } from '../util/data-folder.js';
import { errnoOf, writeAtomically } from '../util/files.js';
import { ANSWER_MS, ask } from './ask.js';
import { reachSandbox, serverFolder } from './on-sandbox.js';
import type { ServerFlags } from './options.js';
import { print } from './output.js';
import { tracePage } from './trace-page.js';

/** Those that the server no longer keeps are left out. */
async function fetchPictures(endpoint: Endpoint, entries: TraceEntry[]): Promise<Map<string, Buffer>> {
  const pictures = new Map<string, Buffer>();
  for (const id of new Set(entries.flatMap(pictureIdsOf))) {
    try {
      const options = { signal: AbortSignal.timeout(ANSWER_MS) };
      pictures.set(id, await buffer(await openRequest(endpoint, 'GET /api/trace/picture', { id }, options)));
    } catch (error) {
      if (!hasCode(error, 'NOT_FOUND')) throw error;
    }
  }
  return pictures;
}

export async function saveTrace(file: string, flags: ServerFlags): Promise<void> {
  // So that a slip does not replace a file of another kind.
  if (!/\.html?$/i.test(file)) throw invalidArgument('file', 'must end in .html');
  if (flags.on !== undefined) await reachSandbox(flags.on, flags);
  const dataDir = serverFolder(flags);
  const runtime = await runningServer(dataDir);
  if (!runtime) throw notRunningError(dataDir);
  const { entries } = await ask<ReplyOf<'trace'>>(dataDir, runtime, 'GET /api/trace');
  const pictures = await fetchPictures(await ownEndpoint(dataDir, runtime), entries);
  const path = resolve(file);
  await writeAtomically(path, tracePage(entries, pictures)).catch((cause: unknown) => {
    throw new ScreenControlError('STORAGE_FAILED', `${path} could not be written (${errnoOf(cause)}).`, {
      remediation: 'Name a file in a folder that exists, and that you may write to.',
      cause,
    });
  });
  const note =
    entries.length > 0
      ? 'It shows what was on your screen, so look through it before you share it.'
      : 'Nothing has happened yet.';
  print(`Saved ${path}. ${note}`);
}
