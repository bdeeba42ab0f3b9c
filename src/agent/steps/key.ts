import * as field from '../../protocol/fields.js';
import { checkedAgentChord } from '../act/editing-keys.js';
import { press } from '../act/press.js';
import { defineStep } from '../act/step-record.js';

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
  validate: ({ keys }, context) => checkedAgentChord(keys, context),
  async run(batch, { keys, repeat }) {
    await press(batch, keys, { repeat });
    return batch.effect();
  },
});
