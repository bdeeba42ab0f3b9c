/** Sandboxes are managed by the command line, so that both SDKs and the shell do exactly the same. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { COMMAND_LINE } from '../client/command-line.js';
import { type ErrorBody, ScreenControlError } from '../protocol/errors.js';

export interface SandboxPlace {
  /** A context of the kubeconfig, or `true` for the current one. Default: this machine. */
  kube?: string | boolean | undefined;
  /** Where sandboxes are kept. Default: `SCREEN_CONTROL_DATA_DIR`, else the per-user folder. */
  dataDir?: string | undefined;
}

/** Nothing for a value that was left out. */
export function flag(name: string, value: string | boolean | undefined): string[] {
  if (value === undefined || value === false) return [];
  return [value === true ? `--${name}` : `--${name}=${value}`];
}

export async function sandboxCommand<Reply>(
  [action, ...flags]: [string, ...string[]],
  operands: string[],
  { kube, dataDir }: SandboxPlace,
): Promise<Reply> {
  const all = [...flag('kube', kube), ...flag('data-dir', dataDir), ...flags, '--json'];
  const child = spawn(process.execPath, [COMMAND_LINE, 'sandbox', action, ...all, '--', ...operands], {
    stdio: ['ignore', 'pipe', 'pipe'],
    windowsHide: true,
  });
  const [printed, said] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  // Only a flag that the command cannot take is reported without JSON.
  if (!printed) throw new ScreenControlError('INVALID_ARGUMENT', said.trim());
  const body = JSON.parse(printed) as ErrorBody | { ok: true };
  if (!body.ok) throw ScreenControlError.fromBody(body);
  const { ok: _ok, ...reply } = body;
  return reply as Reply;
}
