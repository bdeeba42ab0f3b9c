import { MAX_EXTRAS } from './keymap.js';

/** How long after a key was sent a busy program may still have to read it. */
const UNREAD_MS = 10_000;

/**
 * Which character each spare place of our keymap holds. A Wayland program gets keymaps in order with the keys, but an
 * X11 one reads every key by the newest, so a place is given to another character as late as possible.
 */
export class ExtraCharacters {
  readonly characters: string[] = Array(MAX_EXTRAS).fill('');
  private readonly usedAt: number[] = Array(MAX_EXTRAS).fill(Number.NEGATIVE_INFINITY);

  /** Whether they can all have a place without changing a key that may be unread. */
  haveRoomFor(wanted: string[], now = performance.now()): boolean {
    const free = this.placesBesides(wanted).filter((place) => now - (this.usedAt[place] as number) > UNREAD_MS);
    return this.missing(wanted).length <= free.length;
  }

  /** As many as fit, from the first. */
  add(all: string[]): void {
    const wanted = [...new Set(all)].slice(0, MAX_EXTRAS);
    const places = this.placesBesides(wanted);
    for (const [index, character] of this.missing(wanted).entries())
      this.characters[places[index] as number] = character;
  }

  noteUse(character: string, now = performance.now()): void {
    const place = this.characters.indexOf(character);
    if (place >= 0) this.usedAt[place] = now;
  }

  private missing(wanted: string[]): string[] {
    return [...new Set(wanted)].filter((character) => !this.characters.includes(character));
  }

  /** The longest unused first. */
  private placesBesides(wanted: string[]): number[] {
    const places = this.characters.flatMap((character, place) => (wanted.includes(character) ? [] : place));
    return places.sort((a, b) => (this.usedAt[a] as number) - (this.usedAt[b] as number) || a - b);
  }
}
