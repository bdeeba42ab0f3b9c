import { mayScrollToRead } from '../../desktop/beside-person.js';
import { desktopPoint } from '../../desktop/pointer.js';
import { ScreenControlError } from '../../protocol/errors.js';
import { contains } from '../../util/geometry.js';
import type { Batch } from '../act/batch.js';
import { findOnce, retryUntilUsable } from '../act/find.js';
import { askToReveal } from '../act/reveal.js';
import { type Target, timeoutOf } from '../act/target.js';
import { type Element, FIELDS, is, isGrid, isInside } from '../see/element.js';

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

const holdsValue = (element: Element): boolean => FIELDS.has(element.role) || isGrid(element);

/** Only their places tie a field to the text beside it, and a text out of view has none. */
function mayBeCaption(text: Element): boolean {
  const isUnnamed = (each: Element): boolean => holdsValue(each) && (!each.name || each.name === each.value);
  const holder = text.parent?.parent ?? text.parent;
  const others = text.role === 'text' && is(text, 'offscreen') ? (text.reading ?? []) : [];
  return others.some((each) => isUnnamed(each) && !!holder && isInside(each, holder));
}

async function elementNamed(batch: Batch, step: Target): Promise<Element> {
  const query = { ...step, prefers: holdsValue };
  const find = async (): Promise<Element> =>
    (await retryUntilUsable(batch, timeoutOf(step), (attempt) => findOnce(batch, query, attempt))).element;
  const element = await find();
  const { context, window } = batch;
  const mayReveal = !step.ref && mayBeCaption(element) && window && (await mayScrollToRead(context, window));
  return mayReveal && (await askToReveal(batch, element)) ? find() : element;
}

/** The element whose text a step is about. It need not be in view. */
export async function elementToRead(batch: Batch, step: Target): Promise<Element> {
  const element = await (step.x === undefined ? elementNamed(batch, step) : elementAt(batch, step));
  if (!is(element, 'password')) return element;
  throw new ScreenControlError('FORBIDDEN', 'A password field is never read.', { remediation: 'Ask the person.' });
}
