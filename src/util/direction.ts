export const RIGHT_TO_LEFT_LETTER = /(?=\p{L})[\p{sc=Arabic}\p{sc=Hebrew}]/u;

/** Whether a third of its words are Arabic or Hebrew. Their labels often hold names in Latin letters. */
export function isRightToLeft(text: string): boolean {
  if (!RIGHT_TO_LEFT_LETTER.test(text)) return false;
  const words = text.split(/\s+/).filter((word) => /\p{L}/u.test(word));
  return 3 * words.filter((word) => RIGHT_TO_LEFT_LETTER.test(word)).length >= words.length;
}
