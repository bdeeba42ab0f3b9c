/** Whether this machine can isolate a sandbox, and if not, the fix. */
import { execFile } from 'node:child_process';
import { constants } from 'node:fs';
import { access } from 'node:fs/promises';
import { promisify } from 'node:util';
import { findProgram } from '../../platform/posix/host.js';
import { messageOf, ScreenControlError } from '../../protocol/errors.js';
import { ignore } from '../../util/async.js';
import { readIfExists } from '../../util/files.js';
import { requirePrograms } from '../desktop/requirements.js';
import { NAMESPACES } from './bubblewrap.js';

const TUN_DEVICE = '/dev/net/tun';
/** Those whose system calls `system-calls.ts` has the numbers of. */
const ARCHITECTURES = ['x64', 'arm64'];

function appArmorFix(bubblewrap: string): string {
  const profile = `abi <abi/4.0>, profile bwrap ${bubblewrap} flags=(unconfined) { userns, }`;
  const file = '/etc/apparmor.d/bwrap';
  return `AppArmor keeps user namespaces from it. Allow them, for bubblewrap alone:
  echo '${profile}' | sudo tee ${file} && sudo apparmor_parser -r ${file}`;
}

export async function isolationFix(bubblewrap: string, settings = '/proc/sys'): Promise<string> {
  const setting = async (name: string): Promise<string | undefined> =>
    (await readIfExists(`${settings}/${name}`).catch(ignore))?.trim();
  if ((await setting('user/max_user_namespaces')) === '0')
    return 'User namespaces are switched off. Run: sudo sysctl user.max_user_namespaces=15000';
  if ((await setting('kernel/unprivileged_userns_clone')) === '0')
    return 'User namespaces are for root only. Run: sudo sysctl kernel.unprivileged_userns_clone=1';
  if ((await setting('kernel/apparmor_restrict_unprivileged_userns')) === '1') return appArmorFix(bubblewrap);
  return 'It needs user namespaces, which most containers forbid. Run it on the host, or on a cluster with --kube.';
}

async function requireNamespaces(): Promise<void> {
  const bubblewrap = (await findProgram('bwrap', process.env)) as string;
  try {
    await promisify(execFile)(bubblewrap, [...NAMESPACES, '--ro-bind', '/', '/', '--proc', '/proc', 'true']);
  } catch (error) {
    const said = (error as { stderr?: string }).stderr?.trim() || messageOf(error);
    throw new ScreenControlError('BACKEND_UNAVAILABLE', `A sandbox cannot be isolated on this machine (${said}).`, {
      remediation: await isolationFix(bubblewrap),
    });
  }
}

async function requireTunDevice(): Promise<void> {
  await access(TUN_DEVICE, constants.R_OK | constants.W_OK).catch(() => {
    throw new ScreenControlError(
      'BACKEND_UNAVAILABLE',
      `A sandbox's network needs ${TUN_DEVICE}, which you cannot open.`,
      {
        remediation: `Create it with --no-network, or run: sudo modprobe tun; sudo chmod 666 ${TUN_DEVICE}`,
      },
    );
  });
}

export async function requireIsolation(network: boolean): Promise<void> {
  if (process.platform !== 'linux' || !ARCHITECTURES.includes(process.arch)) {
    throw new ScreenControlError('UNSUPPORTED_PLATFORM', 'Sandboxes run only on Linux, on x86-64 or Arm 64.', {
      remediation: 'With --kube they run on a Kubernetes cluster, from any system.',
    });
  }
  await requirePrograms(process.env, network ? ['bwrap', 'slirp4netns'] : ['bwrap']);
  await requireNamespaces();
  if (network) await requireTunDevice();
}
