/** Reads the line model out of a Tesseract `.traineddata.gz` file with 8-bit weights. */
import { gunzipSync } from 'node:zlib';
import type { DecodedLabel, Glyph } from '../ctc.js';
import { ByteReader } from './byte-reader.js';
import { readWordList, type WordList } from './word-list.js';

/** One row for each output. A row's last value is the bias. */
export type Matrix = Float32Array[];

export type Layer =
  | { type: 'Tanh' | 'Softmax'; weights: Matrix }
  | { type: 'Maxpool'; size: number[] }
  | { type: 'LSTM' | 'SummLSTM'; inputs: number; reversed: boolean; gates: Matrix[] };

interface LineModel {
  layers: Layer[];
  blank: number;
  spellCodes(emissions: DecodedLabel[]): Glyph[];
  readWords(): WordList;
}

/** Positions in the file's table of contents. */
const SECTION = { network: 17, words: 19, characters: 21, codes: 22 };
const HAS_LEARNING_RATES = 64;

function readMatrix(reader: ByteReader): Matrix {
  reader.byte(); // Storage mode.
  const [rows, columns] = [reader.integer(), reader.integer()];
  reader.byte(); // The value of an empty cell.
  const values = new Int8Array(reader.bytes(rows * columns));
  const scales = reader.list(() => reader.double());
  return scales.slice(0, rows).map((scale, row) => {
    return new Float32Array(values.subarray(row * columns, (row + 1) * columns)).map((value) => value * scale);
  });
}

function readLayers(reader: ByteReader, reversed = false): Layer[] {
  reader.byte(); // Zero: the type follows by name.
  const type = reader.string();
  reader.bytes(2); // Training state.
  const [flags, inputs] = [reader.integer(), reader.integer()];
  reader.bytes(8); // Numbers of outputs and of weights.
  reader.string(); // Name.
  switch (type) {
    case 'Series':
    case 'RTLReversed':
    case 'XYTranspose': {
      const layers = reader.list(() => readLayers(reader, reversed || type === 'RTLReversed')).flat();
      if (flags & HAS_LEARNING_RATES) reader.list(() => reader.bytes(4));
      return layers;
    }
    case 'Input':
    case 'Convolve':
      // Shapes. `Convolve` only gathers 3x3 pixels for the `Tanh` after it.
      reader.bytes(type === 'Input' ? 20 : 8);
      return [];
    case 'Maxpool':
      return [{ type, size: [reader.integer(), reader.integer()].reverse() }];
    case 'Tanh':
    case 'Softmax':
      return [{ type, weights: readMatrix(reader) }];
    case 'LSTM':
    case 'SummLSTM':
      reader.integer(); // A gate's number of inputs.
      return [{ type, inputs, reversed, gates: Array.from({ length: 4 }, () => readMatrix(reader)) }];
    default:
      throw new Error(`Tesseract's ${type} layer is not supported`);
  }
}

function charactersOf(table: string): string[] {
  const [_count, _space, _joined, _broken, ...rows] = table.split('\n');
  return [' ', '', '', ...rows.map((row) => row.split(' ')[0] as string)];
}

/** The model spells a character as a few codes, such as the parts of a Hangul syllable. */
function readSpellings(reader: ByteReader, characters: string[]): Map<string, string> {
  const codes = reader.list(() => {
    reader.byte(); // Whether the character is its own normal form.
    return reader.list(() => reader.integer()).join();
  });
  // Reversed, so that the first of several characters with one spelling wins.
  return new Map(codes.map((code, index) => [code, characters[index] ?? ''] as const).reverse());
}

function spellCodes(emissions: DecodedLabel[], spellings: Map<string, string>, longest: number): Glyph[] {
  const glyphs: Glyph[] = [];
  for (let start = 0; start < emissions.length; start++) {
    for (let length = longest; length > 0; length--) {
      const parts = emissions.slice(start, start + length);
      const text = spellings.get(parts.map((part) => part.label).join());
      if (!text) continue;
      const x = parts.reduce((sum, part) => sum + part.x, 0) / parts.length;
      glyphs.push({ text, x, confidence: Math.min(...parts.map((part) => part.confidence)) });
      start += parts.length - 1;
      break;
    }
  }
  return glyphs;
}

export function readTraineddata(compressed: Buffer): LineModel {
  const file = gunzipSync(compressed);
  const offsetOf = (section: number): number => Number(file.readBigInt64LE(4 + 8 * section));
  const reader = new ByteReader(file, offsetOf(SECTION.network));
  const layers = readLayers(reader);
  reader.string(); // The network's description.
  reader.bytes(12); // Training counters.
  const blank = reader.integer();
  const characters = charactersOf(file.toString('utf8', offsetOf(SECTION.characters), offsetOf(SECTION.codes)));
  const spellings = readSpellings(new ByteReader(file, offsetOf(SECTION.codes)), characters);
  const longest = Math.max(...[...spellings.keys()].map((code) => code.split(',').length));
  return {
    layers,
    blank,
    spellCodes: (emissions) => spellCodes(emissions, spellings, longest),
    readWords: () => readWordList(new ByteReader(file, offsetOf(SECTION.words)), characters),
  };
}
