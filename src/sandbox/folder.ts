/**
 * A named sandbox's folder on this machine. To clients it is a data folder, with a token and an address. The sandbox
 * itself can write only to folders below it, so what is read from here can be trusted.
 */
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { invalidArgument, messageOf, ScreenControlError } from '../protocol/errors.js';
import { storing } from '../protocol/storing.js';
import { poll } from '../util/async.js';
import { SANDBOXES, START_MS } from '../util/data-folder.js';
import { writeAtomically } from '../util/files.js';
import { isLocked, tryLock } from '../util/lock.js';
import type { SandboxSettings } from './types.js';

const RECORD_FILE = 'sandbox.json';
/** What Kubernetes and host names allow, so that a name means the same everywhere. */
const NAME = /^[a-z0-9]([a-z0-9-]{0,38}[a-z0-9])?$/;

export interface KubePlace {
  context: string;
  /** The API server's address, as many kubeconfigs give their contexts the same name. */
  server: string;
  namespace: string;
}

export interface SandboxRecord {
  version: 1;
  settings: SandboxSettings;
  /** When its time is up, in ISO 8601. */
  expires?: string | undefined;
  /** Set if it is a pod. */
  kube?: KubePlace;
  /** Written by a keeper that saw it end. */
  ended?: { state: 'stopped' | 'crashed'; reason: string } | undefined;
}

export function sandboxFolder(dataDir: string, name: string): string {
  if (NAME.test(name)) return join(dataDir, SANDBOXES, name);
  throw invalidArgument(
    'name',
    `${JSON.stringify(name.slice(0, 60))} cannot name a sandbox`,
    'Use up to 40 small letters, digits and inner hyphens, as in job-1.',
  );
}

/** The data folder that a sandbox's folder is in. */
export function dataFolderOf(folder: string): string {
  return dirname(dirname(folder));
}

export function hasRecord(folder: string): boolean {
  return existsSync(join(folder, RECORD_FILE));
}

/** Those of pods too. */
export async function sandboxNames(dataDir: string): Promise<string[]> {
  const parent = join(dataDir, SANDBOXES);
  const names = existsSync(parent) ? await readdir(parent) : [];
  return names.filter((name) => NAME.test(name) && hasRecord(join(parent, name))).sort();
}

export function noSuchSandbox(name: string): ScreenControlError {
  return new ScreenControlError('NOT_FOUND', `There is no sandbox named ${name}.`, {
    remediation: `\`screen-control sandbox list\` shows those that exist. One whose time was up has been removed.`,
  });
}

export function nameTaken(name: string): ScreenControlError {
  return new ScreenControlError('OPERATION_FAILED', `There is already a sandbox named ${name}.`, {
    remediation: `Choose another name, or end that one and its files with \`screen-control sandbox remove ${name}\`.`,
  });
}

/** Undefined if there is no such sandbox. */
export async function readRecord(folder: string): Promise<SandboxRecord | undefined> {
  const path = join(folder, RECORD_FILE);
  try {
    const record = JSON.parse(await readFile(path, 'utf8')) as SandboxRecord;
    if (record.version === 1 && record.settings.size) return record;
    throw new Error('it is not of version 1');
  } catch (error) {
    if (!hasRecord(folder)) return undefined;
    throw new ScreenControlError('STORAGE_FAILED', `Cannot read ${path}: ${messageOf(error)}.`, {
      remediation: "Copy out what you need from the sandbox's folder, and remove the sandbox.",
    });
  }
}

/** Makes the folder if need be. */
export async function writeRecord(folder: string, record: SandboxRecord): Promise<void> {
  await storing(folder, async () => {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await writeAtomically(join(folder, RECORD_FILE), `${JSON.stringify(record, null, 2)}\n`);
  });
}

export async function removeFolder(folder: string): Promise<void> {
  await rm(folder, { recursive: true, force: true, maxRetries: 3 });
}

/** Whether a command is creating, starting, resetting or removing it. */
export function isChanging(folder: string): Promise<boolean> {
  return isLocked(dirname(folder), basename(folder));
}

/** Such commands take turns on one name. */
export async function changing<T>(folder: string, work: () => Promise<T>): Promise<T> {
  const parent = dirname(folder);
  await storing(parent, () => mkdir(parent, { recursive: true, mode: 0o700 }));
  const lock = await poll(() => tryLock(parent, basename(folder)), { timeoutMs: START_MS });
  if (!lock) throw new ScreenControlError('OPERATION_TIMEOUT', 'Another command is still at work on this sandbox.');
  try {
    return await work();
  } finally {
    lock.release();
  }
}
