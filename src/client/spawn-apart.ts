import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { homedir } from 'node:os';
import { STARTER_VARIABLE } from '../util/data-folder.js';

export interface Apart {
  hasEnded(): boolean;
  kill(): void;
}

/**
 * Runs Node in the background. Some MCP clients kill their relay with all its descendants, which would include a sandbox
 * and every launched program. So a shell starts it and ends, and only a pipe that it holds tells us that it lives.
 */
export function spawnApart(args: string[], output: number): Apart {
  const isDirect = process.platform === 'win32';
  const env = { ...process.env, [STARTER_VARIABLE]: String(process.pid) };
  const options = { env, cwd: homedir(), detached: true, windowsHide: true };
  const child = isDirect
    ? spawn(process.execPath, args, { ...options, stdio: ['ignore', output, output] })
    : spawn('/bin/sh', ['-c', '"$@" &', 'sh', process.execPath, ...args], {
        ...options,
        stdio: ['ignore', output, output, 'pipe'],
      });
  child.unref();
  (child.stdio[3] as Socket | undefined)?.resume().unref();
  let ended = false;
  for (const event of ['close', 'error']) child.once(event, () => (ended = true));
  return {
    hasEnded: () => ended,
    kill: () => void (isDirect ? child.kill() : process.kill(-Number(child.pid))),
  };
}
