import { readFile } from 'node:fs/promises';
import { BeamSearch } from './beam-search.js';
import { type DecodedLabel, decodeCtc, type Glyph, rivalsOf, toGlyphs } from './ctc.js';
import type { GrayImage } from './gray.js';
import { LetterModel } from './letter-model.js';
import { blackOnWhite, type LineFormat, pictureOf, sharpened } from './line-picture.js';
import { loadNetwork, type Network, onFirstUse } from './network.js';
import { fuseActivations } from './onnx/fuse-activations.js';
import { ownModelFile, ppOcrFile, type TesseractLanguage, tesseractFile } from './packages.js';
import { hasRarePrice, placesForSigns } from './prices.js';
import { withKnownWords } from './tesseract/known-words.js';
import { toOnnx } from './tesseract/to-onnx.js';
import { readTraineddata } from './tesseract/traineddata.js';
import type { TextLine } from './text-line.js';

export type Recogniser = (image: GrayImage, line: TextLine) => Promise<Glyph[]>;

/** As in training/samples.py. */
const OWN: LineFormat = { height: 24, capHeight: 13, baseline: 18.5, stretch: 1.1, margin: 0.7, frameWidth: 4 };
/** It reads narrowed characters as well as square ones, and its time goes by the width. Tesseract's model does not. */
const PP_OCR: LineFormat = { height: 48, capHeight: 27, baseline: 37, stretch: 0.75, margin: 0.5, frameWidth: 8 };
const TESSERACT: LineFormat = { height: 48, capHeight: 26, baseline: 37, stretch: 1, margin: 0.25, frameWidth: 3 };

/** Lengths are shares of the model's height. In a wider margin the models see quotes and full stops. */
function tesseractFormat(height: number, capHeight: number, baseline: number): LineFormat {
  return { ...TESSERACT, height, capHeight: capHeight * height, baseline: baseline * height, margin: 0.12 };
}

const TESSERACT_FORMATS: Partial<Record<TesseractLanguage, LineFormat>> = {
  ell: tesseractFormat(36, 0.58, 0.74),
  vie: tesseractFormat(36, 0.54, 0.74),
  ara: tesseractFormat(48, 0.44, 0.66),
  heb: tesseractFormat(36, 0.54, 0.74),
  tha: tesseractFormat(48, 0.52, 0.76),
  hin: tesseractFormat(48, 0.48, 0.72),
};

const SHARPENING = 1.2;
/** Where a dot or an accent tells two letters apart. */
const WITH_WORD_LIST: TesseractLanguage[] = ['ara', 'ell'];

/** For the project's own networks, which all take the same picture of a line. */
export async function runOnLine(network: Network, image: GrayImage, line: TextLine) {
  const { ink, width, area } = pictureOf(image, line, OWN);
  return { scores: await network({ data: ink, dims: [1, 1, OWN.height, width] }), area };
}

/** Latin, Cyrillic, digits and symbols. For Chinese, Japanese and Korean it only names the script. */
export async function loadOwnRecogniser(): Promise<Recogniser> {
  const network = await loadNetwork(await readFile(ownModelFile('recogniser.onnx')));
  const priceReader = onFirstUse(async () => loadNetwork(await readFile(ownModelFile('price-reader.onnx'))));
  const alphabet = ['', ...(await readFile(ownModelFile('alphabet.txt'), 'utf8')).trimEnd()];
  const search = new BeamSearch(alphabet, new LetterModel(await readFile(ownModelFile('letters.bin'))));
  const readBy = async (reader: Network, image: GrayImage, line: TextLine): Promise<Glyph[]> => {
    const { scores, area } = await runOnLine(reader, image, line);
    return search.decode(scores, area);
  };
  return async (image, line) => {
    const glyphs = await readBy(network, image, line);
    for (const place of placesForSigns(glyphs, line)) {
      const second = await readBy(await priceReader(), image, place);
      if (hasRarePrice(second)) return place === line ? second : readBy(await priceReader(), image, line);
    }
    return glyphs;
  };
}

export async function loadPpOcr(): Promise<Recogniser> {
  const network = await loadNetwork(fuseActivations(await readFile(ppOcrFile('ch_PP-OCRv4_rec_infer.onnx'))));
  const keys = await readFile(ppOcrFile('ppocr_keys_v1.txt'), 'utf8');
  const alphabet = ['', ...keys.split(/\r?\n/).filter(Boolean), ' '];
  return async (image, line) => {
    const { ink, width, area } = pictureOf(image, line, PP_OCR);
    const plane = blackOnWhite(ink, 2);
    const data = new Float32Array(3 * plane.length);
    for (let channel = 0; channel < 3; channel++) data.set(plane, channel * plane.length);
    return toGlyphs(decodeCtc(await network({ data, dims: [1, 3, PP_OCR.height, width] }), area), alphabet);
  };
}

/** Tesseract's line model alone, without its layout analysis. */
export async function loadTesseract(language: TesseractLanguage): Promise<Recogniser> {
  const { layers, blank, spellCodes, readWords } = readTraineddata(await readFile(tesseractFile(language)));
  const network = await loadNetwork(toOnnx(layers));
  const format = TESSERACT_FORMATS[language] ?? TESSERACT;
  const words = WITH_WORD_LIST.includes(language) ? readWords() : undefined;
  return async (image, line) => {
    const picture = pictureOf(image, line, format);
    const { width, area } = picture;
    const ink = format === TESSERACT ? picture.ink : sharpened(picture, SHARPENING);
    const scores = await network({ data: blackOnWhite(ink, 2.6), dims: [1, 1, format.height, width] });
    const labels = decodeCtc(scores, area, blank);
    if (!words) return spellCodes(labels);
    const spelled = (label: DecodedLabel): Glyph =>
      spellCodes([label])[0] ?? { text: '', x: label.x, confidence: label.confidence };
    const choices = labels.map((label) => ({ ...spelled(label), rivals: rivalsOf(scores, area, label).map(spelled) }));
    return withKnownWords(choices, words);
  };
}
