import { SANDBOX_PACKAGES } from '../lib/install.mjs';

export default {
  timeoutSeconds: 150,
  // A browser that starts cold takes two cores, and starves a toolkit beside it past the steps' own waits.
  workers: 1,
  platforms: ['linux'],
  packages: [
    ...SANDBOX_PACKAGES,
    'chromium',
    'firefox-esr',
    'libreoffice-calc',
    'libreoffice-gtk3',
    'libreoffice-writer',
    'keepassxc',
    'gnome-keyring',
    'pinentry-gtk2',
    'tk',
    'python3-gi',
    'fonts-tlwg-loma-ttf',
    'gir1.2-gtk-3.0',
    'gir1.2-gtk-4.0',
    'gir1.2-adw-1',
    'python3-pyqt6',
    'qt6-qpa-plugins',
  ],
};
