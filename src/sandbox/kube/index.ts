import { ScreenControlError } from '../../protocol/errors.js';
import type { Sandboxes } from '../types.js';

export async function kubeSandboxes(_dataDir: string, _context?: string): Promise<Sandboxes> {
  throw new ScreenControlError('UNSUPPORTED_PLATFORM', 'This build cannot reach a cluster.');
}
