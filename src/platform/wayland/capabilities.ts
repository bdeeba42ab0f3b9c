import type { Capabilities } from '../types.js';
import type { Desktop, Routes } from './desktop.js';

const EVERYWHERE = {
  failsafe: 'Wayland tells no program where the pointer is, so the corner failsafe is off.',
  yield: "Wayland hides the person's keys, so new input waits for them, but running input does not stop.",
  private_windows:
    'Wayland hides where menus are, so pictures and clicks are refused while a private window may be open.',
  background_input: 'Wayland sends input only to the focused window.',
  virtual_desktops: "Wayland has no common way to switch desktops. Press the compositor's own shortcuts.",
  game_mode: 'Motion is relative, but only the game can confine the pointer, and Esc does not end game mode.',
};

const WINDOW_LIMITS: Record<Routes['windows'], string> = {
  sway: 'A covered window cannot be captured, and none can be kept on top. Maximise is fullscreen.',
  wlroots: 'This compositor tells neither the place nor the process of a window, so none is moved, captured or killed.',
  kwin: 'A covered window cannot be captured.',
  accessibility:
    'Only programs with an accessibility tree are listed, and none is moved, minimised or maximised. ' +
    'Places are known only on GNOME.',
};

const PORTAL_TYPING = 'Text that the keyboard layout may lack is pasted, or refused with method "keys".';

export async function capabilitiesOf(
  desktop: Desktop,
  accessibilityProblem: string | undefined,
  shortcutProblem: string | undefined,
): Promise<Capabilities> {
  const { routes } = desktop;
  const usesPortal = Object.values(routes).includes('portal');
  const { noScreen, noInput, note } = usesPortal ? await desktop.consent.status() : {};
  const through = (route: string, obstacle: string | undefined) => (route === 'portal' ? obstacle : undefined);
  const obstacles = {
    screen_capture: through(routes.screen, noScreen),
    mouse_control: through(routes.input, noInput),
    keyboard_control: through(routes.input, noInput),
    game_mode: through(routes.input, noInput),
    clipboard: through(routes.clipboard, noInput),
    window_enumeration: routes.windows === 'accessibility' ? accessibilityProblem : undefined,
    accessibility: accessibilityProblem,
  };
  const limits = {
    ...EVERYWHERE,
    window_enumeration: WINDOW_LIMITS[routes.windows],
    ...(routes.input === 'portal' && { keyboard_control: PORTAL_TYPING }),
    ...(shortcutProblem && { pause_hotkey: `${shortcutProblem} Bind a shortcut to \`screen-control pause\`.` }),
    ...(note && { platform: note }),
    ...Object.fromEntries(Object.entries(obstacles).filter(([, obstacle]) => obstacle)),
  };
  const present = Object.fromEntries(Object.entries(obstacles).map(([name, obstacle]) => [name, !obstacle]));
  return {
    ...(present as Record<keyof typeof obstacles, boolean>),
    background_input: false,
    virtual_desktops: false,
    limits,
  };
}
