import { chown, rm, writeFile } from 'node:fs/promises';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import type { DependentProcess } from '../../../src/util/dependent-process.js';
import { hideCursor } from './cursor.js';
import { REPORT_DISPLAY, Session } from './session.js';

const NOBODY = 65534;
const CONFIG = `
swaybg_command -
output HEADLESS-1 resolution 1280x800 position 0 0
focus_follows_mouse no
mouse_warping none
for_window [title=".*"] floating enable
`;

/** XWayland admits only its own user unless told, and that is not the tester's when sway has left root. */
const XWAYLAND = `xwayland force
exec xhost +si:localuser:${userInfo().username} && ${REPORT_DISPLAY}`;

/** Sway with no hardware: software drawing, one monitor, no keyboard or mouse. Its windows float. */
export class Sway {
  private compositor: DependentProcess | undefined;

  private constructor(
    readonly session: Session,
    private readonly xwayland: boolean,
  ) {}

  static async start({ xwayland = false } = {}): Promise<Sway> {
    const sway = new Sway(await Session.start({ WAYLAND_DISPLAY: 'wayland-1' }), xwayland);
    sway.session.env.SWAYSOCK = join(sway.session.folder, 'sway.sock');
    sway.session.env.XCURSOR_PATH = await hideCursor(sway.session.folder);
    await sway.run();
    return sway;
  }

  command(command: string): Promise<string> {
    return this.session.run('swaymsg', ['--', command]);
  }

  async run(): Promise<void> {
    const { folder } = this.session;
    const config = join(folder, 'sway.conf');
    await writeFile(config, CONFIG + (this.xwayland ? XWAYLAND : 'xwayland disable'));
    // Sway refuses to run as root.
    const asRoot = process.getuid?.() === 0;
    if (asRoot) await chown(folder, NOBODY, NOBODY);
    const user = asRoot ? ['setpriv', `--reuid=${NOBODY}`, `--regid=${NOBODY}`, '--clear-groups'] : [];
    const [program = '', ...args] = [...user, 'sway', '-c', config];
    const headless = { WLR_BACKENDS: 'headless', WLR_RENDERER: 'pixman', WLR_LIBINPUT_NO_DEVICES: '1' };
    this.compositor = await this.session.serve('sway.sock', program, args, { ...headless, WAYLAND_DISPLAY: undefined });
    await this.command('nop');
  }

  close(): Promise<void> {
    return this.session.close();
  }

  async quit(): Promise<void> {
    await this.compositor?.stop();
    await rm(this.session.env.SWAYSOCK as string, { force: true });
  }
}
