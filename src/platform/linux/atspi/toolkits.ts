/** The quirks of toolkits. A `toolkit` is a name and a version, as `Element.toolkit` gives them. */
import type { Element } from './element.js';

export function isChromium(toolkit: string): boolean {
  return toolkit.startsWith('Chromium');
}

export function isFirefox(toolkit: string): boolean {
  return toolkit.startsWith('Gecko');
}

export function isJava(toolkit: string): boolean {
  return toolkit.startsWith('J2SE');
}

export function isQt(toolkit: string): boolean {
  return toolkit.startsWith('Qt ');
}

export function isGtk2(toolkit: string): boolean {
  return toolkit.startsWith('GAIL');
}

export function isGtk(toolkit: string): boolean {
  return /^gtk /i.test(toolkit);
}

/** Earlier versions spell their name in lower case. */
export function isGtk4(toolkit: string): boolean {
  return toolkit.startsWith('GTK ');
}

export function isGtk3(toolkit: string): boolean {
  return isGtk(toolkit) && !isGtk4(toolkit);
}

/** From 4.10 on. */
export function isGtk410OrLater(toolkit: string): boolean {
  return /^GTK 4\.\d\d/.test(toolkit);
}

/** Early GTK 4 names a nameless widget after its class, and a button twice over, as in `_Open Open`. */
export function tidyGtk4Name(name: string): string {
  if (/^(Gtk|Adw)[A-Z]\w+$/.test(name)) return '';
  const plain = name.replace('_', '');
  const half = plain.slice(0, (plain.length - 1) / 2);
  return plain === `${half} ${half}` ? half : name;
}

/** Early GTK 4 shows a popover by this name alone. */
export const POPOVER_CONTENT = 'GtkPopoverContent';

export function isBrowser(toolkit: string): boolean {
  return isChromium(toolkit) || isFirefox(toolkit);
}

/** The text of a libadwaita row is that of the field in it, even a password. */
export function mayEchoPassword(kind: string, toolkit: string): boolean {
  return isGtk4(toolkit) && kind === 'list-item';
}

const MASK = /^[●•]+$/;

/** AT-SPI's name for the role. GTK 4 can pass a masked field off as a plain one, and give its text or its mask. */
export async function kindOf(element: Element, toolkit: string): Promise<string> {
  const kind = await element.role();
  // Qt's lists are all for choosing from.
  if (isQt(toolkit) && kind === 'list') return 'list-box';
  if (!isGtk4(toolkit) || (kind !== 'text' && kind !== 'entry')) return kind;
  const [first, drawn] = await Promise.all([element.text(0, 1), element.firstDrawn()]);
  if (first && MASK.test(first) && MASK.test((await element.text(0, -1)) ?? first)) return 'password-text';
  return first === '' || (first !== undefined && drawn?.startsWith(first)) ? kind : 'password-text';
}
