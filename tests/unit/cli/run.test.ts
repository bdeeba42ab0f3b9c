import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { appendFile, link, readFile, rename, stat } from 'node:fs/promises';
import { describe, expect, test } from 'vitest';
import { journalPath } from '../../../src/cli/run/journal.js';
import { tryLock } from '../../../src/util/lock.js';
import { node } from '../agent/scene.js';
import { memoryWindow } from '../core/memory-backend.js';
import { ROUTINE, shell } from './shell.js';

const READING = { ...ROUTINE, steps: [...ROUTINE.steps, { do: 'read', label: 'Code', as: 'code' }] };

test('each row is entered once, identical ones too, and a finished run only says so', async () => {
  const { form, names, run } = await shell();
  await names(['Ada', 'Bo', 'Ada']);

  expect(await run()).toMatchObject({ status: 0, stdout: '3 of 3 rows done.\n', stderr: /1 of 3 rows, .* left/ });
  expect(await run()).toMatchObject({ status: 0, stdout: expect.stringContaining('had already finished') });
  expect(form.stored).toEqual(['Ada', 'Bo', 'Ada']);

  await run('--afresh');
  expect(form.stored).toHaveLength(6);
});

test('a row that the form refuses stops the run, is named, and waits to be settled', async () => {
  const { form, names, run } = await shell();
  await names(['Ada', '', 'bad', 'Cy']);
  form.onSubmit = (value) => value !== 'bad';

  const first = await run();
  expect(first.status).toBe(1);
  expect(first.stdout).toMatch(
    /^Stopped at row 4: it stopped at step 3 of 3 \(wait cleared "Name"\).*not in the routine.*textbox "Name" ="bad"/s,
  );

  const second = await run();
  expect(second).toMatchObject({ status: 1, stdout: expect.stringContaining('--done 4, and if not --again 4') });
  for (const text of [second.stderr, second.stdout]) expect(text).toContain('Row 4 is in doubt: it stopped at step 3');
  expect(form.stored).toEqual(['Ada', 'Cy']);

  await names(['Ada', '', 'Bo', 'Cy']);
  expect((await run()).stdout).toContain('Row 4 is in doubt: it may be a correction of row 4');
  expect((await run('--again', '4')).status).toBe(0);
  expect((await run('--again', '4')).stderr).toContain('row 4 is done');
  expect(form.stored).toEqual(['Ada', 'Cy', 'Bo']);
});

describe('a row is not done', () => {
  test("if it leaves a new window of the program open, though another program's does not count", async () => {
    const { form, desktop, names, run } = await shell();
    await names(['Ada', 'Bo', 'Cy']);
    form.onSubmit = (value) => {
      const window = value === 'Ada' ? memoryWindow(3) : memoryWindow(4, { pid: 1001, title: 'Error\u009b' });
      desktop.windows = [...desktop.windows, window];
      return true;
    };

    const { status, stdout } = await run();

    expect(status).toBe(1);
    expect(stdout).toMatch(/^Stopped at row 3: .* a new window of the program stayed open.*"Error\\u009b"/s);
    expect(form.stored).toEqual(['Ada', 'Bo']);
  });

  test('if nothing checked it, and a window comes up during the next', async () => {
    const { form, desktop, names, run } = await shell();
    await names(['Ada', 'Bo', 'Cy']);
    form.clears = false;
    const windows = [...desktop.windows, memoryWindow(3, { owner: 1 })];
    form.onText = (value) => value === 'Cy' && Object.assign(desktop, { windows, focused: 3 });

    expect(JSON.parse((await run('--json')).stdout)).toMatchObject({ done: 1, in_doubt: [{ row: 3 }, { row: 4 }] });
  });

  test('if the form kept it, and cleared after a later one', async () => {
    const { form, names, run } = await shell();
    await names(['bad', 'Bo']);
    form.onSubmit = (value) => value !== 'bad';
    expect(await run()).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('Row 2 is in doubt: the form kept'),
    });
    expect((await run('--done', '2')).status).toBe(0);
    expect(form.stored).toEqual(['Bo']);
  });

  test('if the form keeps it, and cleared in an earlier run of the routine, mended or not', async () => {
    const { form, names, run, write } = await shell();
    await names(['Ada']);
    await run();
    form.onSubmit = () => false;
    await names(['Ada', 'Bo']);
    expect((await run()).stdout).toContain('Stopped at row 3: it stopped at step 3 of 3 (wait cleared "Name")');
    await write('order.json', JSON.stringify(READING));
    expect((await run('--again', '3')).stdout).toContain('but the form kept its values');
  });
});

