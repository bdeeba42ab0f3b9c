import { execFile } from 'node:child_process';
import { type ErrorCode, ScreenControlError } from '../../protocol/errors.js';

/** By full path, because MCP clients start us with little or no PATH. */
export const SYSTEM_TOOLS = {
  screencapture: '/usr/sbin/screencapture',
  open: '/usr/bin/open',
  lsof: '/usr/sbin/lsof',
  plutil: '/usr/bin/plutil',
  osascript: '/usr/bin/osascript',
};

export type Tools = typeof SYSTEM_TOOLS;

interface RunOptions {
  failure?: ErrorCode;
  env?: NodeJS.ProcessEnv | undefined;
  signal?: AbortSignal | undefined;
}

const TIMEOUT_MS = 15_000;

/** Runs a system tool without a shell, and gives its output. */
export function runTool(path: string, args: string[], options: RunOptions = {}): Promise<string> {
  const { failure = 'OPERATION_FAILED', env, signal } = options;
  return new Promise((resolve, reject) => {
    execFile(path, args, { env, signal, timeout: TIMEOUT_MS, killSignal: 'SIGKILL' }, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      if (signal?.aborted) return reject(signal.reason);
      const reason = error.killed ? 'it did not finish in time' : stderr.trim() || (error.code ?? error.signal);
      reject(new ScreenControlError(failure, `${path} failed: ${reason}`, { cause: error }));
    });
  });
}
