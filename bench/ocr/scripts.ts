// Scores for programs in other scripts: words read, and what becomes of lines that cannot be read.
import { UNREADABLE } from '../../src/ocr/types.js';
import { centreOf, type Line, overlap, type Sample, type Score, score } from './score.js';

const THAI_WORDS = new Intl.Segmenter('th', { granularity: 'word' });

/** As OCR is documented to write it. Thai has no spaces, so a dictionary parts its words, on both sides. */
function comparable({ text, box }: Line): Line {
  const written = text
    .normalize()
    .replace(/[\p{Cf}\ufffd]/gu, '')
    .replaceAll('…', '...')
    .replace(/[“”„]/g, '"')
    .replace(/[‘’]/g, "'")
    .replace(/\p{sc=Thai}+/gu, (run) => ` ${[...THAI_WORDS.segment(run)].map(({ segment }) => segment).join(' ')} `);
  return { text: written, box };
}

/** A word must match with all its marks and punctuation. */
export function scoreWords(items: Line[], sample: Sample): Score {
  return score(items.map(comparable), { ...sample, lines: sample.lines.map(comparable) });
}

const OTHER_LETTER = /(?!\p{sc=Latin})\p{L}/u;

export type Fate = 'reported' | 'nonsense' | 'passed over';

/** For each true line in an unreadable script. One word that is not on the screen there makes it nonsense. */
export function fatesOf(items: Line[], { lines }: Sample): Fate[] {
  const isInvented = ({ text, box }: Line): boolean => {
    const truth = lines
      .filter((line) => overlap(line.box, box))
      .map((line) => line.text)
      .join(' ');
    return (text.match(/[\p{L}\p{N}]+/gu) ?? []).some((word) => !truth.includes(word));
  };
  return lines
    .filter(({ text }) => OTHER_LETTER.test(text))
    .map((line) => {
      if (items.some((item) => overlap(centreOf(item.box), line.box) && isInvented(item))) return 'nonsense';
      // One report can span two neighbours in a row.
      const covers = ({ box: [x, y, width, height] }: Line): boolean =>
        overlap([x, y + height / 2, width, 0], line.box);
      return items.some((item) => item.text.includes(UNREADABLE) && covers(item)) ? 'reported' : 'passed over';
    });
}
