/** Prints the reply of a `look` or an `act`. */
import { mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Fields } from '../client/request.js';
import { type ScreenControlError, toScreenControlError } from '../protocol/errors.js';
import { writeAtomically } from '../util/files.js';
import { serverFolder } from './on-sandbox.js';
import type { BackendFlags, ServerFlags } from './options.js';
import { describeFailure, harmless, print } from './output.js';

const PICTURES_KEPT = 10;

interface OutputFlags extends ServerFlags {
  json?: boolean;
}

export interface ReplyFlags extends BackendFlags, OutputFlags {}

/** Each has a new name, as an agent's viewer may remember a file by its path. */
async function savePicture({ b64, media_type }: Fields, dataDir: string): Promise<string> {
  const folder = join(dataDir, 'pictures');
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const earlier = (await readdir(folder)).filter((name) => /^look-\d+-\d+\.\w+$/.test(name)).sort();
  for (const name of earlier.slice(0, 1 - PICTURES_KEPT)) await rm(join(folder, name), { force: true });
  const path = join(folder, `look-${Date.now()}-${process.pid}.${media_type === 'image/png' ? 'png' : 'jpg'}`);
  await writeAtomically(path, Buffer.from(String(b64), 'base64'));
  return path;
}

export function printJson(body: object): void {
  print(harmless(JSON.stringify(body)));
}

export async function showReply(body: Fields, flags: OutputFlags): Promise<void> {
  const path = body.b64 ? await savePicture(body, serverFolder(flags)) : undefined;
  if (flags.json) return printJson({ ...body, b64: undefined, path });
  print(harmless(String(body.text)), ...(path ? [`saved as ${path}`] : []));
}

/** A batch that stopped has a text, which says how far it got. */
export async function showFailure(error: ScreenControlError, flags: OutputFlags): Promise<void> {
  process.exitCode = 1;
  if (flags.json || error.details.text) await showReply(error.toBody(), flags);
  else process.stderr.write(describeFailure(error));
}

/** With `--json`, standard output has JSON whatever goes wrong. */
export function showingFailure(flags: OutputFlags, work: () => Promise<void>): Promise<void> {
  return work().catch((error: unknown) => showFailure(toScreenControlError(error), flags));
}
