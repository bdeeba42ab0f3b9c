import { SANDBOX_PACKAGES } from '../lib/install.mjs';

export default {
  timeoutSeconds: 120,
  sharesProcesses: true,
  platforms: ['linux'],
  packages: [
    ...SANDBOX_PACKAGES,
    'chromium',
    'firefox-esr',
    'python3-gi',
    'gir1.2-gtk-3.0',
    'libxtst6',
    'xdg-utils',
    'x11-utils',
    'x11-xkb-utils',
  ],
};
