import { conformance } from '../conformance/index.js';
import { startServer } from '../support/server.js';
import { Sway } from './support/sway.js';

conformance({
  name: 'sway',
  backend: 'wayland',
  absent: ['background_input', 'virtual_desktops'],
  cannotRun: {
    'a topmost window stays over one that has the focus': 'sway has no such windows',
    'a covered window is captured and read as itself': 'Wayland gives only what the screen shows',
  },
  async start() {
    const { session } = await Sway.start();
    return {
      startServer: () => startServer({ env: session.env }),
      openReceiver: (options) => session.receiver(options),
      close: () => session.close(),
    };
  },
});
