/** The one place that picks a platform. Each is loaded only when picked, as it may load native code. */
import { messageOf, ScreenControlError } from '../protocol/errors.js';
import type { Host } from './host.js';
import type { OpenTestWindow } from './test-window.js';
import type { Backend, BackendContext, DisplayServer, Windows } from './types.js';
import { unavailableBackend } from './unavailable.js';

type BackendModule = { createBackend(context: BackendContext): Backend | Promise<Backend> };

const BACKENDS: Record<DisplayServer, () => Promise<BackendModule>> = {
  x11: () => import('./x11/index.js'),
  wayland: () => import('./wayland/index.js'),
  windows: () => import('./windows/index.js'),
  macos: () => import('./macos/index.js'),
};

const HOSTS: Partial<Record<NodeJS.Platform, () => Promise<{ createHost(): Host }>>> = {
  linux: () => import('./linux/host.js'),
  win32: () =>
    import('./windows/host.js').catch(async (error: unknown) => {
      throw await (await import('./windows/load-failure.js')).explainLoadFailure(error);
    }),
  darwin: () => import('./macos/host.js'),
};

export async function preloadBackend(server: DisplayServer): Promise<void> {
  await BACKENDS[server]();
}

export async function loadBackend(server: DisplayServer, context: BackendContext): Promise<Backend> {
  try {
    return await (await BACKENDS[server]()).createBackend(context);
  } catch (error) {
    return unavailableBackend(server, `The ${server} backend did not load: ${messageOf(error)}`);
  }
}

export async function loadHost(): Promise<Host> {
  const load = HOSTS[process.platform];
  if (load) return (await load()).createHost();
  throw new ScreenControlError('UNSUPPORTED_PLATFORM', `Screen Control does not run on ${process.platform}.`, {
    remediation: 'It runs on Windows, Linux and macOS.',
  });
}

export async function loadTestWindow({ name, windows }: Backend, env: NodeJS.ProcessEnv): Promise<OpenTestWindow> {
  if (name === 'windows') return (await import('./windows/test-window.js')).openTestWindow;
  if (name === 'macos') return (await import('./macos/test-window.js')).openTestWindow;
  if (name === 'x11') {
    const { openTestWindow } = await import('./x11/test-window.js');
    return (options) => openTestWindow(options, env);
  }
  const { openTestWindow } = await import('./wayland/test-window.js');
  return (options) => openTestWindow(options, env, windows as Windows);
}
