import { invalidArgument } from '../../protocol/errors.js';
import * as field from '../../protocol/fields.js';
import { MenuWalk } from '../act/menus/walk.js';
import { defineStep } from '../act/step-record.js';
import { hasTarget, TARGET_FIELDS, validateTarget } from '../act/target.js';
import { runMenuPath } from '../background/menu.js';

export default defineStep({
  name: 'menu',
  summary:
    "Walks the menu bar or, with a target, that target's context menu, and chooses the last item. A path that ends at a submenu leaves it open.",
  checkSummary:
    'That each menu opened, and that the item is there and enabled. What it does is not known, so it is `sent`.',
  help: 'path (["File","Save As"]), target? for its context menu',
  fields: {
    path: field.list(field.words, 10).describe("The items' labels, from the outermost"),
    ...TARGET_FIELDS,
  },
  audit: {},
  worksInWindow: () => true,
  mayOpenDialog: () => true,
  async validate(step, context) {
    if (step.path.length === 0) throw invalidArgument('path', 'needs at least one item');
    await validateTarget(step, context);
  },
  run: (batch, step) => new MenuWalk(batch, step).run(),
  whyNotInBackground: (step) => (hasTarget(step) ? "a context menu would take the person's keys" : undefined),
  runInBackground: runMenuPath,
});
