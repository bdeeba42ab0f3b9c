import { checkedText } from '../../desktop/keyboard.js';
import { invalidArgument } from '../../protocol/errors.js';
import * as field from '../../protocol/fields.js';
import { atMostOne } from '../act/field-rules.js';
import { defineStep } from '../act/step-record.js';
import { TARGET_FIELDS, validateTarget } from '../act/target.js';
import { isPlainEntry } from '../act/typing/next-field.js';
import { typeSecret, typeSecretInBackground } from '../act/typing/secret-entry.js';
import { typeInto } from '../act/typing/type-into.js';
import { typeInBackground } from '../background/type.js';

const METHODS_IN_FRONT: Record<string, string> = {
  paste: "a paste borrows the person's clipboard",
  physical: 'method "physical" needs the real keyboard',
};

export default defineStep({
  name: 'type',
  summary:
    'Types text, or a stored secret, at the end of a field, or at the caret if no target is given. A line feed is Enter, and a tab is Tab.',
  checkSummary: 'That the field holds the text. A password, or a field that no tree describes, is `sent`.',
  help: 'text (\\n is Enter, \\t Tab) or secret (its name), target?, replace?',
  fields: {
    text: field.text.optional(),
    secret: field.name.optional().describe('In place of text: the name of a secret that the person has stored'),
    ...TARGET_FIELDS,
    replace: field.boolean.default(false).describe('Replace what the field holds'),
    method: field.typingMethod.default('auto'),
  },
  audit: { text: 'length', secret: 'presence', method: 'value' },
  worksInWindow: () => true,
  mayOpenDialog: ({ text = '' }) => /[\r\n]$/.test(text),
  mayJoinFieldRun: isPlainEntry,
  checkFields(step) {
    atMostOne(step, ['text', 'secret']);
    if (step.secret === undefined && step.text === undefined) throw invalidArgument('text', 'is required, or secret');
    // A paste shows it to every clipboard manager, and physical keys are written to the journal.
    if (step.secret !== undefined && (step.method === 'paste' || step.method === 'physical')) {
      throw invalidArgument('method', 'a secret is typed only with "keys"');
    }
  },
  async validate(step, context) {
    await validateTarget(step, context);
    const { text = '', secret, method } = step;
    if (secret === undefined) checkedText({ text, method }, context);
    else await context.secrets.fetch(secret, context.signal);
  },
  run(batch, { text = '', secret, ...step }) {
    batch.dialogHint = 'closes';
    return secret === undefined ? typeInto(batch, { ...step, text }) : typeSecret(batch, { ...step, secret });
  },
  whyNotInBackground: ({ method }) => METHODS_IN_FRONT[method],
  runInBackground: (batch, { text = '', secret, ...step }) =>
    secret === undefined
      ? typeInBackground(batch, { ...step, text })
      : typeSecretInBackground(batch, { ...step, secret }),
});
