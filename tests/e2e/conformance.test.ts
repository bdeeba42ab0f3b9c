import { conformance } from '../conformance/index.js';
import { Desktop } from '../support/desktop.js';
import { startServer } from '../support/server.js';

conformance({
  name: 'Xvfb with openbox',
  backend: 'x11',
  async start() {
    const desktop = await Desktop.start();
    return {
      startServer: () => startServer({ env: desktop.env }),
      openReceiver: (options) => desktop.receiver(options),
      close: () => desktop.close(),
    };
  },
});
