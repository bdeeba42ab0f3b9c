import { conformance } from '../conformance/index.js';
import { Kde } from './support/kde.js';

conformance({
  name: 'KDE',
  backend: 'wayland',
  absent: ['background_input', 'virtual_desktops'],
  cannotRun: {
    'accents, other scripts and emoji are typed exactly': 'such text is pasted here, as kde.test.ts checks',
    'a covered window is captured and read as itself': 'Wayland gives only what the screen shows',
  },
  async start() {
    const kde = await Kde.start();
    return {
      startServer: () => kde.allowedServer(),
      openReceiver: (options) => kde.session.receiver(options),
      close: () => kde.close(),
    };
  },
});
