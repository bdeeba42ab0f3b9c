import { ScreenControlError } from '../../protocol/errors.js';
import type { Reason } from './rules.js';

const ADVICE: Record<Reason, { remediation: string; forPerson: string }> = {
  named: {
    remediation: "The computer's owner keeps it from agents. Work in another window, or ask them to do this step.",
    forPerson: 'What private_windows in policy.json names is kept from this page too.',
  },
  default: {
    remediation:
      "Password managers, password prompts and Screen Control's own page are kept from agents. Work in another window, or ask the person to do this step. They can allow it with public_windows in policy.json.",
    forPerson: 'Press Take control to see and use it.',
  },
  unlisted: {
    remediation: 'only_windows in policy.json confines agents to the windows that are listed. Focus one of those.',
    forPerson: 'Press Take control to reach what only_windows in policy.json leaves out.',
  },
};

export function privateError(what: string, reason: Reason): ScreenControlError {
  return new ScreenControlError('PRIVATE_WINDOW', `${what}.`, ADVICE[reason]);
}
