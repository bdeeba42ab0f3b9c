import { desktopPoint } from '../../desktop/pointer.js';
import { ScreenControlError } from '../../protocol/errors.js';
import { contains } from '../../util/geometry.js';
import type { Batch } from '../act/batch.js';
import { findOnce, retryUntilUsable } from '../act/find.js';
import { type Target, timeoutOf } from '../act/target.js';
import { type Element, FIELDS, is } from '../see/element.js';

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

async function elementNamed(batch: Batch, step: Target): Promise<Element> {
  const query = { ...step, prefers: ({ role }: Element) => FIELDS.has(role) || role === 'table' || role === 'tree' };
  return (await retryUntilUsable(batch, timeoutOf(step), (attempt) => findOnce(batch, query, attempt))).element;
}

/** The element whose text a step is about. It need not be in view. */
export async function elementToRead(batch: Batch, step: Target): Promise<Element> {
  const element = await (step.x === undefined ? elementNamed(batch, step) : elementAt(batch, step));
  if (!is(element, 'password')) return element;
  throw new ScreenControlError('FORBIDDEN', 'A password field is never read.', { remediation: 'Ask the person.' });
}
