import type { DisplayServer } from '../platform/types.js';
import { invalidArgument } from '../protocol/errors.js';
import { STARTER_VARIABLE } from '../util/data-folder.js';
import type { Size } from '../util/geometry.js';
import type { Logger } from '../util/log.js';

export const BACKEND_CHOICES = ['auto', 'windows', 'linux', 'x11', 'wayland', 'macos'] as const;
export const DEFAULT_SANDBOX: Size = { width: 1920, height: 1080 };

export interface DisplayOptions {
  backend: (typeof BACKEND_CHOICES)[number];
  sandbox: Size | undefined;
}

/** The desktop that a server drives. */
export interface OpenDisplay {
  server: DisplayServer;
  env: NodeJS.ProcessEnv;
  display: string | null;
  sandbox: boolean;
  /** Whether closing it could lose work, which only a sandbox can. */
  isInUse?(): Promise<boolean>;
  /** Only of a sandbox. */
  screenEnded?: Promise<void>;
  close(): Promise<void>;
}

const NATIVE: Partial<Record<NodeJS.Platform, DisplayServer>> = { win32: 'windows', darwin: 'macos' };

function existing(server: DisplayServer, env: NodeJS.ProcessEnv): OpenDisplay {
  const display =
    { x11: env.DISPLAY, wayland: env.WAYLAND_DISPLAY, windows: undefined, macos: undefined }[server] ?? null;
  return { server, env, display, sandbox: false, close: async () => undefined };
}

async function openSandbox(
  size: Size,
  env: NodeJS.ProcessEnv,
  log: Logger,
  meanwhile?: () => void,
): Promise<OpenDisplay> {
  const { startSandbox } = await import('../sandbox/desktop/index.js');
  const sandbox = await startSandbox({ ...size, env, log, meanwhile });
  return {
    server: 'x11',
    env: sandbox.env,
    display: sandbox.display,
    sandbox: true,
    screenEnded: sandbox.screenEnded,
    isInUse: () => sandbox.isInUse(),
    close: () => sandbox.close(),
  };
}

/** The person's own desktop. Only a Linux machine that has none gets the sandbox unasked, and `meanwhile` runs as it starts. */
export async function openDisplay(
  { backend, sandbox }: DisplayOptions,
  log: Logger,
  meanwhile?: () => void,
): Promise<OpenDisplay> {
  // Programs that we launch have no need of our credential.
  const {
    SCREEN_CONTROL_TOKEN: _token,
    SCREEN_CONTROL_TOKEN_COPY: _copy,
    [STARTER_VARIABLE]: _starter,
    ...env
  } = process.env;
  const native = NATIVE[process.platform];
  const possible = native ? ['auto', native] : ['auto', 'linux', 'x11', 'wayland'];
  if (!possible.includes(backend))
    throw invalidArgument('--backend', `on this system it must be one of ${possible.join(', ')}`);
  if (sandbox && (native || backend === 'wayland'))
    throw invalidArgument('--sandbox', 'is an X11 desktop, for Linux only');
  if (native) return existing(native, env);
  if (sandbox) return openSandbox(sandbox, env, log, meanwhile);

  const { findLogin } = await import('../platform/linux/login.js');
  const login = await findLogin(env);
  if (backend === 'wayland' || (backend === 'x11' && login)) return existing(backend, login?.env ?? env);
  if (login) return existing(login.server, login.env);
  log.info({}, 'This machine has no graphical login, so the server makes a sandbox desktop.');
  return openSandbox(DEFAULT_SANDBOX, env, log, meanwhile);
}
