import { ScreenControlError } from '../protocol/errors.js';
import type { Backend } from './types.js';

const NAMES = {
  windows: 'Window control',
  background: 'Background input',
  clipboard: 'The clipboard',
  desktops: 'Virtual desktop control',
  accessibility: 'The accessibility tree',
} as const;

/** A device that not every platform has, or the error that says it is absent. */
export function requireDevice<K extends keyof typeof NAMES>(backend: Backend, device: K): NonNullable<Backend[K]> {
  const found = backend[device];
  if (found) return found;
  throw new ScreenControlError(
    'BACKEND_UNAVAILABLE',
    `${NAMES[device]} is not available on this desktop (${backend.name}).`,
    {
      remediation: 'GET /api/capabilities or `screen-control doctor` says why, and what works here.',
      forPerson: '`screen-control doctor` says why, and what works here.',
    },
  );
}
