/** Where a model hesitates between letters, as between Arabic ones that differ by a dot, its word list settles it. */
import { RIGHT_TO_LEFT_LETTER } from '../../util/direction.js';
import type { Glyph } from '../ctc.js';
import type { WordList } from './word-list.js';

/** A glyph, with the other things that its place may hold. An empty text is nothing. */
export interface Choice extends Glyph {
  rivals: { text: string; confidence: number }[];
}

/** How much less likely than the plain reading a known word may be. The limit keeps names as they stand. */
const LEAST_ODDS = 0.01;
/** Almost any word is a known one without one of its letters. */
const LEAST_NOTHING = 0.2;
/** At a screen's sizes the dots run together, and the model is often sure of the wrong one. */
const SAME_BUT_FOR_DOTS = ['نتث', 'بي', 'فق'];
const TWIN_ODDS = 0.02;
const UNDOTTED_FAVOUR = 50;
const LETTER = /^[\p{L}\p{M}]/u;
const MOST_SPELLINGS = 64;

interface Spelling {
  glyphs: Glyph[];
  odds: number;
}

function optionsFor(choice: Choice): Choice['rivals'] {
  const rivals = choice.rivals.filter(({ text, confidence }) =>
    text ? LETTER.test(text) : confidence >= LEAST_NOTHING,
  );
  const twins = [...(SAME_BUT_FOR_DOTS.find((group) => choice.text && group.includes(choice.text)) ?? '')];
  const unnamed = twins.filter(
    (text) => ![choice, ...rivals].some((each) => each.text === text && each.confidence > TWIN_ODDS),
  );
  return [choice, ...rivals, ...unnamed.map((text) => ({ text, confidence: TWIN_ODDS }))];
}

/** Egyptian print leaves the dots off a final ي, and so the model and its list often do. Programs do not. */
function favourOf(read: string, rival: string): number {
  return read === 'ى' && rival === 'ي' ? UNDOTTED_FAVOUR : 1;
}

/** The likeliest first. */
function spellingsOf(word: readonly Choice[]): Spelling[] {
  let spellings: Spelling[] = [{ glyphs: [], odds: 1 }];
  for (const choice of word) {
    spellings = spellings
      .flatMap(({ glyphs, odds }) =>
        optionsFor(choice).map(({ text, confidence }) => ({
          glyphs: text ? [...glyphs, { text, x: choice.x, confidence: choice.confidence }] : glyphs,
          odds:
            odds *
            (text === choice.text ? 1 : Math.min(1, confidence / choice.confidence) * favourOf(choice.text, text)),
        })),
      )
      .filter(({ odds }) => odds >= LEAST_ODDS)
      .sort((a, b) => b.odds - a.odds)
      .slice(0, MOST_SPELLINGS);
  }
  return spellings;
}

function settled(word: readonly Choice[], isListed: WordList): Glyph[] {
  const isKnown = ({ glyphs }: Spelling): boolean => {
    const letters = glyphs.map(({ text }) => text).filter((text) => !/^\p{M}$/u.test(text));
    return isListed(RIGHT_TO_LEFT_LETTER.test(letters[0] ?? '') ? letters.reverse() : letters);
  };
  const spellings = spellingsOf(word);
  const known = spellings.find(isKnown);
  // So that it counts for more in a vote.
  if (known) return known.glyphs.map((glyph) => ({ ...glyph, isKnown: true }));
  return (spellings[0] as Spelling).glyphs;
}

export function withKnownWords(choices: readonly Choice[], isListed: WordList): Glyph[] {
  const glyphs: Glyph[] = [];
  let word: Choice[] = [];
  for (const choice of choices) {
    if (LETTER.test(choice.text)) {
      word.push(choice);
      continue;
    }
    glyphs.push(...settled(word, isListed), { text: choice.text, x: choice.x, confidence: choice.confidence });
    word = [];
  }
  return [...glyphs, ...settled(word, isListed)];
}
