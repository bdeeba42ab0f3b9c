import { namedWindow } from '../../desktop/find-window.js';
import type { WindowInfo } from '../../platform/types.js';
import { whichWindow } from '../../protocol/operations/agent.js';
import { exactlyOne } from '../act/field-rules.js';
import { defineStep } from '../act/step-record.js';

export default defineStep({
  name: 'focus',
  summary: 'Brings a window to the front. Later steps work in it.',
  checkSummary: 'That the window has the focus.',
  help: 'hwnd or title',
  fields: whichWindow,
  audit: {},
  worksInWindow: () => false,
  validate: (step) => exactlyOne(step, ['hwnd', 'title']),
  whyNotInBackground: () => "it would take the person's focus",
  async run(batch, step) {
    batch.enter((await namedWindow(batch.context, step)) as WindowInfo);
    await batch.job();
    return { outcome: 'confirmed' };
  },
});
