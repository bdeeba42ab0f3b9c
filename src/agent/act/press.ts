import type { PressOptions } from '../../desktop/keyboard.js';
import { pressKeys } from '../../desktop/keyboard.js';
import { backgroundKindOf } from '../../desktop/window-input.js';
import { withoutModifiers } from '../../input/chords.js';
import type { Job } from '../../input/job.js';
import { parseChord } from '../../input/key-names.js';
import type { Element } from '../see/element.js';
import type { Batch } from './batch.js';
import { rulesToPress } from './editing-keys.js';

interface Options extends PressOptions {
  /** The keys are the caller's own, and go with the modifiers that it holds. Those would spoil a shortcut of ours. */
  withHeld?: boolean;
}

export async function press(
  batch: Batch,
  keys: string | string[],
  { withHeld, ...options }: Options = {},
): Promise<void> {
  const chord = parseChord(keys);
  const policy = await rulesToPress(chord, batch.context, () => elementsInFront(batch));
  const send = (job: Job) => pressKeys({ ...job, policy }, chord, options);
  await batch.send((job) => (withHeld ? send(job) : withoutModifiers(job, () => send(job))), backgroundKindOf(chord));
}

/** A tree shows the focus only while its window has it. */
async function elementsInFront(batch: Batch): Promise<Element[]> {
  await batch.prepare();
  return (await batch.view('tree')).elements;
}
