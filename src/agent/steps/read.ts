import { readClipboard } from '../../desktop/clipboard.js';
import { desktopPoint } from '../../desktop/pointer.js';
import { requireDevice } from '../../platform/require.js';
import { ScreenControlError } from '../../protocol/errors.js';
import * as field from '../../protocol/fields.js';
import { contains } from '../../util/geometry.js';
import type { Batch } from '../act/batch.js';
import { exactlyOne } from '../act/field-rules.js';
import { enterWindowOf, findOnce, retryUntilUsable } from '../act/find.js';
import { defineStep } from '../act/step-record.js';
import type { Target } from '../act/target.js';
import { TARGET_FIELDS, timeoutOf, validateTarget } from '../act/target.js';
import { type Element, FIELDS, is, isFromOcr, isInside, TOGGLES } from '../see/element.js';

async function elementAt(batch: Batch, { x = 0, y = 0, frame }: Target): Promise<Element> {
  const point = await desktopPoint(batch.context, { x, y }, frame);
  const { elements } = await batch.view('normal');
  const found = elements.findLast(
    (each) => !each.quiet && !is(each, 'offscreen') && each.rect && contains(each.rect, point),
  );
  if (found) return found;
  throw new ScreenControlError('TARGET_NOT_FOUND', 'The window has nothing to read at that point.', {
    remediation: 'Look with a region and image:true.',
  });
}

async function elementOf(batch: Batch, step: Target): Promise<Element> {
  if (step.x !== undefined) return elementAt(batch, step);
  if (step.ref) await enterWindowOf(batch, step.ref);
  const query = { ...step, prefers: ({ role }: Element) => FIELDS.has(role) };
  return (await retryUntilUsable(batch, timeoutOf(step), (attempt) => findOnce(batch, query, attempt))).element;
}

/** A field's value, a list's selection, a table's rows, or else the text in or under the element. */
function contentOf(element: Element, all: readonly Element[]): string {
  const { role, value, name, states, parent } = element;
  if (value !== undefined) return value;
  if (TOGGLES.has(role)) return states.find((state) => /checked|mixed/.test(state)) ?? name;
  if (role === 'cell' && parent?.role === 'table' && element.quiet) return '';
  const inside = all.filter((each) => !each.quiet && isInside(each, element));
  const parts = role === 'listbox' ? inside.filter((each) => is(each, 'selected')) : inside;
  if (parts.length === 0) return role === 'listbox' ? '' : name;
  const separator = (index: number): string => {
    const [last, next] = [parts[index - 1]?.rect, parts[index]?.rect];
    return index === 0 ? '' : last && next && last.y === next.y ? '\t' : '\n';
  };
  return parts.map((part, index) => separator(index) + (part.value ?? part.name)).join('');
}

export default defineStep({
  name: 'read',
  summary:
    "Gives a field's whole value, a list's selection, a table's rows, other text, or the clipboard. Never a password.",
  checkSummary: 'That the value came from the accessibility tree or the clipboard. Text that OCR read is `sent`.',
  help: 'target or source; gives exact text',
  fields: { ...TARGET_FIELDS, source: field.choice(['clipboard']).optional().describe('In place of a target') },
  audit: {},
  onlyWatches: true,
  worksInWindow: ({ source }) => !source,
  async validate(step, context) {
    await validateTarget(step, context);
    exactlyOne(step, ['ref', 'label', 'x', 'source']);
    if (step.source) requireDevice(context.backend, 'clipboard');
  },
  async run(batch, step) {
    if (step.source) {
      await batch.settle();
      return { outcome: 'confirmed', value: await readClipboard(batch.context) };
    }
    const element = await elementOf(batch, step);
    if (is(element, 'password')) {
      throw new ScreenControlError('FORBIDDEN', 'A password field is never read.', { remediation: 'Ask the person.' });
    }
    if (isFromOcr(element)) {
      return { outcome: 'sent', value: element.name, detail: 'by OCR, which confuses look-alikes such as 0 and O' };
    }
    return { outcome: 'confirmed', value: contentOf(element, (await batch.view('tree')).elements) };
  },
});
