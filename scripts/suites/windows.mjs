import { SANDBOX_PACKAGES } from '../lib/install.mjs';
import { headerFlags, prepareWine, WINE_PACKAGES } from '../wine/setup.mjs';

export default {
  timeoutSeconds: 240,
  platforms: ['linux', 'win32'],
  packages: [...SANDBOX_PACKAGES, ...WINE_PACKAGES, 'x11-xserver-utils', 'libxinerama1'],
  // There is one desktop, or one Wine prefix, for all files.
  workers: 1,
  async prepare() {
    if (process.platform !== 'linux') return;
    prepareWine('tests');
    headerFlags();
  },
};
