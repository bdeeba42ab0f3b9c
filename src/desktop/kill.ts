import { type Host, lineageOf } from '../platform/host.js';
import { ruleCovers, sameProgram } from '../policy/program-names.js';
import { ScreenControlError } from '../protocol/errors.js';
import type { InputOf } from '../protocol/index.js';
import { quote } from '../protocol/operation.js';
import { poll } from '../util/async.js';
import { STARTER_VARIABLE } from '../util/data-folder.js';
import type { DesktopContext } from './context.js';
import { expectationFailed } from './expectation.js';
import { requireWindow } from './find-window.js';

const DEATH_MS = 5000;
/** The idle process, init, and Windows' System. A pid of 0 would also signal a whole POSIX process group. */
const RESERVED_PIDS = [0, 1, 4];

function refuse(pid: number, why: string): ScreenControlError {
  return new ScreenControlError('PROCESS_PROTECTED', `Process ${pid} will not be killed: ${why}.`, {
    remediation: "Take the pid from the list of windows, or close the program's window instead.",
  });
}

async function isSelfOrAncestor(host: Host, pid: number): Promise<boolean> {
  const parent = Number(process.env[STARTER_VARIABLE]) || process.ppid;
  return pid === process.pid || (await lineageOf(host, parent)).includes(pid);
}

export async function killProcess(
  { pid, hwnd, expect_process }: InputOf<'killProcess'>,
  context: DesktopContext,
): Promise<string> {
  const { host, backend, policy, signal, guardianPid } = context;
  if (RESERVED_PIDS.includes(pid)) throw refuse(pid, 'it is part of the system');
  const target = await host.process(pid);
  if (!target) throw refuse(pid, 'no process with that pid can be identified');
  if (target.system) throw refuse(pid, `${target.name} is part of the system`);
  if (policy.current.protectedProcesses.some((rule) => ruleCovers(rule, target))) {
    throw refuse(pid, `the owner's policy protects ${target.name}`);
  }
  if (pid === guardianPid() || (await isSelfOrAncestor(host, pid))) throw refuse(pid, 'this server depends on it');
  if (expect_process && !sameProgram(expect_process, target.name)) {
    throw expectationFailed(`Process ${pid} is ${quote(target.name)}, not ${quote(expect_process)}.`);
  }
  if (hwnd && (await requireWindow(backend, hwnd)).pid !== pid) {
    throw expectationFailed(`Window ${hwnd} does not belong to process ${pid}.`);
  }
  await backend.checkKill?.(pid);
  signal.throwIfAborted();
  await host.kill(pid);
  if (await poll(async () => !(await host.process(pid)), { timeoutMs: DEATH_MS, signal })) {
    return `Ended ${target.name} (pid ${pid}).`;
  }
  throw new ScreenControlError('OPERATION_FAILED', `${target.name} (pid ${pid}) is still running after being killed.`);
}
