import { requireDevice } from '../platform/require.js';
import { clipboardConcealed } from '../protocol/errors.js';
import type { DesktopContext } from './context.js';

export async function readClipboard({ backend, signal }: DesktopContext): Promise<string> {
  const clipboard = requireDevice(backend, 'clipboard');
  if (await clipboard.isConcealed('clipboard', signal)) throw clipboardConcealed();
  const text = await clipboard.read(signal);
  // A password may have been copied since the first look.
  if (await clipboard.isConcealed('clipboard', signal)) throw clipboardConcealed();
  return text;
}

export function writeClipboard({ backend }: DesktopContext, text: string): Promise<void> {
  return requireDevice(backend, 'clipboard').write(text);
}
