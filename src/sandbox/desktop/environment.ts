import { join } from 'node:path';
import { treeVariables } from '../../platform/linux/atspi/variables.js';
import { PRIVATE_DESKTOP, SESSION_VARIABLES } from '../../platform/linux/login.js';

/** Each would tie a program to the person's own session, or switch accessibility off. */
const DROPPED = [
  ...SESSION_VARIABLES,
  'WAYLAND_SOCKET',
  'SESSION_MANAGER',
  'DESKTOP_SESSION',
  'GNOME_TERMINAL_SCREEN',
  'GNOME_TERMINAL_SERVICE',
  'XMODIFIERS',
  'GTK_IM_MODULE',
  'QT_IM_MODULE',
  'NO_AT_BRIDGE',
  'GTK_A11Y',
];

/** What programs in the sandbox get, apart from the display and the bus, which have yet to start. */
export function sandboxEnvironment(outer: NodeJS.ProcessEnv, folder: string): NodeJS.ProcessEnv {
  const env = Object.fromEntries(Object.entries(outer).filter(([name]) => !DROPPED.includes(name)));
  if (!/utf-?8/i.test(env.LC_ALL || env.LC_CTYPE || env.LANG || '')) {
    delete env.LC_ALL;
    delete env.LC_CTYPE;
    env.LANG = 'C.UTF-8';
  }
  return {
    ...env,
    ...treeVariables(env),
    [PRIVATE_DESKTOP]: '1',
    XAUTHORITY: join(folder, 'Xauthority'),
    XDG_RUNTIME_DIR: folder,
    XDG_SESSION_TYPE: 'x11',
    GDK_BACKEND: 'x11',
    QT_QPA_PLATFORM: 'xcb',
    ACCESSIBILITY_ENABLED: '1',
    QT_ACCESSIBILITY: '1',
    QT_LINUX_ACCESSIBILITY_ALWAYS_ON: '1',
  };
}
