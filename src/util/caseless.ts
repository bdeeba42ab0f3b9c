/** Also folds the Turkish dotted and dotless i, and accents typed as one character or two. */
export function caseless(text: string): string {
  return text.normalize('NFC').replace(/[İı]/g, 'i').toLowerCase();
}
