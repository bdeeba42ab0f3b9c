/** For a person to read. It has at most `most` characters, the last of which is an ellipsis if any were cut. */
export function shorten(text: string, most: number): string {
  // A character is one or two units, and the text may be a whole document.
  const characters = [...text.slice(0, 2 * most + 2)];
  return characters.length > most ? `${characters.slice(0, most - 1).join('')}…` : text;
}
