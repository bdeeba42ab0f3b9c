/** The system's keychain. Each call runs in a process of its own, as a locked keychain waits for the person for good. */
import { fork } from 'node:child_process';
import { createRequire } from 'node:module';
import { messageOf, ScreenControlError } from '../protocol/errors.js';
import { abortable, ignore, withDeadline } from '../util/async.js';

const ENTRY = new URL('./keychain-main.js', import.meta.url);
/** Time for the person to unlock it. */
const ANSWER_MS = 45_000;
const NAMES: Partial<Record<NodeJS.Platform, string>> = {
  win32: 'the Windows Credential Manager',
  darwin: 'the macOS keychain',
};

/** Somewhere to keep values by name. */
export interface Vault {
  /** Where that is, to follow "kept in". */
  readonly place: string;
  get(account: string, signal?: AbortSignal): Promise<string | undefined>;
  set(account: string, value: string): Promise<void>;
  /** An account that is not there is no failure. */
  delete(account: string): Promise<void>;
}

export type KeychainRequest = { account: string } & ({ do: 'get' | 'delete' } | { do: 'set'; value: string });
export type KeychainReply = { value?: string | undefined; error?: string };

export function keychainUnavailable(problem: string): ScreenControlError {
  return new ScreenControlError('KEYCHAIN_UNAVAILABLE', `The system's keychain cannot be used: ${problem}.`, {
    remediation: 'Ask the person to unlock it, then retry.',
    forPerson: 'Unlock it, and try again.',
  });
}

async function ask(request: KeychainRequest, env: NodeJS.ProcessEnv, signal?: AbortSignal) {
  const options = { env, execArgv: [], windowsHide: true };
  const child = fork(ENTRY, { ...options, stdio: ['ignore', 'ignore', 'ignore', 'ipc'] });
  const answer = new Promise<KeychainReply>((resolve) => {
    child.once('message', (reply: KeychainReply) => resolve(reply));
    child.on('error', (error) => resolve({ error: error.message }));
    child.once('close', () => resolve({ error: 'the process that asks it has ended' }));
  });
  child.send(request, ignore);
  const late = (): Error => keychainUnavailable(`it did not answer in ${ANSWER_MS / 1000} s, and may be locked`);
  const { value, error } = await withDeadline(abortable(answer, signal), ANSWER_MS, late).finally(() =>
    child.kill('SIGKILL'),
  );
  if (error !== undefined) throw keychainUnavailable(error.replace(/\.$/, ''));
  return value;
}

async function environmentOfKeychain(env: NodeJS.ProcessEnv): Promise<NodeJS.ProcessEnv | undefined> {
  if (process.platform !== 'linux') return env;
  const { findSecretService } = await import('./linux/secret-service.js');
  return findSecretService(env).catch((error) => {
    throw keychainUnavailable(`the session bus failed (${messageOf(error)})`);
  });
}

function hasLibrary(): boolean {
  try {
    return !!createRequire(import.meta.url).resolve('@napi-rs/keyring');
  } catch {
    return false;
  }
}

/** Undefined if the machine has none, or the install lacks its library. One that is locked or broken fails when it is used. */
export async function findKeychain(given: NodeJS.ProcessEnv = process.env): Promise<Vault | undefined> {
  const env = hasLibrary() && (await environmentOfKeychain(given));
  if (!env) return undefined;
  return {
    place: NAMES[process.platform] ?? "the desktop's keyring (Secret Service)",
    get: (account, signal) => ask({ do: 'get', account }, env, signal),
    set: (account, value) => ask({ do: 'set', account, value }, env).then(ignore),
    delete: (account) => ask({ do: 'delete', account }, env).then(ignore),
  };
}
