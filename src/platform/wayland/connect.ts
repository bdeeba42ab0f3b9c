import { resolve } from 'node:path';
import { messageOf, ScreenControlError } from '../../protocol/errors.js';
import { Connection } from './wire/connection.js';

export async function connect({ XDG_RUNTIME_DIR, WAYLAND_DISPLAY }: NodeJS.ProcessEnv): Promise<Connection> {
  const path = resolve(XDG_RUNTIME_DIR ?? '/', WAYLAND_DISPLAY || 'wayland-0');
  return Connection.open(path).catch((error) => {
    throw new ScreenControlError('BACKEND_UNAVAILABLE', `No Wayland compositor at ${path}: ${messageOf(error)}`, {
      remediation: 'Log in to the desktop, or set WAYLAND_DISPLAY and XDG_RUNTIME_DIR to those of its session.',
    });
  });
}
