import { conformance } from '../conformance/index.js';
import { startServer } from '../support/server.js';
import { startGnomeOnXorg } from './support/gnome-xorg.js';

conformance({
  name: 'GNOME Shell on X11',
  backend: 'x11',
  async start() {
    const { desktop, close } = await startGnomeOnXorg();
    return {
      startServer: () => startServer({ env: desktop.env }),
      openReceiver: (options) => desktop.receiver(options),
      close,
    };
  },
});
