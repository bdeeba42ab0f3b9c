import { randomBytes, randomInt } from 'node:crypto';
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import type { Size } from '../../util/geometry.js';

const FAMILY_LOCAL = 256;
const FAMILY_WILD = 65535;
/** Logins count from 0, SSH from 10, xvfb-run from 99 and GDM's greeter from 1024. */
const OWN_DISPLAYS = { first: 200, count: 800 };

export function isDisplayTaken(number: number): boolean {
  return existsSync(`/tmp/.X11-unix/X${number}`) || existsSync(`/tmp/.X${number}-lock`);
}

/** Any one of ours that is free, so that servers which start together seldom want the same. */
export function freeDisplay(): number {
  const { first, count } = OWN_DISPLAYS;
  const start = randomInt(count);
  const inTurn = Array.from({ length: count }, (_, step) => first + ((start + step) % count));
  const free = inTurn.find((number) => !isDisplayTaken(number));
  if (free === undefined) throw new Error('every display number is taken. Remove stale sockets from /tmp/.X11-unix.');
  return free;
}

/** Without a `display`, Xvfb takes the first free number. Either way it prints the number once it listens. */
export function xvfbArguments({ width, height }: Size, authority: string, display?: string): string[] {
  return [
    ...(display ? [display] : []),
    ...['-displayfd', '1', '-auth', authority, '-nolisten', 'tcp', '-noreset'],
    // The last pair turns off the screen saver, which would blank every screenshot after ten idle minutes.
    ...['-screen', '0', `${width}x${height}x24`, '-dpi', '96', '-s', '0'],
  ];
}

export function newCookie(): Buffer {
  return randomBytes(16);
}

/** Writes an Xauthority file. Xvfb does without the display's number, but some clients insist on it. */
export function writeAuthority(path: string, cookie: Buffer, displayNumber = ''): Promise<void> {
  const uint16 = (value: number): Buffer => Buffer.from([value >> 8, value & 0xff]);
  const fields = [hostname(), displayNumber, 'MIT-MAGIC-COOKIE-1'].map((text) => Buffer.from(text));
  const body = [...fields, cookie].flatMap((field) => [uint16(field.length), field]);
  const entries = [FAMILY_LOCAL, FAMILY_WILD].flatMap((family) => [uint16(family), ...body]);
  return writeFile(path, Buffer.concat(entries), { mode: 0o600 });
}
