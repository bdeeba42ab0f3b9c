import { NAMED_SANDBOX_PACKAGES } from '../lib/install.mjs';

export default {
  timeoutSeconds: 150,
  longFiles: ['workplace', 'life'],
  platforms: ['linux'],
  packages: [
    ...NAMED_SANDBOX_PACKAGES,
    'chromium',
    'gnome-keyring',
    'keyutils',
    'curl',
    'iproute2',
    'x11-utils',
    'python3',
  ],
};
