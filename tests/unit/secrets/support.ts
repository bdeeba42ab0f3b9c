import { writeFileSync } from 'node:fs';
import { onTestFinished } from 'vitest';
import { RoutineStore } from '../../../src/agent/routines/store.js';
import { TracePictures } from '../../../src/agent/trace/pictures.js';
import type { AccessibleNode } from '../../../src/platform/accessibility.js';
import { keychainUnavailable, type Vault } from '../../../src/platform/keychain.js';
import { Secrets } from '../../../src/policy/secrets/index.js';
import type { SecretRule } from '../../../src/policy/secrets/rule.js';
import { SecretStore } from '../../../src/policy/secrets/store.js';
import { abortable } from '../../../src/util/async.js';
import { silentLogger } from '../../../src/util/log.js';
import { Camera } from '../../../src/vision/camera.js';
import { removeFolder, temporaryFolder } from '../../support/server.js';
import { node, scene } from '../agent/scene.js';

export const VALUE = 'Tr0ub4dor&3 "é"\\x';

export class MemoryKeychain implements Vault {
  readonly place = 'the keychain of the test';
  readonly values = new Map<string, string>();
  state: 'open' | 'locked' | 'silent' = 'open';
  onAsked = (): void => {};

  async get(account: string, signal?: AbortSignal): Promise<string | undefined> {
    await this.answer(signal);
    return this.values.get(account);
  }

  async set(account: string, value: string): Promise<void> {
    await this.answer();
    this.values.set(account, value);
  }

  async delete(account: string): Promise<void> {
    await this.answer();
    this.values.delete(account);
  }

  private async answer(signal?: AbortSignal): Promise<void> {
    this.onAsked();
    if (this.state === 'locked') throw keychainUnavailable('it is locked');
    if (this.state === 'silent') await abortable(new Promise(() => {}), signal);
  }
}

export async function newStore(keychain?: MemoryKeychain) {
  const dataDir = await temporaryFolder();
  onTestFinished(() => removeFolder(dataDir));
  return { dataDir, store: new SecretStore(dataDir, { keychain: async () => keychain }) };
}

interface Options {
  value?: string;
  rule?: SecretRule;
  field?: Partial<AccessibleNode>;
  /** What the field makes of all that it has been sent. */
  takes?: (typed: string) => string;
}

/** A window of the program "bank", whose focused field "Code" takes what is typed, and a secret named "pin". */
export async function withSecret({ value = VALUE, rule = { for: 'bank' }, field: more, takes = String }: Options = {}) {
  const keychain = new MemoryKeychain();
  const { dataDir, store } = await newStore(keychain);
  await store.set('pin', rule, value);
  // Time passes as fast as it is waited for, so a step that waited for the disk could run out of it.
  store.typed.write = async (contents) => writeFileSync(store.typed.path, JSON.stringify({ version: 1, ...contents }));
  const field = node('code', 'textbox', 'Code', { value: '', states: ['focused'], ...more });
  const world = scene([field]);
  const { desktop, services } = world;
  desktop.onEvent = (event) => {
    if (event.startsWith('text ') && !field.states.includes('password')) field.value = takes(desktop.typed);
  };
  const program = { name: 'bank', parent: 1, system: false };
  const host = { os: 'linux', process: async (pid: number) => ({ ...program, pid }) };
  services.routines = new RoutineStore(dataDir, async () => {});
  const { ocr } = services;
  /** What a server does as it starts. */
  const restart = (): void => {
    const secrets = new Secrets(store, desktop.backend, host, silentLogger);
    onTestFinished(() => secrets.typed.close());
    const backend = secrets.blankBackend(desktop.backend);
    const camera = new Camera(backend, () => secrets.showing.covers());
    const tracePictures = new TracePictures(backend, camera, false);
    Object.assign(services, { secrets, backend, camera, tracePictures, host, ocr: secrets.blankOcr(ocr) });
  };
  restart();
  const type = (step: object = {}, fields?: object) => world.act([{ do: 'type', secret: 'pin', ...step }], fields);
  return { ...world, keychain, dataDir, store, field, program, restart, type };
}
