import { ScreenControlError } from '../protocol/errors.js';

export function expectationFailed(what: string): ScreenControlError {
  return new ScreenControlError('EXPECTATION_FAILED', `${what} Nothing was done.`, {
    remediation: 'List the windows again and check which one you mean.',
  });
}
