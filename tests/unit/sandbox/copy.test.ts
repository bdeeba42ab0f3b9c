import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough, Readable } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { sendError } from '../../../src/http/reply.js';
import { toScreenControlError } from '../../../src/protocol/errors.js';
import { copy } from '../../../src/sandbox/files/copy.js';
import { LinkProofHome } from '../../../src/sandbox/files/link-proof-home.js';
import { ownFiles } from '../../../src/sandbox/files/own-files.js';
import { remoteHome } from '../../../src/sandbox/files/remote-home.js';
import { serveHome } from '../../../src/sandbox/files/routes.js';
import type { Home } from '../../../src/sandbox/types.js';
import { until } from '../../support/wait.js';
import { scratchFolder } from '../access/saved.js';
import { serveLocally } from '../core/local-port.js';

async function overHttp(home: Home): Promise<Home> {
  const url = await serveLocally((request, response) => {
    serveHome(home, request, response).catch((error) => sendError(response, toScreenControlError(error)));
  });
  return remoteHome({ url, token: 'any' });
}

describe.skipIf(process.platform !== 'linux').for([
  { place: 'on this machine', reach: async (home: Home) => home },
  { place: 'in a pod', reach: overHttp },
])('a home $place', ({ reach }) => {
  async function setUp() {
    const root = scratchFolder();
    const [home, mine] = [join(root, 'home'), join(root, 'mine')];
    for (const folder of [home, mine]) mkdirSync(folder);
    writeFileSync(join(mine, 'diary'), 'private');
    const files = await reach(new LinkProofHome(home));
    const inside = (path: string) => ({ files, path, shown: path });
    const outside = (path: string) => ({ files: ownFiles, path: join(mine, path), shown: path });
    return { root, home, mine, files, inside, outside };
  }

  test('takes and gives a folder whole, and names the links and pipes that it leaves out', async () => {
    const { home, mine, inside, outside } = await setUp();
    const [name, bytes] = ['a b&ü=%20?#.bin', Buffer.from(Array.from({ length: 200_000 }, (_, at) => at % 251))];
    mkdirSync(join(mine, 'work', 'empty'), { recursive: true });
    writeFileSync(join(mine, 'work', name), bytes, { mode: 0o755 });
    writeFileSync(join(mine, 'work', 'nothing'), '');
    expect(await copy(outside('work'), inside('~/new/'), 'work')).toEqual({
      path: '~/new/work',
      files: 2,
      left_out: [],
    });
    symlinkSync(mine, join(home, 'new', 'work', 'link'));
    execFileSync('mkfifo', [join(home, 'new', 'work', 'pipe')]);

    const back = await copy(inside('/home/sandbox/new/work'), outside('back'), 'work');

    expect(back).toMatchObject({ files: 2, left_out: ['link', 'pipe'] });
    expect(readdirSync(join(mine, 'back')).sort()).toEqual([name, 'empty', 'nothing']);
    expect(readFileSync(join(mine, 'back', name)).equals(bytes)).toBe(true);
    expect(statSync(join(mine, 'back', name)).mode & 0o100).toBeTruthy();
  });

  test('is not left by .., an absolute path or a link, in either direction', async () => {
    const { root, home, mine, files, inside, outside } = await setUp();
    symlinkSync(mine, join(home, 'folder'));
    symlinkSync(join(mine, 'diary'), join(home, 'file'));
    writeFileSync(join(mine, 'other'), 'changed');
    for (const path of ['../mine/diary', 'a/../../mine/diary', join(mine, 'diary'), 'folder/diary', 'folder', 'file']) {
      await expect(copy(inside(path), outside('copy'), 'copy'), path).rejects.toThrow(/link|within/);
      await expect(copy(outside('other'), inside(path), 'diary'), path).rejects.toThrow(/link|within/);
      // As if the link had been put there after the checks.
      await expect(files.read(path), path).rejects.toThrow(/link|within/);
    }
    await expect(files.makeFolder('folder/new', 0o755)).rejects.toThrow('link');
    await expect(files.write('', Readable.from(['a']), 0o644)).rejects.toThrow('is a folder');
    await files.write('file', Readable.from(['changed']), 0o644);
    expect(readFileSync(join(mine, 'diary'), 'utf8')).toBe('private');
    expect(readdirSync(mine).sort()).toEqual(['diary', 'other']);
    expect(readdirSync(root).sort()).toEqual(['home', 'mine']);
  });

  test('what is private stays so, and a file that is replaced keeps its mode', async () => {
    const { home, mine, inside, outside } = await setUp();
    mkdirSync(join(mine, 'keys'), { mode: 0o700 });
    writeFileSync(join(mine, 'keys', 'id'), 'old', { mode: 0o600 });
    writeFileSync(join(home, 'open'), 'new', { mode: 0o755 });
    await copy(outside('keys'), inside('~'), 'keys');
    await copy(inside('open'), outside('keys/id'), 'open');
    const paths = [join(home, 'keys'), join(home, 'keys', 'id'), join(mine, 'keys', 'id')];
    expect(paths.map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600, 0o600]);
    expect(readFileSync(join(mine, 'keys', 'id'), 'utf8')).toBe('new');
  });

  test('an interrupted copy says how far it got, and leaves no part of a file', async () => {
    const { home, mine, inside, outside } = await setUp();
    writeFileSync(join(mine, 'endless'), '');
    const stop = new AbortController();
    const endless = new PassThrough();
    endless.write('a part');
    const read: Home['read'] = async (path) => (path.endsWith('endless') ? endless : ownFiles.read(path));
    const failure = copy({ ...outside(''), files: { ...ownFiles, read } }, inside('~'), '', stop.signal).catch(
      (error) => error,
    );
    await until('its draft', () => existsSync(join(home, 'diary')) && readdirSync(home).length === 2);
    stop.abort();
    expect(await failure).toMatchObject({ code: 'CANCELLED', message: expect.stringContaining('after 1 of 2 files') });
    await until('its draft to go', () => readdirSync(home).join() === 'diary');
  });

  test('a clash or a missing file is named before anything is written', async () => {
    const { home, mine, inside, outside } = await setUp();
    mkdirSync(join(home, 'mine', 'z'), { recursive: true });
    writeFileSync(join(mine, 'z'), '');
    await expect(copy(outside(''), inside('~'), 'mine')).rejects.toThrow('~/mine/z is a folder');
    expect(readdirSync(join(home, 'mine'))).toEqual(['z']);
    await expect(copy(inside('no/such'), outside('copy'), 'such')).rejects.toMatchObject({ code: 'NOT_FOUND' });
  });
});

test("a list that leads out of the person's folder is refused", async () => {
  const root = scratchFolder();
  const entries = [
    { path: '', kind: 'folder', mode: 0o755 },
    { path: '../planted', kind: 'file', mode: 0o755 },
  ] as const;
  const lying: Home = { ...ownFiles, list: async () => [...entries], read: async () => Readable.from(['a']) };
  const target = { files: ownFiles, path: join(root, 'out'), shown: 'out' };
  await expect(copy({ files: lying, path: 'a', shown: 'a' }, target, 'a')).rejects.toThrow('cannot name a file');
  expect(existsSync(join(root, 'planted'))).toBe(false);
});
