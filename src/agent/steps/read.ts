import { requireDevice } from '../../platform/require.js';
import { ScreenControlError } from '../../protocol/errors.js';
import type { Step } from '../../protocol/operations/agent.js';
import { contains } from '../../util/geometry.js';
import { toDesktop } from '../act/aim.js';
import { type Batch, type StepRunner, timeoutOf } from '../act/batch.js';
import { enterWindowOf, findOnce, retryUntilUsable } from '../act/find.js';
import { notConfirmed } from '../act/target-errors.js';
import { type Element, FIELDS, is, isFromOcr, isInside, TOGGLES } from '../see/element.js';

async function elementAt(batch: Batch, { x = 0, y = 0, frame }: Step): Promise<Element> {
  const point = await toDesktop(batch, frame, { x, y });
  const { elements } = await batch.view('normal');
  const found = elements.findLast(
    (each) => !each.quiet && !is(each, 'offscreen') && each.rect && contains(each.rect, point),
  );
  if (found) return found;
  throw new ScreenControlError('TARGET_NOT_FOUND', 'The window has nothing to read at that point.', {
    remediation: 'Look with a region and image:true.',
  });
}

async function elementOf(batch: Batch, step: Step): Promise<Element> {
  if (step.x !== undefined) return elementAt(batch, step);
  if (step.ref) await enterWindowOf(batch, step.ref);
  const query = { ...step, suits: ({ role }: Element) => FIELDS.has(role) };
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

export const readStep: StepRunner = async (batch, step) => {
  const { backend, signal } = batch.context;
  if (step.source) {
    await batch.settle();
    return { outcome: 'confirmed', value: await requireDevice(backend, 'clipboard').read(signal) };
  }
  const element = await elementOf(batch, step);
  if (is(element, 'password')) {
    throw new ScreenControlError('FORBIDDEN', 'A password field is never read.', { remediation: 'Ask the person.' });
  }
  if (isFromOcr(element)) {
    return { outcome: 'sent', value: element.name, detail: 'by OCR, which confuses look-alikes such as 0 and O' };
  }
  return { outcome: 'confirmed', value: contentOf(element, (await batch.view('tree')).elements) };
};

export const copyStep: StepRunner = async ({ context }, { text = '' }) => {
  const clipboard = requireDevice(context.backend, 'clipboard');
  await clipboard.write(text);
  const lines = (each: string): string => each.replaceAll('\r\n', '\n');
  if (lines(await clipboard.read(context.signal)) === lines(text)) return { outcome: 'confirmed' };
  throw notConfirmed('The clipboard does not hold the text: another program has taken it over.');
};
