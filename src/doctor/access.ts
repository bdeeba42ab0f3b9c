import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { KeyStore } from '../access/keys/key-store.js';
import type { Policy, PrivateRule } from '../policy/policy.js';
import { loadPolicy, POLICY_FILE } from '../policy/policy-file.js';
import { toScreenControlError } from '../protocol/errors.js';
import { quote } from '../protocol/operation.js';
import type { Check } from './check.js';

function describeRules(rules: PrivateRule[]): string {
  const describe = ({ title, process }: PrivateRule): string =>
    [process, title && quote(title)].filter(Boolean).join(' titled ');
  return rules.map(describe).join(', ') || 'nothing';
}

function privacyCheck({ privateWindows, publicWindows, onlyWindows }: Policy): Check {
  const parts = [
    "password managers, password prompts and this server's page",
    publicWindows.length > 0 && `but not ${describeRules(publicWindows)}`,
    privateWindows.length > 0 && `also ${describeRules(privateWindows)}`,
    onlyWindows && `agents may use only ${describeRules(onlyWindows)}`,
  ];
  return { name: 'private_windows', status: 'ok', detail: parts.filter(Boolean).join('; ') };
}

function policyChecks(dataDir: string): Check[] {
  const name = 'policy';
  try {
    const policy = loadPolicy(dataDir);
    const hasFile = existsSync(join(dataDir, POLICY_FILE));
    const detail = hasFile ? `${POLICY_FILE} is valid` : `no ${POLICY_FILE}, so the defaults hold`;
    return [{ name, status: 'ok', detail }, privacyCheck(policy)];
  } catch (cause) {
    const { message, remediation } = toScreenControlError(cause);
    return [{ name, status: 'failed', detail: message, fix: remediation }];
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
  return [...policyChecks(dataDir), keysCheck(dataDir)];
}
