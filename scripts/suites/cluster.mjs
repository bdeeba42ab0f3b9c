import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { condaPrefix, installFromConda } from '../lib/conda.mjs';
import { SANDBOX_PACKAGES } from '../lib/install.mjs';

const KUBERNETES = ['kubernetes-server=1.34.3', 'etcd=3.4.16', 'kubernetes-helm=4.2.0'];
const PROGRAMS = ['kube-apiserver', 'kube-controller-manager', 'etcd', 'helm'];

/** Where they are installed. The tests look there first, and then on the PATH. */
export const KUBERNETES_PROGRAMS = join(condaPrefix(KUBERNETES), 'bin');

export default {
  timeoutSeconds: 160,
  platforms: ['linux'],
  packages: [...SANDBOX_PACKAGES, 'bubblewrap', 'iproute2', 'util-linux'],
  workers: 1,
  async prepare() {
    const isInstalled = PROGRAMS.every((name) => existsSync(join(KUBERNETES_PROGRAMS, name)));
    if (!isInstalled) installFromConda('Kubernetes and Helm', KUBERNETES);
  },
};
