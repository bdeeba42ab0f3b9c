/** The shell's commands in this process, with the real dispatcher behind them and a form on a desktop in memory. */
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Command } from 'commander';
import { parse } from 'csv-parse/sync';
import { onTestFinished, vi } from 'vitest';
import type { Caller } from '../../../src/access/caller.js';
import { RoutineStore } from '../../../src/agent/routines/store.js';
import * as connection from '../../../src/cli/connect.js';
import { describeFailure } from '../../../src/cli/output.js';
import { addShellCommands } from '../../../src/cli/shell-commands.js';
import * as request from '../../../src/client/request.js';
import { ScreenControlError } from '../../../src/protocol/errors.js';
import type { Route } from '../../../src/protocol/operation.js';
import { abortable, ignore } from '../../../src/util/async.js';
import { removeFolder, temporaryFolder } from '../../support/server.js';
import { node, scene } from '../agent/scene.js';
import { SESSION } from '../core/memory-server.js';

export const ROUTINE = {
  title: 'Order form',
  steps: [
    { do: 'type', label: 'Name', text: '{{name}}', replace: true },
    { do: 'click', label: 'Submit' },
  ] as object[],
};

export async function scratchFolder(): Promise<string> {
  const folder = await temporaryFolder();
  onTestFinished(() => removeFolder(folder));
  return folder;
}

/** As `main.ts` runs one. Commands that overlap must not both print. */
export async function runInProcess(args: string[]) {
  const printed = { stdout: '', stderr: '' };
  const spies = (['stdout', 'stderr'] as const).map((stream) =>
    vi.spyOn(process[stream], 'write').mockImplementation((text) => {
      printed[stream] += String(text);
      return true;
    }),
  );
  const program = new Command().exitOverride();
  addShellCommands(program);
  await program.parseAsync(args, { from: 'user' }).catch((error: unknown) => {
    printed.stderr += describeFailure(error);
    process.exitCode = 1;
  });
  for (const spy of spies) spy.mockRestore();
  const status = Number(process.exitCode ?? 0);
  process.exitCode = undefined;
  return { status, ...printed };
}

function orderForm() {
  const at = (y: number) => ({ x: 20, y, width: 60, height: 10 });
  const name = node('name', 'textbox', 'Name', { value: '', states: ['editable', 'focused'], rect: at(15) });
  const code = node('code', 'textbox', 'Code', { value: '', rect: at(50) });
  const stage = scene([name, node('submit', 'button', 'Submit', { rect: at(30) }), code]);
  const { desktop } = stage;
  Object.assign(desktop.windows[0] ?? {}, { title: ROUTINE.title });
  const form = {
    stored: [] as string[],
    clears: true,
    /** Returns false to refuse the order. */
    onSubmit: (_value: string): boolean => true,
    onText: (_value: string): unknown => undefined,
  };
  let isSelected = false;
  const submit = (value: string): void => {
    if (!form.onSubmit(value)) return;
    code.value = `00${form.stored.push(value)}`;
    if (form.clears) name.value = '';
  };
  // Every event shows. Painting pixel by pixel would take most of a test's time.
  desktop.backend.screen.grab = async (rect, use) =>
    use({ rect, stride: rect.width * 4, data: Buffer.alloc(rect.width * rect.height * 4, desktop.events.length * 71) });
  desktop.onEvent = (event) => {
    const text = event === 'down Backspace' ? '' : /^text (.*)/s.exec(event)?.[1];
    if (event === 'down KeyA') isSelected = true;
    if (event === 'up left' && (desktop.pointer as { y: number }).y >= 30) submit(name.value ?? '');
    if (text === undefined) return;
    name.value = (isSelected ? '' : name.value) + text;
    isSelected = false;
    form.onText(name.value);
  };
  return { ...stage, form };
}

/** The clock jumps to the next timer, so a call's time limit would run out while it waits for the disk. */
function withoutTimeLimits(): void {
  const schedule = globalThis.setTimeout;
  const unlessLimit = (run: () => void, ms = 0) => (ms > 60_000 ? schedule(ignore) : schedule(run, ms));
  vi.spyOn(globalThis, 'setTimeout').mockImplementation(unlessLimit as typeof setTimeout);
}

export async function shell() {
  const folder = await scratchFolder();
  const path = (name: string): string => join(folder, name);
  const stage = orderForm();
  withoutTimeLimits();
  Object.assign(stage.services, { routines: new RoutineStore(path('data'), async () => {}) });
  const link: { caller: Caller; isDown: boolean } = { caller: SESSION, isDown: false };

  vi.spyOn(connection, 'connect').mockResolvedValue({ url: 'http://127.0.0.1:1', token: '' });
  vi.spyOn(request, 'requestJson').mockImplementation(async (_endpoint, route, fields, { signal, headers } = {}) => {
    const call = {
      caller: link.caller,
      idempotencyKey: headers?.['Idempotency-Key'],
      replayOnly: !!headers?.['X-Replay'],
    };
    const sent = JSON.parse(JSON.stringify(fields ?? {}));
    const body = link.isDown
      ? undefined
      : await abortable(stage.send(route as Route, sent, { ...call, ...(signal && { signal }) }), signal);
    if (link.isDown) throw new ScreenControlError('SERVER_UNREACHABLE', 'No answer from the server.');
    if (body.ok === false) throw ScreenControlError.fromBody(body);
    return { ok: true, ...body };
  });
  onTestFinished(() => void vi.restoreAllMocks());

  const command = (...args: string[]) => runInProcess([...args, '--data-dir', path('data')]);
  const write = (name: string, text: string | Buffer): Promise<void> => writeFile(path(name), text);
  await write('order.json', JSON.stringify(ROUTINE));
  return {
    ...stage,
    link,
    path,
    write,
    command,
    /** Writes a file with one column, and these rows. */
    names: (names: string[], file = 'rows.csv') => write(file, ['Name', ...names].join('\n')),
    /** Runs `order.json` for each row of `rows.csv`, unless the flags name another file. */
    run: (...flags: string[]) => command('run', path('order.json'), '--each', path('rows.csv'), ...flags),
    results: async (file = 'out.csv') => parse((await readFile(path(file)).catch(ignore)) ?? '', { bom: true }),
  };
}
