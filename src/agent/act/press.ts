import type { PressOptions } from '../../desktop/keyboard.js';
import { pressKeys } from '../../desktop/keyboard.js';
import { backgroundKindOf } from '../../desktop/window-input.js';
import { parseChord } from '../../input/key-names.js';
import type { Element } from '../see/element.js';
import type { Batch } from './batch.js';
import { rulesToPress } from './editing-keys.js';

export async function press(batch: Batch, keys: string | string[], options?: PressOptions): Promise<void> {
  const chord = parseChord(keys);
  const policy = await rulesToPress(chord, batch.context, () => elementsInFront(batch));
  await batch.send((job) => pressKeys({ ...job, policy }, chord, options), backgroundKindOf(chord));
}

/** A tree shows the focus only while its window has it. */
async function elementsInFront(batch: Batch): Promise<Element[]> {
  await batch.prepare();
  return (await batch.view('tree')).elements;
}