describe('a row whose form gives way to a page of error is in doubt', () => {
  const RETURNING = [{ do: 'key', keys: 'f5' }, ...ROUTINE.steps];

  async function failing(steps: object[], rows: string[]) {
    const stage = await shell();
    const { form, shown, write, names, run } = stage;
    const { nodes } = shown;
    const goBack = () => Object.assign(shown, { nodes });
    await write('order.json', JSON.stringify({ ...ROUTINE, steps }));
    await names(rows);
    form.onSubmit = (value) => {
      if (value === 'bad') shown.nodes = [node('error', 'text', 'Internal Server Error')];
      return value !== 'bad';
    };
    return { ...stage, goBack, tally: async () => JSON.parse((await run('--json')).stdout) };
  }

  test.each([
    ['after others', ROUTINE.steps, ['Ada', 'bad'], 3],
    ['though its own wait lets that pass', [...RETURNING, { do: 'wait', condition: 'cleared' }], ['Ada', 'bad'], 3],
    ['as the only one', ROUTINE.steps, ['bad'], 2],
    ['as the first, once the next finds no form', RETURNING, ['bad', 'Bo'], 2],
  ])('%s', async (_, steps, rows, row) => {
    const { tally } = await failing(steps, rows);
    const { ok, done, in_doubt: doubts } = await tally();
    expect([ok, done, doubts[0].row]).toEqual([false, row - 2, row]);
  });

  test('once the form has cleared after a later one', async () => {
    const { tally, goBack, names, form } = await failing(RETURNING, ['bad']);
    expect(await tally()).toMatchObject({ done: 1, unchecked: true });
    goBack();
    await names(['bad', 'Bo']);
    expect(await tally()).toMatchObject({ done: 1, in_doubt: [{ row: 2 }] });
    expect(form.stored).toEqual(['Bo']);
  });
});

test('a row that was counted as done by mistake is named, and can still be entered', async () => {
  const { form, names, run } = await shell();
  await names(['Ada']);
  expect((await run('--done', '2')).stderr).toContain('never run: 2');
  expect(form.stored).toEqual([]);
  await run('--again', '2');
  expect(form.stored).toEqual(['Ada']);
});

test('the summary says when nothing checked the rows', async () => {
  const { form, names, run, write } = await shell();
  form.clears = false;
  await names(['Ada']);
  expect(await run()).toMatchObject({ status: 0, stdout: expect.stringContaining('Nothing checked') });
  await write('order.json', JSON.stringify(READING));
  expect((await run('--afresh')).stdout).toBe('1 of 1 row done.\n');
});

test('a row that sent nothing is tried again: when paused, with a view key, or with its window or field away', async () => {
  const { form, desktop, shown, link, names, run, send } = await shell();
  await names(['Ada']);
  const expectUnsent = async (code: string) =>
    expect(JSON.parse((await run('--json')).stdout)).toMatchObject({ stopped: { row: 2, code }, in_doubt: [] });

  await send('POST /api/pause', {});
  await expectUnsent('PAUSED');
  await send('POST /api/resume', {});
  const { caller } = link;
  link.caller = { ...caller, level: 'view' };
  await expectUnsent('FORBIDDEN');
  link.caller = caller;
  const windows = desktop.windows.splice(0, 1);
  await expectUnsent('WINDOW_NOT_FOUND');
  desktop.windows.push(...windows);
  const nodes = shown.nodes.splice(0, 1);
  await expectUnsent('TARGET_NOT_FOUND');
  shown.nodes.unshift(...nodes);

  expect((await run()).status).toBe(0);
  expect(form.stored).toEqual(['Ada']);
});

test('Ctrl+C stops the input, and the step that was reached is known', async () => {
  const { form, names, run } = await shell();
  await names(['Ada', 'Bo', 'Cy']);
  form.onText = (value) => value === 'Bo' && process.listeners('SIGINT').at(-1)?.('SIGINT');

  expect(await run()).toMatchObject({
    status: 130,
    stdout: expect.stringMatching(/row 3: .* step 1 of 3 .* CANCELLED/),
  });
  expect(form.stored).toEqual(['Ada']);
});

