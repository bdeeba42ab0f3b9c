import { conformance } from '../conformance/index.js';
import { Gnome } from './support/gnome.js';

const NO_CONTROL = 'GNOME lets no program move, minimise, maximise or raise a window for good';

conformance({
  name: 'GNOME',
  backend: 'wayland',
  absent: ['background_input', 'virtual_desktops'],
  cannotRun: {
    'accents, other scripts and emoji are typed exactly': 'such text is pasted here, as gnome.test.ts checks',
    'a minimised window is listed, and focus brings it back': NO_CONTROL,
    'maximise lasts through a focus, until restore': NO_CONTROL,
    'a window moves to the place asked for': NO_CONTROL,
    'a topmost window stays over one that has the focus': NO_CONTROL,
    'a covered window is captured and read as itself': 'Wayland gives only what the screen shows',
    'focused posting brings the window forward and clicks in its client area':
      'the window in front sees the Alt of the Alt+Esc that moves the focus, as gnome.test.ts checks',
  },
  async start() {
    const gnome = await Gnome.start();
    return {
      startServer: () => gnome.allowedServer(),
      openReceiver: (options) => gnome.session.receiver(options),
      close: () => gnome.close(),
    };
  },
});
