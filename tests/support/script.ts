import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { endProcess } from './wait.js';

/** Runs a GTK program of the tests until the test ends, and gives the lines that it prints. */
export function runScript(script: URL, env: NodeJS.ProcessEnv, ...args: string[]): string[] {
  const child = spawn('/usr/bin/python3', [fileURLToPath(script), ...args], {
    env,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  onTestFinished(() => endProcess(child, 'SIGKILL'));
  const lines: string[] = [];
  createInterface(child.stdout).on('line', (line) => lines.push(line));
  return lines;
}
