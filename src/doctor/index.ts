/** Finds out what works on this machine, without sending any input. */

import { PauseFile } from '../input/pause.js';
import { createOcr } from '../ocr/index.js';
import { requireEveryScript } from '../ocr/packages.js';
import { loadHost } from '../platform/select.js';
import type { Backend } from '../platform/types.js';
import { prepareDataFolder } from '../server/data-folder.js';
import { type DisplayOptions, type OpenDisplay, openDisplay } from '../server/display.js';
import { ignore } from '../util/async.js';
import { runningServers } from '../util/former-folders.js';
import { silentLogger } from '../util/log.js';
import { VERSION } from '../util/version.js';
import { Camera } from '../vision/camera.js';
import { accessChecks } from './access.js';
import type { Check } from './check.js';
import { failure } from './check.js';
import { hostChecks } from './host.js';
import { secretsCheck } from './secrets.js';
import { stoppingChecks } from './stopping.js';
import { withBackend } from './with-backend.js';

const STEP_MS = 60_000;
/** Without these there is nothing to use. The rest are extras. */
const ESSENTIALS = ['screen_capture', 'mouse_control', 'keyboard_control'];

async function attempt(name: string, work: () => Promise<string>, ifFailed?: Check['status']): Promise<Check> {
  return work().then(
    (detail) => ({ name, status: 'ok', detail }),
    (error: unknown) => failure(name, error, ifFailed),
  );
}

async function capabilityChecks(backend: Backend): Promise<Check[]> {
  const { limits, ...features } = await backend.capabilities();
  const checks = Object.entries(features).map(([name, works]): Check => {
    const detail = limits[name] ?? (works ? '' : 'not available');
    if (works) return { name, status: detail ? 'limited' : 'ok', detail };
    return { name, status: ESSENTIALS.includes(name) ? 'failed' : 'limited', detail };
  });
  checks.push(...stoppingChecks(limits));
  return limits.platform ? [{ name: 'platform', status: 'limited', detail: limits.platform }, ...checks] : checks;
}

async function takePicture(backend: Backend): Promise<string> {
  const { width, height } = await new Camera(backend).jpeg({}, { quality: 80 }, AbortSignal.timeout(STEP_MS));
  return `${width}x${height}, of ${(await backend.screen.monitors()).length} monitor(s)`;
}

async function loadOcr(): Promise<string> {
  const ocr = createOcr({ log: silentLogger });
  const blank = { width: 64, height: 64, data: new Uint8Array(64 * 64 * 3) };
  await ocr.read(blank, AbortSignal.timeout(STEP_MS)).finally(() => ocr.close());
  requireEveryScript();
  return 'the engine loads';
}

async function desktopChecks({ server, display, sandbox }: OpenDisplay, backend: Backend): Promise<Check[]> {
  const detail = [server, display, sandbox && '(a private sandbox)'].filter(Boolean).join(' ');
  await backend.askForPermissions?.().catch(ignore);
  const capabilities = await capabilityChecks(backend);
  return [
    { name: 'desktop', status: 'ok', detail },
    ...capabilities,
    await attempt('screenshot', () => takePicture(backend)),
  ];
}

async function serverCheck(dataDir: string): Promise<Check> {
  const runtime = (await runningServers(dataDir).catch(ignore))?.[0]?.runtime;
  const detail = runtime ? `running at ${runtime.url}` : 'not running';
  if (!new PauseFile(dataDir).exists()) return { name: 'server', status: 'ok', detail };
  return {
    name: 'server',
    status: 'limited',
    detail: `${detail}; input is paused`,
    fix: 'Run `screen-control resume`.',
  };
}

export async function examine(options: DisplayOptions & { dataDir: string }): Promise<Check[]> {
  const { dataDir } = options;
  return [
    {
      name: 'version',
      status: 'ok',
      detail: `${VERSION}, on Node.js ${process.version}, ${process.platform} ${process.arch}`,
    },
    ...(await hostChecks(dataDir)),
    await attempt('data_folder', async () => prepareDataFolder(dataDir, await loadHost()).then(() => dataDir)),
    ...(await accessChecks(dataDir)),
    await secretsCheck(dataDir),
    await serverCheck(dataDir),
    ...(await openDisplay(options, silentLogger)
      .then((desktop) => withBackend(desktop, dataDir, (backend) => desktopChecks(desktop, backend)))
      .catch((error: unknown) => [failure('desktop', error)])),
    await attempt('ocr', loadOcr, 'limited'),
  ];
}
