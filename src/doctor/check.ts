import { messageOf, ScreenControlError } from '../protocol/errors.js';

export interface Check {
  name: string;
  status: 'ok' | 'limited' | 'failed';
  detail: string;
  fix?: string | undefined;
}

export function failure(name: string, error: unknown, status: Check['status'] = 'failed'): Check {
  return {
    name,
    status,
    detail: messageOf(error),
    fix: error instanceof ScreenControlError ? error.remediation : undefined,
  };
}
