import * as field from '../../protocol/fields.js';
import { toMs } from '../../util/time.js';
import { checkedAgentChord } from '../act/editing-keys.js';
import { press } from '../act/press.js';
import { defineStep } from '../act/step-record.js';
import { withKeysAimed } from '../background/keys.js';
import { whyNotChord } from '../background/refusals.js';

export default defineStep({
  name: 'hold',
  summary: 'Holds a key or a chord down for a time.',
  checkSummary: 'Nothing: it is `sent`.',
  help: 'keys, seconds',
  fields: {
    keys: field.keyNames.describe('One chord: "ctrl+s" or ["ctrl", "s"]'),
    seconds: field.seconds,
  },
  audit: { keys: 'keys' },
  worksInWindow: () => true,
  validate: ({ keys }, context) => checkedAgentChord(keys, context),
  async run(batch, { keys, seconds }) {
    await press(batch, keys, { holdMs: toMs(seconds), withHeld: true });
    return { outcome: 'sent' };
  },
  whyNotInBackground: ({ keys }, context) => whyNotChord(keys, context),
  async runInBackground(batch, { keys, seconds }) {
    await withKeysAimed(batch, keys, () => press(batch, keys, { holdMs: toMs(seconds), withHeld: true }));
    return { outcome: 'sent' };
  },
});
