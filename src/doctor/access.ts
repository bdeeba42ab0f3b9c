import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { KeyStore } from '../access/keys/key-store.js';
import { loadPolicy, POLICY_FILE } from '../policy/policy-file.js';
import { toScreenControlError } from '../protocol/errors.js';
import type { Check } from './check.js';

function policyCheck(dataDir: string): Check {
  const name = 'policy';
  try {
    const { privateWindows } = loadPolicy(dataDir);
    if (!existsSync(join(dataDir, POLICY_FILE)))
      return { name, status: 'ok', detail: `no ${POLICY_FILE}, so the defaults hold` };
    const detail = `${POLICY_FILE} is valid, with ${privateWindows.length} rule(s) for private windows`;
    return { name, status: 'ok', detail };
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
  return [policyCheck(dataDir), keysCheck(dataDir)];
}
