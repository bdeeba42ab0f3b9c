import { SANDBOX_PACKAGES } from '../lib/install.mjs';

export default {
  quick: true,
  timeoutSeconds: 120,
  platforms: ['linux'],
  packages: [
    ...SANDBOX_PACKAGES,
    'python3-gi',
    'python3-pip',
    'flit',
    'gir1.2-gtk-3.0',
    'libxtst6',
    'libsdl2-2.0-0',
    'mousepad',
    'chromium',
    'x11-utils',
    'x11-xkb-utils',
    'x11-xserver-utils',
    'xdg-utils',
    'xclip',
    'curl',
    'i3lock',
    'fonts-go',
    'fonts-clear-sans',
    'fonts-sil-charis',
    'fonts-noto-cjk',
  ],
};
