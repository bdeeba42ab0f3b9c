import { messageOf, ScreenControlError } from './errors.js';

/** For work that writes into the data folder. */
export async function storing<T>(path: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw new ScreenControlError('STORAGE_FAILED', `Cannot write to ${path}: ${messageOf(error)}`, {
      remediation: 'Free some space or fix its permissions, or choose another folder with --data-dir.',
    });
  }
}
