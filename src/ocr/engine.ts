import { readFile } from 'node:fs/promises';
import { CjkReader, hasCjk, looksJapanese } from './cjk.js';
import { restoreCyrillic } from './cyrillic.js';
import type { GrayImage } from './gray.js';
import { itemOf } from './items.js';
import { coversSmallText, withLargeText } from './large-text.js';
import { LineFinder } from './line-finder.js';
import { type Checkpoint, loadNetwork, onFirstUse } from './network.js';
import { ownModelFile } from './packages.js';
import { type Reading, ReadingCache } from './reading-cache.js';
import { inReadingOrder } from './reading-order.js';
import { loadOwnRecogniser } from './recognisers.js';
import { OtherScripts, withoutPieces } from './scripts/index.js';
import type { TextLine } from './text-line.js';
import type { OcrItem } from './types.js';

/** Pixels in, items out. It blocks its thread between checkpoints, so the server runs it in another process. */
export class Engine {
  private readonly finder = onFirstUse(async () => {
    return new LineFinder(await loadNetwork(await readFile(ownModelFile('line-finder.onnx'))));
  });
  private readonly recogniser = onFirstUse(loadOwnRecogniser);
  private readonly cjk = new CjkReader();
  private readonly scripts = new OtherScripts(this.recogniser);
  private readonly readings = new ReadingCache();

  async read(image: GrayImage, checkpoint: Checkpoint): Promise<OcrItem[]> {
    // Both, so that even a blank picture proves the installation.
    const [finder] = await Promise.all([this.finder(), this.recogniser()]);
    const items = await this.readLines(image, await finder.find(image, checkpoint), checkpoint);
    const large = (await finder.findLarge(image, checkpoint)).filter((line) => !coversSmallText(line, items));
    return inReadingOrder(withLargeText(items, await this.readLines(image, large, checkpoint)));
  }

  private async readLines(image: GrayImage, lines: TextLine[], checkpoint: Checkpoint): Promise<OcrItem[]> {
    const readings: Reading[] = [];
    const fresh: Reading[] = [];
    for (const line of lines) {
      const known = this.readings.get(image, line);
      if (known) {
        readings.push(known);
        continue;
      }
      await checkpoint();
      const recognise = await this.recogniser();
      fresh.push({ line, glyphs: restoreCyrillic(await recognise(image, line)) });
    }
    const revised = await this.scripts.reread(image, fresh, readings, checkpoint);
    // A label in Han characters alone is Japanese if the rest of the screen is.
    const amongJapanese = looksJapanese([...readings, ...fresh].flatMap(({ glyphs }) => glyphs));
    for (const reading of revised.filter(({ verdict }) => !verdict)) this.readings.set(image, reading);
    for (const reading of [...fresh, ...revised.filter(({ verdict }) => verdict)]) {
      // What would be dropped as an icon is not worth the larger models' time.
      const { glyphs, line, extent = line } = reading;
      if (hasCjk(glyphs) && itemOf(glyphs, extent, image)) {
        await checkpoint();
        reading.glyphs = await this.cjk.complete(image, extent, glyphs, amongJapanese);
      }
      this.readings.set(image, reading);
    }
    return withoutPieces([...readings, ...fresh]).flatMap((reading) => this.scripts.itemFor(reading, image) ?? []);
  }
}