describe('after a kill', () => {
  /** Leaves the files as they were while the second row was on its way. */
  async function killed() {
    const stage = await shell();
    const { form, names, run, path, write } = stage;
    await write('order.json', JSON.stringify(READING));
    await names(['Ada', 'Bo']);
    const files = [journalPath(path('data'), 'order'), path('out.csv')];
    let then: Buffer[] = [];
    form.onText = () => (then = files.map((file) => readFileSync(file)));
    await run('--out', path('out.csv'));
    for (const [index, file] of files.entries()) writeFileSync(file, then[index] as Buffer);
    await appendFile(files[0] as string, '{"index":1,"fa');
    await names(['Cy', 'Bo', 'Ada']);
    return stage;
  }

  test('of the command, the server tells what became of the row', async () => {
    const { form, run, path, results } = await killed();
    expect((await results()).map((row) => row[2])).toEqual(['run_state', 'done', 'in doubt']);

    expect((await run('--out', path('out.csv'))).status).toBe(0);

    expect(form.stored).toEqual(['Ada', 'Bo', 'Cy']);
    expect(await results()).toEqual([
      ['Name', 'code', 'run_state', 'run_note'],
      ['Cy', '\t003', 'done', ''],
      ['Bo', '\t002', 'done', ''],
      ['Ada', '\t001', 'done', ''],
    ]);
  });

  test('the row is in doubt if the server has no record of it', async () => {
    const { form, run, link } = await killed();
    link.caller = { ...link.caller, id: 'another' };
    expect(await run()).toMatchObject({ status: 1, stdout: expect.stringContaining('Row 3 is in doubt: it was sent') });
    expect(form.stored).toEqual(['Ada', 'Bo', 'Cy']);
  });

  test('of the server, the row is in doubt, and --afresh cannot be repeated by mistake', async () => {
    const { form, names, run, link } = await shell();
    await names(['Ada', 'Bo', 'Cy']);
    form.onText = (value) => (link.isDown = value === 'Bo');
    expect((await run('--afresh')).stdout).toMatch(/Stopped at row 3.*without --afresh/s);
    link.isDown = false;
    expect((await run('--afresh')).stderr).toContain('Leave out --afresh');
    expect((await run('--done', '3')).status).toBe(0);
    expect(form.stored).toEqual(['Ada', 'Bo', 'Cy']);
  });
});

test('a moved file and a mended, renamed routine enter no row twice', async () => {
  const { form, names, run, command, path, write } = await shell();
  await names(['Ada', 'bad', 'Cy']);
  form.onSubmit = (value) => value !== 'bad';
  await run();
  await rename(path('rows.csv'), path('moved.csv'));
  await write('order.json', JSON.stringify(READING));
  await run('--each', path('moved.csv'));
  await write('other.json', JSON.stringify({ ...READING, steps: [{ do: 'focus', title: 'Order' }, ...READING.steps] }));
  const { stdout } = await command('run', path('other.json'), '--each', path('moved.csv'));

  expect(stdout).toContain('3 in doubt');
  expect(form.stored).toEqual(['Ada', 'Cy']);
});

test('nothing is typed while another run is at work, after a bad row, or for --check', async () => {
  const { desktop, names, run, path } = await shell();
  await names(['Ada', 'B\u001bo']);
  expect(await run()).toMatchObject({ status: 1, stderr: expect.stringContaining('Row 3 is refused: with.name') });
  await names(['Ada']);
  expect((await run('--check')).stdout).toBe(
    '1 row, 1 to enter.\nThe first is row 2: name="Ada"\nNothing was typed.\n',
  );
  expect((await run('--done', '9')).stderr).toContain('no row 9');
  const lock = await tryLock(path('data'), 'run');
  expect((await run()).stderr).toContain('Another `run --each` is at work');
  lock?.release();
  expect(desktop.events).toEqual([]);
});

test('the journal is private, holds no values, and stops a run if it cannot be trusted', async () => {
  const { form, names, run, path } = await shell();
  await names(['Ada Lovelace']);
  await run();
  const journal = journalPath(path('data'), 'order');
  const text = await readFile(journal, 'utf8');
  expect(text).not.toContain('Lovelace');
  if (process.platform !== 'win32') expect((await stat(journal)).mode & 0o777).toBe(0o600);

  writeFileSync(journal, text.replace('"version":1', '"version":2'));
  expect((await run()).stderr).toContain('is of another version');
  writeFileSync(journal, '');
  expect((await run()).stderr).toContain('is damaged');
  expect(form.stored).toHaveLength(1);
});

test("--out replaces neither the input, nor a stranger's file, nor another list's results", async () => {
  const { form, names, run, path, write } = await shell();
  await names(['Ada']);
  await link(path('rows.csv'), path('alias.csv'));
  await write('notes.csv', 'mine');
  expect((await run('--out', path('alias.csv'))).stderr).toContain('must not be the input');
  expect((await run('--out', path('notes.csv'))).stderr).toContain('does not hold the results');
  expect((await run('--out', path('absent/out.csv'))).stderr).toContain('could not be written (ENOENT)');
  expect(form.stored).toEqual([]);

  await run('--out', path('out.csv'));
  await names(['Bo'], 'next.csv');
  expect((await run('--each', path('next.csv'), '--out', path('out.csv'))).status).toBe(1);
  expect(form.stored).toEqual(['Ada']);
  expect(readdirSync(path('.')).filter((name) => name.endsWith('.tmp'))).toEqual([]);
});

test('without --each it runs once, with the values of --with', async () => {
  const { form, command, path, write, results } = await shell();
  await write('order.json', JSON.stringify(READING));
  const run = (...flags: string[]) => command('run', path('order.json'), ...flags);

  expect((await run()).stderr).toContain('lacks "name"');
  expect((await run('--with', 'name=a=b', '--out', path('out.csv'))).stdout).toContain('ran 3 of 3 steps');

  expect(form.stored).toEqual(['a=b']);
  expect(await results()).toEqual([
    ['code', 'run_state', 'run_note'],
    ['\t001', 'done', ''],
  ]);
});
