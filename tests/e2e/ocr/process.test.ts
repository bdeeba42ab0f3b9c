import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cp, mkdir, readdir, symlink, writeFile } from 'node:fs/promises';
import { getPriority } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { createOcr, type OcrOptions } from '../../../src/ocr/index.js';
import { silentLogger } from '../../../src/util/log.js';
import { removeFolder, temporaryFolder } from '../../support/server.js';
import { until } from '../../support/wait.js';
import { caption, NEVER, noise, textsOf } from './pictures.js';

const ROOT = fileURLToPath(new URL('../../..', import.meta.url));

function start(options: Partial<OcrOptions> = {}, onReader = (_pid: number): unknown => undefined) {
  const pids: number[] = [];
  const debug = (data: Record<string, unknown>): void => {
    pids.push(data.readerPid as number);
    onReader(data.readerPid as number);
  };
  const ocr = createOcr({ log: { ...silentLogger, debug }, ...options });
  onTestFinished(() => ocr.close());
  const readHello = async (): Promise<string[]> => textsOf(await ocr.read(await caption('Hello World'), NEVER));
  return { ocr, pids, readHello };
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** A copy of the installed program, with only the packages that `keep` accepts. */
async function installation(keep: (name: string) => boolean) {
  const folder = await temporaryFolder();
  onTestFinished(() => removeFolder(folder));
  for (const part of ['dist/ocr', 'dist/joined', 'dist/util', 'dist/protocol', 'models', 'package.json']) {
    await cp(join(ROOT, part), join(folder, part), { recursive: true });
  }
  await mkdir(join(folder, 'node_modules'));
  for (const name of (await readdir(join(ROOT, 'node_modules'))).filter(keep)) {
    await symlink(join(ROOT, 'node_modules', name), join(folder, 'node_modules', name));
  }
  const copy = await import(pathToFileURL(join(folder, 'dist/ocr/index.js')).href);
  const ocr: ReturnType<typeof createOcr> = copy.createOcr({ log: silentLogger });
  onTestFinished(() => ocr.close());
  return { folder, ocr };
}

test('the reader starts on first use, at a lower priority, and ends on close', async () => {
  const { ocr, pids, readHello } = start();
  expect(ocr.available()).toBe(true);
  expect(pids).toEqual([]);
  expect(await readHello()).toEqual(['Hello World']);
  expect(getPriority(pids[0])).toBeGreaterThan(0);
  await ocr.close();
  expect(pids.filter(isRunning)).toEqual([]);
  await expect(readHello()).rejects.toMatchObject({ code: 'CANCELLED' });
});

test('a crash fails its own request, and the one queued behind it succeeds', async () => {
  const { ocr, pids, readHello } = start();
  const crashing = ocr.read(noise(1920, 1080), NEVER);
  const queued = readHello();
  process.kill(await until('the reader', () => pids[0]), 'SIGKILL');
  await expect(crashing).rejects.toMatchObject({ code: 'OPERATION_FAILED', message: expect.stringMatching(/SIGKILL/) });
  expect(await queued).toEqual(['Hello World']);
});

test('a reader that hangs is ended', async () => {
  const { ocr, pids } = start({ silenceLimitMs: 300 }, (pid) => process.kill(pid, 'SIGSTOP'));
  await expect(ocr.read(noise(1920, 1080), NEVER)).rejects.toMatchObject({ code: 'OPERATION_TIMEOUT' });
  await until('the reader to end', () => pids.length === 1 && !pids.some(isRunning));
});

test('a cancelled request keeps the process, and its result reaches no other request', async () => {
  const { ocr, pids, readHello } = start();
  const stop = new AbortController();
  const cancelled = ocr.read(await caption('Goodbye'), stop.signal);
  await until('the reader', () => pids[0]);
  stop.abort(new Error('enough'));
  await expect(cancelled).rejects.toThrow('enough');
  expect(await readHello()).toEqual(['Hello World']);
  expect(pids).toHaveLength(1);
});

test('the ninth request at once is refused, and the eight get their own answers', async () => {
  const { ocr } = start();
  const texts = Array.from({ length: 9 }, (_, index) => `Request ${21 + index}`);
  const pictures = await Promise.all(texts.map((text) => caption(text)));
  const answers = pictures.map((picture) => ocr.read(picture, NEVER).then(textsOf, (error) => [error.code]));
  expect((await Promise.all(answers)).flat()).toEqual([...texts.slice(0, 8), 'RESOURCE_LIMIT']);
});

test('the reader does not outlive a server that is killed', async () => {
  const script = `
    const { createOcr } = await import(${JSON.stringify(pathToFileURL(join(ROOT, 'dist/ocr/index.js')).href)});
    const ocr = createOcr({ log: { debug: ({ readerPid }) => console.log(readerPid), warn() {} } });
    await ocr.read({ width: 1, height: 1, data: new Uint8Array(3) }, new AbortController().signal);
    process.kill(process.pid, 'SIGKILL');`;
  const server = spawn(process.execPath, ['--input-type=module', '--eval', script]);
  const pid = Number(String(await once(server.stdout, 'data')));
  expect(pid).toBeGreaterThan(0);
  await until('the reader to end', () => !isRunning(pid));
});

test('without the optional packages, the error says how to install them', async () => {
  const { ocr } = await installation((name) => name !== 'onnxruntime-node');
  expect(ocr.available()).toBe(false);
  await expect(ocr.read(noise(8, 8), NEVER)).rejects.toMatchObject({
    code: 'OCR_UNAVAILABLE',
    remediation: expect.stringContaining('npm install --include=optional'),
  });
});

test('a script without its package is reported with it, and Latin text needs no script finder', async () => {
  const { folder, ocr } = await installation((name) => name !== '@tesseract.js-data');
  await mkdir(join(folder, 'node_modules/@tesseract.js-data'));
  for (const name of ['chi_tra', 'jpn', 'kor'].map((language) => `node_modules/@tesseract.js-data/${language}`)) {
    await symlink(join(ROOT, name), join(folder, name));
  }
  await writeFile(join(folder, 'models/script-finder.onnx'), 'damaged');
  expect(textsOf(await ocr.read(await caption('Hello World'), NEVER))).toEqual(['Hello World']);
  await cp(join(ROOT, 'models'), join(folder, 'models'), { recursive: true });
  expect(await ocr.read(await caption('שמירת הקובץ'), NEVER)).toMatchObject([
    { text: '\ufffd', unreadable: { script: 'Hebrew', package: '@tesseract.js-data/heb' } },
  ]);
});

test('a damaged model is reported, and OCR works once it is repaired', async () => {
  const { folder, ocr } = await installation(() => true);
  const picture = await caption('Hello World');
  await writeFile(join(folder, 'models/recogniser.onnx'), 'damaged');
  await expect(ocr.read(picture, NEVER)).rejects.toMatchObject({ code: 'OCR_UNAVAILABLE' });
  await cp(join(ROOT, 'models'), join(folder, 'models'), { recursive: true });
  expect(textsOf(await ocr.read(picture, NEVER))).toEqual(['Hello World']);
});
