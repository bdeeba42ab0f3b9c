import { requireDevice } from '../platform/require.js';
import type { DesktopContext } from './context.js';

export function readClipboard({ backend, signal }: DesktopContext): Promise<string> {
  return requireDevice(backend, 'clipboard').read(signal);
}

export function writeClipboard({ backend }: DesktopContext, text: string): Promise<void> {
  return requireDevice(backend, 'clipboard').write(text);
}
