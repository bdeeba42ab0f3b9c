import { randomBytes } from 'node:crypto';
import type { Writable } from 'node:stream';

/** A multiple of three, so that a stand-in is base64 with no padding. */
const STAND_IN_BYTES = 18;

/** Whole, or in the pieces that it was made or received in, as joining them would cost more than sending them. */
export type Base64 = string | (string | Buffer)[];

/**
 * Carries pictures past the MCP library, which would decode each to check it, and then scan and copy it twice more.
 * It is given a short random text, for which the picture is put in as the message is written.
 */
export class StandIns {
  private readonly pictures = new Map<string, Base64>();

  get isEmpty(): boolean {
    return this.pictures.size === 0;
  }

  of(base64: Base64): string {
    const standIn = randomBytes(STAND_IN_BYTES).toString('base64');
    this.pictures.set(standIn, base64);
    return standIn;
  }

  /** Writes whole messages with their pictures. Like `output.write`, it gives false if that is full. */
  write(output: Writable, messages: string): boolean {
    const found = [...this.pictures]
      .map(([standIn, picture]) => ({ standIn, picture, at: messages.indexOf(standIn) }))
      .filter(({ at }) => at >= 0)
      .sort((a, b) => a.at - b.at);
    let written = 0;
    output.cork();
    for (const { standIn, picture, at } of found) {
      output.write(messages.slice(written, at));
      for (const piece of [picture].flat()) output.write(piece, 'latin1');
      written = at + standIn.length;
      this.pictures.delete(standIn);
    }
    const hasRoom = output.write(messages.slice(written));
    output.uncork();
    return hasRoom;
  }
}
