import { fileURLToPath } from 'node:url';
import type { Point } from '../../src/util/geometry.js';
import type { Desktop } from './desktop.js';

const SCRIPT = fileURLToPath(new URL('person.py', import.meta.url));

/** The person at an X11 desk: a mouse and a keyboard that are not the server's, and the X server's own account. */
export class Person {
  constructor(private readonly desktop: Pick<Desktop, 'launch' | 'run'>) {}

  async moveMouse({ x, y }: Point): Promise<void> {
    await this.run('move', String(x), String(y));
  }

  /** Presses X keysyms together, such as `Control_L` and `p`, and lets go. */
  async press(...keysyms: string[]): Promise<void> {
    await this.run('keys', ...keysyms.map((key) => `+${key}`), ...keysyms.toReversed().map((key) => `-${key}`));
  }

  async holdDown(keysym: string): Promise<void> {
    await this.run('keys', `+${keysym}`);
  }

  async letGo(keysym: string): Promise<void> {
    await this.run('keys', `-${keysym}`);
  }

  async pressOverVnc(keysym: string): Promise<void> {
    await this.run('remote', `+${keysym}`, `-${keysym}`);
  }

  async click(): Promise<void> {
    await this.run('buttons', '+1', '-1');
  }

  /**
   * Clicks with no move before it, as on a touch screen, and again if the window has not got the focus. Then types
   * letters and digits at a person's pace. Gives the keys that were down at the first click.
   */
  async tapAndType(window: number, { x, y }: Point, text: string): Promise<string[]> {
    return JSON.parse(await this.run('visit', String(window), String(x), String(y), text));
  }

  /** A hand that keeps pulling the pointer to one place, until it is stopped. */
  fidget({ x, y }: Point): { stop(): Promise<void> } {
    return this.desktop.launch('/usr/bin/python3', ['-S', SCRIPT, 'fidget', String(x), String(y)]);
  }

  /** The keys and buttons that are down, such as `key 50` and `button 1`. */
  async down(): Promise<string[]> {
    return JSON.parse(await this.run('state')).down;
  }

  async pointer(): Promise<Point> {
    return JSON.parse(await this.run('state')).pointer;
  }

  private run(...args: string[]): Promise<string> {
    return this.desktop.run('/usr/bin/python3', ['-S', SCRIPT, ...args]);
  }
}
