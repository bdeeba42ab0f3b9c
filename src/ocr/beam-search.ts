/** CTC prefix search. Where the picture leaves a choice, such as I or l, the letter model settles it. */
import type { Rect } from '../util/geometry.js';
import type { Glyph } from './ctc.js';
import type { LetterModel } from './letter-model.js';
import type { Tensor } from './network.js';

const BEAM_WIDTH = 6;
/** A label less likely than this is never chosen, so that clear text is read as it stands, however odd. */
const LEAST_PROBABILITY = 0.003;
const LETTER_WEIGHT = 0.5;
/** The network already knows how rare a character is. This share of its rarity is not counted twice. */
const RARITY_REFUND = 0.8;
/** In nats. The limit keeps names and codes readable. */
const [CHARACTER_COST, MAX_COST] = [0.5, 4];
const BLANK = 0;

/** One reading of the frames so far, as its last character and a link to the rest. */
interface Prefix extends Glyph {
  label: number;
  before: Prefix | undefined;
  longer: Map<number, Prefix>;
  context: string;
  /** The letter model's factor for the last character. */
  prior: number;
}

/** The weight of the paths that spell a prefix, by whether they end on a blank or on its last character. */
type Beam = Map<Prefix, { closed: number; open: number }>;

function emptyPrefix(): Prefix {
  return { text: '', x: 0, confidence: 1, label: BLANK, before: undefined, longer: new Map(), context: ' ', prior: 1 };
}

function candidates(scores: Float32Array): number[] {
  const labels: number[] = [];
  // The common letters come first, and most often leave nothing for the rest.
  for (let label = 0, rest = 1; label < scores.length && rest >= LEAST_PROBABILITY; label++) {
    if ((scores[label] as number) >= LEAST_PROBABILITY) labels.push(label);
    rest -= scores[label] as number;
  }
  return labels;
}

function add(beam: Beam, prefix: Prefix, end: 'closed' | 'open', weight: number): void {
  const paths = beam.get(prefix) ?? { closed: 0, open: 0 };
  paths[end] += weight;
  beam.set(prefix, paths);
}

/** After a frame that is surely blank, as most are, the same readings stand in the same order. */
function close(beam: Beam): void {
  for (const paths of beam.values()) {
    paths.closed += paths.open;
    paths.open = 0;
  }
}

/** The best few, best first, scaled so that long lines do not underflow. */
function pruned(beam: Beam): Beam {
  const ranked = [...beam].sort(([, a], [, b]) => b.closed + b.open - a.closed - a.open).slice(0, BEAM_WIDTH);
  const best = ranked[0]?.[1];
  const scale = best ? best.closed + best.open : 1;
  const kept: Beam = new Map();
  for (const [prefix, { closed, open }] of ranked) {
    if (closed + open > scale * 1e-4) kept.set(prefix, { closed: closed / scale, open: open / scale });
  }
  return kept;
}

export class BeamSearch {
  private readonly rarities: number[];

  constructor(
    private readonly alphabet: readonly string[],
    private readonly letters: LetterModel,
  ) {
    this.rarities = alphabet.map((text) => letters.follow('', text).cost);
  }

  /** The frames span `area` from left to right. */
  decode({ data }: Tensor, area: Rect): Glyph[] {
    const labels = this.alphabet.length;
    const frames = data.length / labels;
    let beam: Beam = new Map();
    add(beam, emptyPrefix(), 'closed', 1);
    for (let frame = 0; frame < frames; frame++) {
      const x = area.x + ((frame + 0.5) * area.width) / frames;
      if ((data[frame * labels + BLANK] as number) > 1 - LEAST_PROBABILITY) close(beam);
      else beam = this.advance(beam, data.subarray(frame * labels, (frame + 1) * labels), x);
    }
    const glyphs: Glyph[] = [];
    for (let prefix = this.bestEnding(beam); prefix?.before; prefix = prefix.before) {
      glyphs.push({ text: prefix.text, x: prefix.x, confidence: prefix.confidence });
    }
    return glyphs.reverse();
  }

  private advance(beam: Beam, scores: Float32Array, x: number): Beam {
    const next: Beam = new Map();
    for (const label of candidates(scores)) {
      const probability = scores[label] as number;
      for (const [prefix, { closed, open }] of beam) {
        if (label === BLANK) {
          add(next, prefix, 'closed', (closed + open) * probability);
          continue;
        }
        const repeats = label === prefix.label;
        if (repeats && open > 0) add(next, prefix, 'open', open * probability);
        const weight = repeats ? closed : closed + open;
        if (weight === 0) continue;
        const longer = this.extend(prefix, label);
        if (probability > longer.confidence) Object.assign(longer, { x, confidence: probability });
        add(next, longer, 'open', weight * probability * longer.prior);
      }
    }
    return pruned(next);
  }

  private extend(before: Prefix, label: number): Prefix {
    let prefix = before.longer.get(label);
    if (!prefix) {
      const text = this.alphabet[label] as string;
      const { cost, context } = this.letters.follow(before.context, text);
      const rarity = this.rarities[label] as number;
      const prior = Math.exp(-LETTER_WEIGHT * Math.min(MAX_COST, CHARACTER_COST + cost - RARITY_REFUND * rarity));
      prefix = { text, x: 0, confidence: 0, label, before, longer: new Map(), context, prior };
      before.longer.set(label, prefix);
    }
    return prefix;
  }

  /** A line ends as a word does. */
  private bestEnding(beam: Beam): Prefix | undefined {
    const endings: Beam = new Map();
    for (const [prefix, { closed, open }] of beam) {
      const prior = prefix.before ? this.extend(prefix, this.alphabet.indexOf(' ')).prior : 1;
      add(endings, prefix, 'closed', (closed + open) * prior);
    }
    return pruned(endings).keys().next().value;
  }
}
