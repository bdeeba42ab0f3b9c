/** A long value comes in parts. Offsets count characters, so that no part ends within one. */

/** About 6,000 tokens. */
export const PART_CHARACTERS = 20_000;

export interface Part {
  value: string;
  /** The offset of the next part. Absent in the last. */
  more?: number;
}

/** A part ends with a line, where that leaves it at least half its length. */
export function partOf(text: string, offset: number): Part {
  const rest = [...text].slice(offset);
  if (rest.length <= PART_CHARACTERS) return { value: rest.join('') };
  const lineEnd = rest.lastIndexOf('\n', PART_CHARACTERS - 1) + 1;
  const length = lineEnd > PART_CHARACTERS / 2 ? lineEnd : PART_CHARACTERS;
  return { value: rest.slice(0, length).join(''), more: offset + length };
}
