const LETTERS = 26;

export interface Address {
  row: number;
  column: number;
}

/** From 0, for a name such as `B7`. */
export function addressOf(name: string | undefined): Address | undefined {
  const [, letters, digits] = /^([A-Z]+)(\d+)/.exec(name ?? '') ?? [];
  if (!letters) return undefined;
  const column = [...letters].reduce((sum, letter) => sum * LETTERS + Number.parseInt(letter, 36) - 9, 0);
  return { row: Number(digits) - 1, column: column - 1 };
}

export function columnName(column: number): string {
  const letter = String.fromCharCode(65 + (column % LETTERS));
  return column < LETTERS ? letter : columnName(Math.floor(column / LETTERS) - 1) + letter;
}
