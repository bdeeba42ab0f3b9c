/** The programs that we are measured beside. Both are installed under .cache, on first use. */
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client as McpClient } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { Body } from '../../tests/support/api.js';
import type { Desktop } from '../../tests/support/desktop.js';
import { type Mcp, textOf } from '../../tests/support/mcp.js';
import { Client } from '../lib/client.js';
import { figure } from '../lib/measure.js';

const CACHE = fileURLToPath(new URL('../../.cache/bench', import.meta.url));
const BASELINE = fileURLToPath(new URL('baseline.py', import.meta.url));
const CONDA_PACKAGES = ['python=3.12', 'flask', 'python-mss', 'pillow', 'pyautogui', 'numpy'];
const PEER = 'computer-use-mcp@1.8.0';

function installOnce(marker: string, program: string, args: string[], advice: string): string {
  if (existsSync(marker)) return marker;
  mkdirSync(CACHE, { recursive: true });
  if (spawnSync(program, args, { stdio: ['ignore', 2, 2] }).status !== 0)
    throw new Error(`${program} failed. ${advice}`);
  return marker;
}

/** Gives the folder of an npm package, named as `name@version`. */
export function installPackage(cacheName: string, pinned: string): string {
  const prefix = join(CACHE, cacheName);
  const folder = join(prefix, 'node_modules', pinned.slice(0, pinned.lastIndexOf('@')));
  const args = ['install', '--ignore-scripts', '--prefix', prefix, pinned];
  return installOnce(folder, 'npm', args, `It is needed for ${pinned}.`);
}

function findPython(): string {
  const folder = join(CACHE, 'python');
  const advice =
    'Install micromamba, or set BENCH_PYTHON to a Python that has flask, mss, pillow, pyautogui and numpy.';
  const args = ['create', '-y', '-q', '-p', folder, '-c', 'conda-forge', ...CONDA_PACKAGES];
  return process.env.BENCH_PYTHON ?? installOnce(join(folder, 'bin', 'python'), 'micromamba', args, advice);
}

export async function startPythonStack(desktop: Desktop): Promise<Client> {
  return new Client(`http://127.0.0.1:${await desktop.launch(findPython(), [BASELINE]).firstLine()}`);
}

export interface Peer {
  call(args: Record<string, unknown>): Promise<void>;
  close(): Promise<void>;
}

export async function startComputerUseMcp(desktop: Desktop): Promise<Peer> {
  const main = join(installPackage('peer', PEER), 'dist/main.js');
  const client = new McpClient({ name: 'bench', version: '1' });
  const env = { ...desktop.env, LANG: 'C.UTF-8' } as Record<string, string>;
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [main], env }));
  return {
    async call(args) {
      const result = await client.callTool({ name: 'computer', arguments: args }, { timeout: 600_000 });
      if (result.isError) throw new Error(`${PEER}: ${JSON.stringify(result.content)}`);
    },
    close: () => client.close(),
  };
}

export type Tool = (name: string, args?: Record<string, unknown>) => Promise<Body>;

export function toolOf(mcp: Mcp): Tool {
  return async (name, args) => {
    const result = await mcp.call(name, args);
    if (result.isError) throw new Error(`The ${name} tool failed: ${textOf(result)}`);
    return result;
  };
}

/** The cells that say how much faster we are, and whether that is enough. */
export function verdict(theirs: number, ours: number, target: number): string[] {
  return [`${figure(theirs / ours)}x`, `${target}x: ${theirs / ours >= target ? 'met' : 'MISSED'}`];
}
