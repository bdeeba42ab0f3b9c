const ORDER = 5;
const STEPS_PER_NAT = 12;
const UNKNOWN_COST = 14;

function hashOf(sequence: string): number {
  let hash = 0x811c9dc5;
  for (let index = sequence.length - 1; index >= 0; index--) {
    hash = Math.imul(hash ^ sequence.charCodeAt(index), 0x01000193);
  }
  return hash >>> 0;
}

/** The table has one entry for all ten digits, and the rarer currencies share the euro's. */
function standInFor(character: string): string {
  if (character <= '9') return character >= '0' ? '0' : character;
  return character > '~' && /[¢฿₠-₿]/.test(character) ? '€' : character;
}

/** How likely a character is after the four before it, in any language. training/letter_model.py makes the table. */
export class LetterModel {
  private readonly hashes: Uint32Array;
  private readonly costs: Uint8Array;
  private readonly backoffs: Uint8Array;
  /** By a hash's upper half, where the few that share it begin. */
  private readonly starts: Uint32Array;

  constructor(file: Uint8Array) {
    const count = file.length / 6;
    const { buffer } = new Uint8Array(file);
    this.hashes = new Uint32Array(buffer, 0, count);
    this.costs = new Uint8Array(buffer, 4 * count, count);
    this.backoffs = new Uint8Array(buffer, 5 * count, count);
    this.starts = new Uint32Array(2 ** 16).fill(count);
    for (let at = count - 1; at >= 0; at--) this.starts[(this.hashes[at] as number) >>> 16] = at;
  }

  /** The cost is a negative logarithm. The first context of a line is a space. */
  follow(context: string, character: string): { cost: number; context: string } {
    const sequence = context + standInFor(character);
    return { cost: this.costOf(sequence), context: sequence.slice(1 - ORDER) };
  }

  private costOf(sequence: string): number {
    if (sequence === '') return UNKNOWN_COST;
    const known = this.costs[this.indexOf(sequence)];
    if (known !== undefined) return known / STEPS_PER_NAT;
    return (this.backoffs[this.indexOf(sequence.slice(0, -1))] ?? 0) / STEPS_PER_NAT + this.costOf(sequence.slice(1));
  }

  private indexOf(sequence: string): number {
    const hash = hashOf(sequence);
    let at = this.starts[hash >>> 16] as number;
    while (at < this.hashes.length && (this.hashes[at] as number) < hash) at++;
    return this.hashes[at] === hash ? at : -1;
  }
}
