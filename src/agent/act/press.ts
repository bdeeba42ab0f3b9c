import type { PressOptions } from '../../desktop/keyboard.js';
import { pressKeys } from '../../desktop/keyboard.js';
import { parseChord } from '../../input/key-names.js';
import type { Batch } from './batch.js';

export function press(batch: Batch, keys: string | string[], options?: PressOptions): Promise<void> {
  const chord = parseChord(keys);
  return batch.send((job) => pressKeys(job, chord, options));
}
