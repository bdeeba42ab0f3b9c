import { execFile } from 'node:child_process';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect } from 'vitest';
import { OPERATIONS } from '../../../src/protocol/index.js';
import { SeenElement, SeenWindow, StepResult } from '../../../src/protocol/operations/agent.js';
import { OcrReply } from '../../../src/protocol/operations/screen.js';
import { WindowEntry } from '../../../src/protocol/operations/windows.js';
import { VERSION } from '../../../src/util/version.js';
import { test as base } from '../../support/fixtures.js';
import { ROOT, runPython } from './programs.js';
import { type Evaluate, pythonClient } from './python-client.js';

const test = base.extend<{ py: Evaluate }>({
  py: async ({ server, needs }, use) => {
    await needs('python3');
    // The original's order of arguments: host, port, api_key, timeout, retries.
    const construct = `SC("127.0.0.1", ${new URL(server.url).port}, "${server.api.token}", 60, 3)`;
    await use(await pythonClient(server.dataDir, construct));
  },
});

const tap = (name: string): string[] => [`down ${name}`, `up ${name}`];

test('mouse and keyboard methods reach the window', async ({ py, receiver }) => {
  const expected: Record<string, string[]> = {
    'sc.click(640, 400)': tap('mouse:left'),
    'sc.right_click(640, 400)': tap('mouse:right'),
    'sc.double_click(600, 380)': [...tap('mouse:left'), ...tap('mouse:left')],
    'sc.scroll(-1, 640, 400)': ['wheel 0,-1'],
    'sc.drag(600, 380, 650, 410, "middle")': tap('mouse:middle'),
    'sc.button_down(), sc.button_up()': tap('mouse:left'),
    'sc.press("enter")': tap('Enter'),
    'sc.hotkey("ctrl", "a")': ['down Control', ...tap('a'), 'up Control'],
    'sc.key_down("w"), sc.key_up("w")': tap('w'),
    'sc.key_down("s"), sc.release_all()': tap('s'),
    'sc.type_text("x", 0.01)': tap('x'),
  };
  for (const [call, input] of Object.entries(expected)) {
    receiver.clear();
    await py(call);
    await expect.poll(() => receiver.input, { message: call }).toEqual(input);
  }
  expect(await py('sc.move(610, 390) and sc.cursor()')).toMatchObject({ x: 610, y: 390 });
  expect(await py('sc.write_clipboard("naïve 🙂") and sc.read_clipboard()')).toBe('naïve 🙂');

  await py('sc.save_routine("é 1", steps=[{"do": "copy", "text": "Ada"}], params={"who": "Ada"})');
  expect(await py('sc.act(routine="é 1", with_={"who": 7}, reply="none") and sc.read_clipboard()')).toBe('7');
  expect(await py('sc.remove_routine("é 1") and sc.routines()')).toMatchObject({ routines: [] });

  expect(await py('sc.game_start(2)')).toMatchObject({ sensitivity: 2 });
  expect(await py('sc.game_move(1, 0) and sc.game_heartbeat()')).toMatchObject({ game_mode: true });
  expect(await py('sc.game_stop() and sc.held_state()')).toMatchObject({ game_mode: false, keys: [] });
});

test('pictures and text come back as the original gave them', async ({ py, receiver: _, folder }) => {
  const file = join(folder, 'shot.jpg');
  expect(await py(`sc.screenshot("${file}", 1, (0, 0, 40, 30))`)).toBe(await readFile(file, 'hex'));
  expect((await py('sc.vision_frame(0.5)')).data).toMatch(/^ffd8/);
  expect(await py('sc.vision_frame(0.5, True, 50, True, (0, 0, 40, 30))')).toMatchObject({ width: 20, height: 15 });
  expect(await py('sc.monitors()')).toMatchObject({ monitors: [{ width: 1280 }] });
  expect((await py('sc.ocr((500, 300, 500, 400))')).text).toContain('Hello');
  expect((await py('sc.capture_window(sc.windows()[0]["hwnd"])')).data).toMatch(/^89504e47/);
  expect((await py('sc.capture_window(sc.windows()[0]["hwnd"], True)')).text).toContain('Hello');

  await py('sc.diff(), sc.move_window(sc.windows()[0]["hwnd"], 50, 50)');
  expect(await py('sc.diff()')).toMatchObject({ changed: true });
});

