/** A private window must not be ended by way of a public one. */
import { type Host, lineageOf } from '../../platform/host.js';
import type { WindowId } from '../../platform/types.js';
import { ScreenControlError } from '../../protocol/errors.js';
import { isTerminal } from '../launch-rules.js';
import { privateError } from './errors.js';
import type { PrivateWindows } from './private-windows.js';

type Processes = Pick<Host, 'process'>;

/** A process and those that started it. It stops short of this server, whose programs outlive it. */
async function lineOf(host: Processes, pid: number): Promise<number[]> {
  const line = await lineageOf(host, pid);
  return line.includes(process.pid) ? line.slice(0, line.indexOf(process.pid)) : line;
}

async function startedBy<T extends { pid: number }>(
  host: Processes,
  pid: number,
  windows: T[],
): Promise<T | undefined> {
  const lines = await Promise.all(windows.map((window) => lineOf(host, window.pid)));
  return windows.find((_window, index) => lines[index]?.slice(1).includes(pid));
}

async function whyKeptAlive(pid: number, privateWindows: PrivateWindows, host: Processes): Promise<string | undefined> {
  const { rules } = privateWindows;
  const program = await host.process(pid);
  if (program && rules.isPrivateProgram(program)) return `${program.name} is private`;
  const listed = await privateWindows.list();
  // Untitled windows are in no list, and minimised ones have no outline.
  const all = [...listed, ...((await privateWindows.outlines()) ?? []).filter(({ popup }) => !popup)];
  const hidden = all.filter(({ reason }) => reason);
  if (hidden.some((window) => window.pid === pid)) return 'it also has a private window';
  if (hidden.some((window) => window.pid <= 0 && window.reason === 'named')) return 'it may have a private window';
  if (await startedBy(host, pid, hidden)) return 'a program that it started has a private window';
  // A process without windows, such as a browser's tab or a terminal's shell, serves the nearest one above it that has some.
  const served = (await lineOf(host, pid)).find((each) => listed.some((window) => window.pid === each));
  if (hidden.some((window) => window.pid === served)) return 'a private window may depend on it';
  if (served === undefined && program && !rules.listsProgram(program)) return 'only_windows does not allow it';
  return undefined;
}

export async function refuseKill(pid: number, privateWindows: PrivateWindows, host: Processes): Promise<void> {
  const why = await whyKeptAlive(pid, privateWindows, host);
  if (!why) return;
  throw new ScreenControlError('PROCESS_PROTECTED', `Process ${pid} will not be killed: ${why}.`, {
    remediation: 'Close those of its windows that are listed, or ask the person to end the program.',
  });
}

/** A window takes its dialogs with it, and a terminal the programs that were started in it. */
export async function refuseClose(id: WindowId, privateWindows: PrivateWindows, host: Processes): Promise<void> {
  const listed = await privateWindows.list();
  const hidden = listed.filter(({ reason }) => reason);
  const pid = listed.find((window) => window.id === id)?.pid;
  if (!pid || hidden.length === 0) return;
  const program = await host.process(pid);
  const dependent =
    hidden.find(({ owner }) => owner === id) ??
    (program && isTerminal(program) ? await startedBy(host, pid, hidden) : undefined);
  if (!dependent?.reason) return;
  throw privateError(`Closing window ${id} could end a private window too`, dependent.reason);
}
