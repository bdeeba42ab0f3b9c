import { readClipboard, writeClipboard } from '../../desktop/clipboard.js';
import { requireDevice } from '../../platform/require.js';
import * as field from '../../protocol/fields.js';
import { defineStep } from '../act/step-record.js';
import { notConfirmed } from '../act/target-errors.js';

export default defineStep({
  name: 'copy',
  summary: 'Puts text on the clipboard.',
  checkSummary: 'That the clipboard holds the text.',
  help: 'text',
  fields: { text: field.text },
  audit: { text: 'length' },
  worksInWindow: () => false,
  validate: (_step, { backend }) => requireDevice(backend, 'clipboard'),
  whyNotInBackground: () => "it would replace what is on the person's clipboard",
  async run({ context }, { text }) {
    await writeClipboard(context, text);
    const lines = (each: string): string => each.replaceAll('\r\n', '\n');
    if (lines(await readClipboard(context)) === lines(text)) return { outcome: 'confirmed' };
    throw notConfirmed('The clipboard does not hold the text: another program has taken it over.');
  },
});