test('windows are typed into, closed and killed, and a shell is not launched', async ({ py, desktop, receiver }) => {
  await desktop.receiver({ title: 'Other' });
  const { hwnd } = await py('sc.wait_for_window("receiver")');
  await py(`sc.focus_window(${hwnd}), sc.window_type(${hwnd}, "é中")`);
  await expect.poll(() => receiver.text).toBe('é中');
  await expect(py(`sc.close_window(${hwnd}, "Other")`)).rejects.toMatchObject({ code: 'EXPECTATION_FAILED' });
  await py(`sc.close_window(${hwnd}, "Receiver")`);
  await expect.poll(() => receiver.ended).toBe(true);

  const other = await py('sc.wait_for_window("Other")');
  await py(`sc.kill_process(${other.hwnd}, ${other.pid})`);
  await expect.poll(() => py('sc.windows()')).toEqual([]);
  await expect(py('sc.launch("bash", ["-c", "true"])')).rejects.toMatchObject({ status: 400 });
});

test('keys, the pause and the audit log', async ({ py }) => {
  expect(await py('(key := sc.create_api_key("reader", 1, access="view"))')).toMatch(/^[0-9a-f]{48}$/);
  expect(await py('sc.list_api_keys()')).toMatchObject({ keys: [{ name: 'reader', access: 'view' }] });
  expect(await py('SC(api_key=key).info()')).toMatchObject({ width: 1280 });
  await py('sc.revoke_api_key("reader")');
  await expect(py('SC(api_key=key).capabilities()')).rejects.toMatchObject({ code: 'UNAUTHORIZED' });

  await expect(py('sc.pause(), sc.press("a")')).rejects.toMatchObject({ code: 'PAUSED', status: 423 });
  expect(await py('sc.resume()')).toMatchObject({ paused: false });
  expect(await py('sc.audit()')).toContainEqual(expect.objectContaining({ action: 'press', code: 'PAUSED' }));
  expect(await py('sc.request("get", "/api/desktops")')).toMatchObject({ desktops: expect.any(Array) });
});

test("computer takes one call, a message's blocks, or a library's model", async ({ py, receiver }) => {
  await py('(use := {"type": "tool_use", "id": "t1", "name": "computer", "input": {"action": "type", "text": "a"}})');
  await py('(model := type("Model", (), {"model_dump": lambda self, exclude_none: use})())');
  expect(await py('sc.computer(use)')).toMatchObject({ tool_use_id: 't1' });
  expect(await py('sc.computer([{"type": "text", "text": "Typing."}, model])')).toMatchObject([{ tool_use_id: 't1' }]);
  const call = '{"type": "computer_call", "call_id": "c1", "action": {"type": "type", "text": "b"}}';
  expect(await py(`sc.computer(${call})`)).toMatchObject({ type: 'computer_call_output', call_id: 'c1' });
  expect((await receiver.settle()).text).toBe('aab');
});

test('a hold may outlast the timeout', async ({ py, receiver }) => {
  await py('SC(timeout=0.3).press("w", hold=0.6)');
  await expect.poll(() => receiver.input).toEqual(tap('w'));
});

test("its reply types have the protocol's fields", async ({ py }) => {
  const schemas = {
    Window: WindowEntry,
    SeenWindow,
    Element: SeenElement,
    StepResult,
    OcrReply,
    OcrItem: OcrReply.shape.items.element,
    LookReply: OPERATIONS.look.output,
    ActReply: OPERATIONS.act.output,
  };
  for (const [name, { shape }] of Object.entries(schemas)) {
    expect(await py(`sorted(set(${name}.__annotations__) - {"ok"})`), name).toEqual(Object.keys(shape).sort());
  }
});

test('pip installs it from the folder', async ({ folder, server, needs }) => {
  await needs('python3');
  const pip = ['-m', 'pip', 'install', '--no-index', '--no-cache-dir', '--disable-pip-version-check'];
  // The system's Python has the build backend, which pip would otherwise download.
  await promisify(execFile)('/usr/bin/python3', [
    ...pip,
    '--no-build-isolation',
    '--target',
    folder,
    `${ROOT}clients/python`,
  ]);
  expect(await readdir(join(folder, 'screen_control'))).toContain('py.typed');
  const code = `
from importlib.metadata import version
from screen_control import SC
print(version("screen-control"), SC().info()["version"])`;
  expect(await runPython(code, server.dataDir, { PYTHONPATH: folder })).toBe(`${VERSION} ${VERSION}\n`);
});

test('act can be asked to stay in the background', async ({ server, receiver }) => {
  const evaluate = await pythonClient(server.dataDir);
  const acting = evaluate(
    `sc.act([{"do": "focus", "title": "${receiver.title}"}], title="${receiver.title}", background=True)`,
  );
  await expect(acting).rejects.toMatchObject({ code: 'BACKGROUND_UNSUPPORTED' });
});
