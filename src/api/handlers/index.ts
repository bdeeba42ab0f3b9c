import type { Handlers } from '../handler.js';
import { accessHandlers } from './access.js';
import { agentHandlers } from './agent.js';
import { desktopHandlers } from './desktops.js';
import { gameHandlers } from './game.js';
import { keyboardHandlers } from './keyboard.js';
import { launchHandlers } from './launch.js';
import { mouseHandlers } from './mouse.js';
import { postHandlers } from './post.js';
import { routineHandlers } from './routines.js';
import { screenHandlers } from './screen.js';
import { systemHandlers } from './system.js';
import { windowHandlers } from './windows.js';

/** The compiler checks that every operation of the protocol has its action. */
export const HANDLERS: Handlers = {
  ...systemHandlers,
  ...accessHandlers,
  ...screenHandlers,
  ...mouseHandlers,
  ...keyboardHandlers,
  ...gameHandlers,
  ...windowHandlers,
  ...postHandlers,
  ...desktopHandlers,
  ...launchHandlers,
  ...agentHandlers,
  ...routineHandlers,
};
