import { checkedText } from '../../desktop/keyboard.js';
import * as field from '../../protocol/fields.js';
import { defineStep } from '../act/step-record.js';
import { TARGET_FIELDS, validateTarget } from '../act/target.js';
import { typeInto } from '../act/typing/type-into.js';
import { typeInBackground } from '../background/type.js';

const METHODS_IN_FRONT: Record<string, string> = {
  paste: "a paste borrows the person's clipboard",
  physical: 'method "physical" needs the real keyboard',
};

export default defineStep({
  name: 'type',
  summary:
    'Types text at the end of a field, or at the caret if no target is given. A line feed is Enter, and a tab is Tab.',
  checkSummary: 'That the field holds the text. A password, or a field that no tree describes, is `sent`.',
  help: 'text (\\n is Enter, \\t Tab), target?, replace?',
  fields: {
    text: field.text,
    ...TARGET_FIELDS,
    replace: field.boolean.default(false).describe('Replace what the field holds'),
    method: field.typingMethod.default('auto'),
  },
  audit: { text: 'length', method: 'value' },
  worksInWindow: () => true,
  mayOpenDialog: ({ text }) => /[\r\n]$/.test(text),
  async validate(step, context) {
    await validateTarget(step, context);
    checkedText(step, context);
  },
  run(batch, step) {
    batch.dialogHint = 'closes';
    return typeInto(batch, step);
  },
  whyNotInBackground: ({ method }) => METHODS_IN_FRONT[method],
  runInBackground: typeInBackground,
});
