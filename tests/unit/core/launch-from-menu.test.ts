import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { listMenu } from '../../../src/platform/linux/desktop-entries.js';
import { findProgram } from '../../../src/platform/posix/host.js';
import type { Policy } from '../../../src/policy/policy.js';
import { removeFolder, temporaryFolder } from '../../support/server.js';
import { failure, memoryServer } from './memory-server.js';

const entry = (...lines: string[]): string => ['[Desktop Entry]', 'Type=Application', ...lines, ''].join('\n');
const EDITOR = entry('Name[tr]=Metin Düzenleyici', 'Name=Quill & Ink', 'GenericName=Text Editor', 'Exec=quill -n %U');

/** Each program writes down how it was started. Entries in `own` are the user's. */
async function menuOf(shared: Record<string, string>, rules: Partial<Policy> = {}, own: Record<string, string> = {}) {
  const folder = await temporaryFolder();
  onTestFinished(() => removeFolder(folder));
  const log = join(folder, 'log');
  for (const name of ['quill', 'vellum', 'flatpak', 'python3', 'xterm', 'two words']) {
    const script = `#!/bin/sh\nprintf '%s|' '${name}' $MOOD "$@" >'${log}'\n`;
    await writeFile(join(folder, name), script, { mode: 0o755 });
  }
  for (const [root, entries] of Object.entries({ shared, own })) {
    await mkdir(join(folder, root, 'applications'), { recursive: true });
    for (const [id, text] of Object.entries(entries)) {
      await writeFile(join(folder, root, 'applications', `${id}.desktop`), text.replaceAll('FOLDER', folder));
    }
  }
  const { services, send } = memoryServer(rules);
  const env = { PATH: folder, XDG_DATA_HOME: join(folder, 'own'), XDG_DATA_DIRS: join(folder, 'shared') };
  Object.assign(services, { host: { findProgram, listMenu, process: async () => undefined }, env });
  const launch = (app: string, args?: string[]) => send('POST /api/launch', { app, args });
  const listed = async () => (await send('GET /api/programs')).programs;
  return { launch, listed, started: () => readFile(log, 'utf8').catch(() => '') };
}

describe.runIf(process.platform !== 'win32')('a name from the menu', () => {
  test.each(['quill & ink', 'Metin Düzenleyici', 'Text Editor'])('%s starts its program', async (name) => {
    const { launch, started } = await menuOf({ quill: EDITOR });
    await launch(name, ['a b.txt']);
    await expect.poll(started).toBe('quill|-n|a b.txt|');
  });

  test.each([
    ['Exec="FOLDER/two words" "say \\\\"hi\\\\"" 50%% %i', 'two words|say "hi"|50%|x|'],
    ['Exec=env MOOD=calm quill', 'quill|calm|x|'],
    ['Exec=flatpak run --command=pad org.pad.Pad @@ %F @@', 'flatpak|run|--command=pad|org.pad.Pad|@@|x|@@|'],
    ['Exec = quill\r\n\r\n[Desktop Action new]\r\nExec=vellum\r', 'quill|x|'],
  ])('runs %j as the desktop would', async (line, expected) => {
    const { launch, started } = await menuOf({ pad: entry('Name=Pad', line) });
    await launch('Pad', ['x']);
    await expect.poll(started).toBe(expected);
  });

  test.each([
    'Exec=python3 app.py',
    'Exec=env A=1 python3',
    'Exec=xterm -e top',
    'Exec=flatpak run --command=bash org.pad.Pad',
    'Exec=flatpak uninstall --all',
    'Exec=quill\nNoDisplay=true',
    'Exec=quill\nTerminal=true',
  ])('is refused with %j', async (line) => {
    const { launch, started } = await menuOf({ pad: entry('Name=Pad', line) });
    expect(await failure(launch('Pad'))).toMatchObject({ code: 'INVALID_ARGUMENT' });
    expect(await started()).toBe('');
  });

  test('that fits two programs names both, and a near miss names what is there', async () => {
    const other = entry('Name=Vellum Pad', 'GenericName=Text Editor', 'Exec=vellum');
    const { launch } = await menuOf({ quill: EDITOR, vellum: other });
    expect((await failure(launch('Text Editor'))).error).toMatch(/Quill & Ink.*Vellum Pad/);
    expect((await failure(launch('Pad'))).remediation).toContain('"Vellum Pad"');
  });

  test('is listed only if a launch by that name would start it', async () => {
    const entries = {
      quill: EDITOR,
      vellum: entry('Name=Pad', 'Exec=vellum'),
      script: entry('Name=Script', 'Exec=python3 app.py'),
      twin: entry('Name=Twin', 'Exec=quill'),
      other: entry('Name=Twin', 'Exec=vellum'),
    };
    const listedUnder = async (rules: Partial<Policy>) => (await menuOf(entries, rules)).listed();
    expect(await listedUnder({})).toEqual([{ name: 'Pad' }, { name: 'Quill & Ink', kind: 'Text Editor' }]);
    expect(await listedUnder({ launchAllow: ['python3'] })).toEqual([{ name: 'Script' }]);
    expect(await listedUnder({ onlyWindows: [{ process: 'vellum' }] })).toEqual([{ name: 'Pad' }]);
  });

  test('is gone once the user has hidden it', async () => {
    const { launch } = await menuOf({ quill: EDITOR }, {}, { quill: entry('Hidden=true') });
    expect((await failure(launch('Text Editor'))).error).toContain('was not found');
  });

  test.each([
    [{ launchAllow: ['quill'] }, true],
    [{ launchAllow: ['Quill & Ink'] }, true],
    [{ launchAllow: ['vellum'] }, false],
    [{ onlyWindows: [{ process: 'quill' }] }, true],
    [{ onlyWindows: [{ process: 'vellum' }] }, false],
  ])('under %j is allowed: %s', async (rules, isAllowed) => {
    const { launch } = await menuOf({ quill: EDITOR }, rules);
    const code = await launch('Text Editor').then(
      () => 'started',
      (error) => error.code,
    );
    expect(code).toBe(isAllowed ? 'started' : 'FORBIDDEN');
  });
});
