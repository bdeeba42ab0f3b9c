import { tapKeys } from '../../input/chords.js';
import { catchUp } from '../../input/job.js';
import { parseChord } from '../../input/key-names.js';
import { toMs } from '../../util/time.js';
import type { Batch, StepRunner } from '../act/batch.js';

export function press(batch: Batch, keys: string | string[], repeat = 1): Promise<void> {
  const chord = parseChord(keys);
  return batch.send(async (job) => {
    for (let count = 0; count < repeat; count++) {
      // An Enter that opens a dialog must not be followed by one that answers it.
      if (count > 0) await catchUp(job);
      await tapKeys(job, chord);
    }
  });
}

export const keyStep: StepRunner = async (batch, { keys = [], repeat }) => {
  await press(batch, keys, repeat);
  return batch.effect();
};

export const holdStep: StepRunner = async (batch, { keys = [], seconds }) => {
  await batch.send((job) => tapKeys(job, parseChord(keys), toMs(seconds)));
  return { outcome: 'sent' };
};
