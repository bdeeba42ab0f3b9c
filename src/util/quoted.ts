/** JSON leaves these as they are, though they break a line, reverse it or hide text in it. */
const DECEPTIVE = /[\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu;

function escaped(character: string): string {
  const units = character.split('').map((unit) => unit.charCodeAt(0).toString(16).padStart(4, '0'));
  return units.map((unit) => `\\u${unit}`).join('');
}

/** Screen text as one JSON string, so that it cannot pose as a line of ours. What is cut off is counted outside it. */
export function quoted(text: string, most = Number.POSITIVE_INFINITY, keep: 'start' | 'end' = 'start'): string {
  const characters = [...text];
  const cut = characters.length - most;
  if (cut <= 0) return JSON.stringify(text).replace(DECEPTIVE, escaped);
  if (keep === 'end') return `(${cut} more)…${quoted(characters.slice(cut).join(''))}`;
  return `${quoted(characters.slice(0, most).join(''))}…(${cut} more)`;
}
