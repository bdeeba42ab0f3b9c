/** Forms of a text in which small differences do not count. */

export const ELLIPSIS = /(…|\.\.\.)(\t|$)/;
const SHORTCUT_HINT = /(?<=\S) \((F\d{1,2}|(Ctrl|Alt|Shift)\+[^()]+)\)$/;
/** Most texts are like this, and a long page has thousands. */
const ONLY_CASE_TO_FOLD = /^[A-Za-z\d]+([ .,-][A-Za-z\d]+)*$/;

/** In decomposed text: accents, and the vowel signs and lengthening strokes that Hebrew and Arabic can do without. */
export const ACCENTS = /[\u0300-\u036f\u05b0-\u05bd\u05c1\u05c2\u064b-\u0652]|\u0640/g;

/** Without case, accents, mnemonics, shortcut hints, and the punctuation that ends a caption. */
export function fold(text: string): string {
  if (ONLY_CASE_TO_FOLD.test(text)) return text.toLowerCase();
  return text
    .replace(/\t.*$|\([&_]?[A-Z]\)(?=[.…:]*$)|[&_](?=\p{L})/gu, '')
    .replace(SHORTCUT_HINT, '')
    .normalize('NFKD')
    .replace(ACCENTS, '')
    .replace(/\p{Cf}/gu, '')
    .toLowerCase()
    .replace(/ı/g, 'i')
    .replace(/[‘’]/g, "'")
    .replace(/\s+/g, ' ')
    .replace(/(?<=[^\s.:*])[\s.:*]+$/, '')
    .trim();
}

/** The same for texts that OCR confuses. It reads the round ends of a button as brackets. */
export function outline(folded: string): string {
  return folded
    .replace(/\s|^[([]|[)\]]$/g, '')
    .replace(/[1il|]/g, 'l')
    .replace(/0/g, 'o')
    .replace(/rn/g, 'm');
}

/** Scripts that put no spaces between words have no word edges to respect. Nor have the marks of kana and emoji. */
const WORD_CHARACTER =
  /(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{VS}\p{Me}]|\u3099|\u309a)[\p{L}\p{M}\p{N}]/u;
/** Thai writes these vowels before their consonant. One is all that tells "turn on" (เปิด) from "turn off" (ปิด). */
const LEADING_VOWEL = /[เ-ไ]/;

/** Whether two characters that stand side by side are of one word. */
export function joinsWord(left = '', right = ''): boolean {
  return LEADING_VOWEL.test(left) ? right !== '' : WORD_CHARACTER.test(left) && WORD_CHARACTER.test(right);
}

/** `endJoiner` is the kind of character that must not run on from the end of the part. */
export function holdsWords(text: string, part: string, endJoiner = WORD_CHARACTER): boolean {
  const joins = (kind: RegExp, left = '', right = ''): boolean => kind.test(left) && kind.test(right);
  for (let at = text.indexOf(part); at >= 0 && part; at = text.indexOf(part, at + 1)) {
    if (!joinsWord(text[at - 1], part[0]) && !joins(endJoiner, part.at(-1), text[at + part.length])) return true;
  }
  return false;
}
