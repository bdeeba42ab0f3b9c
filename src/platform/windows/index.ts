import { ScreenControlError } from '../../protocol/errors.js';
import type { Backend, BackendContext, Capabilities } from '../types.js';
import { WindowsAccessibility } from './accessibility/index.js';
import { PostedInput } from './background/index.js';
import { WindowsClipboard } from './clipboard/index.js';
import { NO_DESKTOPS, VirtualDesktops } from './desktops.js';
import { becomeDpiAware, type DpiScope } from './dpi.js';
import { type Helper, type HelperOptions, HelperProcess } from './helper/client.js';
import { WindowsKeyboard } from './input/keyboard.js';
import { RawInput } from './input/physical-input.js';
import { CONFINED, WindowsPointer } from './input/pointer.js';
import { type Win32, win32 } from './native/api.js';
import { WindowsScreen } from './screen.js';
import { requireDesktop, serviceProblem } from './session.js';
import { requireReachable } from './tokens.js';
import { WindowCapture } from './window-capture.js';
import { TopLevelWindows } from './windows.js';

export interface System {
  api: Win32;
  createHelper(options: HelperOptions): Helper;
}

const SCALED =
  'Windows scales pictures and coordinates for this process, so they are not physical pixels. ' +
  'In the properties of node.exe, under Compatibility, turn off the high DPI override.';

function realSystem(): System {
  if (process.arch === 'ia32') {
    throw new ScreenControlError('UNSUPPORTED_PLATFORM', 'This Node is 32-bit.', {
      remediation: 'Install 64-bit Node.',
    });
  }
  return { api: win32(), createHelper: (options) => new HelperProcess(options) };
}

function capabilitiesOf(api: Win32, desktops: VirtualDesktops, dpiScope: DpiScope): Capabilities {
  const problem = serviceProblem(api);
  const works = !problem;
  return {
    screen_capture: works,
    mouse_control: works,
    keyboard_control: works,
    window_enumeration: works,
    game_mode: works,
    background_input: works && 'strong',
    virtual_desktops: works && desktops.available,
    clipboard: works,
    accessibility: works,
    limits: {
      ...(problem && { platform: `${problem.message} ${problem.forPerson ?? problem.remediation}` }),
      ...(!desktops.available && { virtual_desktops: NO_DESKTOPS }),
      ...(dpiScope === 'none' && { screen_capture: SCALED }),
    },
  };
}

export function createBackend(
  { env, leftovers, log }: BackendContext,
  { api, createHelper }: System = realSystem(),
): Backend {
  const dpiScope = becomeDpiAware(api);
  log.debug({ dpiScope }, 'Per-monitor DPI awareness');
  // One for each kind of wait, so that a frozen program holds up nothing else.
  const helpers = {
    window: createHelper({ subject: "The window's program", env }),
    tree: createHelper({ subject: "The window's program", env }),
    explorer: createHelper({ subject: 'Explorer', env }),
    clipboard: createHelper({ subject: 'The program that owns the clipboard', env, outlivesServer: true }),
  };
  const screen = new WindowsScreen(api, dpiScope);
  const pointer = new WindowsPointer(api, leftovers);
  const physicalInput = new RawInput(api, log);
  const desktops = new VirtualDesktops(api, helpers.explorer);
  return {
    name: 'windows',
    screen,
    pointer,
    physicalInput,
    desktops,
    keyboard: new WindowsKeyboard(api),
    windows: new TopLevelWindows(api, desktops, helpers.window, new WindowCapture(api, screen, helpers.window)),
    background: new PostedInput(api),
    clipboard: new WindowsClipboard(api, helpers.clipboard),
    accessibility: new WindowsAccessibility(api, helpers.tree),
    capabilities: async () => capabilitiesOf(api, desktops, dpiScope),

    async checkInput(target) {
      requireDesktop(api);
      requireReachable(api, target ?? api.GetForegroundWindow());
    },

    async recover(left) {
      if (left[CONFINED]) api.ClipCursor(null);
    },

    async close() {
      await pointer.confine(null);
      physicalInput.close();
      for (const helper of Object.values(helpers)) helper.close();
      await screen.close();
    },
  };
}
