import { modifierOf, parseChord } from '../../input/key-names.js';
import * as field from '../../protocol/fields.js';
import type { Batch } from '../act/batch.js';
import { checkedAgentChord } from '../act/editing-keys.js';
import type { StepOutcome } from '../act/outcome.js';
import { press } from '../act/press.js';
import { defineStep } from '../act/step-record.js';
import { confirmField, withKeysAimed } from '../background/keys.js';
import { whyNotChord } from '../background/refusals.js';

/** Whether it is Ctrl or Cmd with one of these letters. */
function isShortcut(keys: string[], letters: string): boolean {
  const chord = parseChord(keys);
  const isCommand = chord.some((key) => ['ctrl', 'win'].includes(modifierOf(key) ?? ''));
  return isCommand && chord.some((key) => [...letters].includes(key.replace(/^Key/, '').toLowerCase()));
}

async function pressAndWatch(batch: Batch, { keys, repeat }: { keys: string[]; repeat: number }): Promise<StepOutcome> {
  await press(batch, keys, { repeat, withHeld: true });
  const effect = await batch.effect();
  if (parseChord(keys).some((key) => key === 'Enter' || key === 'Escape')) batch.dialogHint = 'closes';
  if (effect.outcome !== 'no_change') return effect;
  // The dialogs of Open, Save and Print often come late, from another process.
  if (isShortcut(keys, 'osp')) batch.dialogHint = 'opens';
  return isShortcut(keys, 'cx') ? { ...effect, detail: 'a copy or cut often draws nothing' } : effect;
}

export default defineStep({
  name: 'key',
  summary: 'Presses a key or a chord.',
  checkSummary: 'Only that something was drawn: it is `sent` or `no_change`.',
  help: 'keys, repeat?',
  fields: {
    keys: field.keyNames.describe('One chord: "ctrl+s" or ["ctrl", "s"]'),
    repeat: field.integer(1, 100).default(1),
  },
  audit: { keys: 'keys' },
  worksInWindow: () => true,
  mayOpenDialog: () => true,
  validate: ({ keys }, context) => checkedAgentChord(keys, context),
  run: pressAndWatch,
  whyNotInBackground: ({ keys }, context) => whyNotChord(keys, context),
  async runInBackground(batch, step) {
    const isEnter = step.repeat === 1 && parseChord(step.keys).join() === 'Enter';
    if (isEnter && (await confirmField(batch, batch.meantFocus))) return batch.effect();
    return withKeysAimed(batch, step.keys, () => pressAndWatch(batch, step));
  },
});
