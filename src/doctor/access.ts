import { statSync } from 'node:fs';
import { join } from 'node:path';
import { KeyStore } from '../access/keys/key-store.js';
import { loadPolicy, POLICY_FILE } from '../policy/policy-file.js';
import { toScreenControlError } from '../protocol/errors.js';
import { ignore } from '../util/async.js';
import { RUNTIME_FILE, runningServer } from '../util/data-folder.js';
import type { Check } from './check.js';

async function policyCheck(dataDir: string): Promise<Check> {
  const name = 'policy';
  const changedAt = (file: string): number => statSync(join(dataDir, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  try {
    const { privateWindows } = loadPolicy(dataDir);
    if (changedAt(POLICY_FILE) === 0) return { name, status: 'ok', detail: `no ${POLICY_FILE}, so the defaults hold` };
    const detail = `${POLICY_FILE} is valid, with ${privateWindows.length} rule(s) for private windows`;
    const isStale = (await runningServer(dataDir).catch(ignore)) && changedAt(POLICY_FILE) > changedAt(RUNTIME_FILE);
    if (!isStale) return { name, status: 'ok', detail };
    return { name, status: 'limited', detail, fix: 'It has changed since the server started. Restart the server.' };
  } catch (cause) {
    const { message, remediation } = toScreenControlError(cause);
    return { name, status: 'failed', detail: message, fix: remediation };
  }
}

function keysCheck(dataDir: string): Check {
  const { keys, problems } = new KeyStore(dataDir).list();
  if (problems.length === 0) return { name: 'keys', status: 'ok', detail: `${keys.length} key(s)` };
  return {
    name: 'keys',
    status: 'limited',
    detail: problems.join(' '),
    fix: 'Mend the file, or delete each damaged line.',
  };
}

export async function accessChecks(dataDir: string): Promise<Check[]> {
  return [await policyCheck(dataDir), keysCheck(dataDir)];
}
