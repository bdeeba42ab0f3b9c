import { SANDBOX_PACKAGES } from '../lib/install.mjs';

export default {
  quick: true,
  timeoutSeconds: 120,
  sharesProcesses: true,
  // Most of its files wait half of the time. Those that run a browser do not, and are kept apart.
  workers: 3,
  longFiles: `agent/tasks agent/overlays agent/background x11/programs web/control
    conformance ocr/pages self-test sandbox-clients`.split(/\s+/),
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
    'file',
    'xclip',
    'curl',
    'i3lock',
    'fonts-go',
    'fonts-clear-sans',
    'fonts-sil-charis',
    'fonts-noto-cjk',
    'fonts-tlwg-loma-ttf',
    'fonts-lohit-deva',
  ],
};
