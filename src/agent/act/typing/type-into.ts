import type { Rect } from '../../../util/geometry.js';
import { withLineFeeds } from '../../../util/line-feeds.js';
import { type Element, isFromOcr, TYPABLE } from '../../see/element.js';
import { type Aim, aim } from '../aim.js';
import type { Batch } from '../batch.js';
import { boxBeside } from '../caption.js';
import { aimAtKnown } from '../choosing/toggle.js';
import { type StepOutcome, withDetail } from '../outcome.js';
import { hasTarget, type Target, timeoutOf } from '../target.js';
import { partsOf, piecesFor } from './date-parts.js';
import { FieldFiller, splitAtKeys, type TextToType } from './field-filler.js';
import { caretToEnd, enterTarget, focusField } from './focus-field.js';
import { endFieldRun, focusNextField, isPlainEntry, isPlainField } from './next-field.js';
import { outcomeOf } from './text-read-back.js';

/** Runs `work` with the keys going to one part of a date or a time. */
type InPart = (part: Element, work: (focused: Element | undefined) => Promise<StepOutcome>) => Promise<StepOutcome>;

export async function typeIntoParts(
  batch: Batch,
  parts: Element[],
  { text, method }: TextToType,
  inPart: InPart,
): Promise<StepOutcome> {
  const [own, keys, rest] = splitAtKeys(withLineFeeds(text));
  const pieces = piecesFor(parts, own);
  const results: StepOutcome[] = [];
  for (const [index, part] of parts.entries()) {
    const piece = pieces[index] + (index === parts.length - 1 ? keys + rest : '');
    const filler = new FieldFiller(batch, { text: piece, replace: true, method });
    results.push(await inPart(part, (focused) => filler.run(focused)));
  }
  return results.find(({ outcome }) => outcome !== 'confirmed') ?? { outcome: 'confirmed' };
}

/** With no tree, nothing shows whether a click on a mere caption has left the caret in some other field. */
function doubtAbout({ element }: Aim, box: Rect | undefined): string | undefined {
  if (!element || !isFromOcr(element) || box) return undefined;
  return 'no field was seen beside that text, so the text itself was clicked';
}

export async function typeAt(batch: Batch, step: Target & TextToType, target: Aim): Promise<StepOutcome> {
  const parts = target.element ? partsOf(target.element, (await batch.view('tree')).elements) : [];
  if (parts.length > 0) {
    return typeIntoParts(batch, parts, step, async (part, work) =>
      work(await focusField(batch, part, (await aimAtKnown(batch, part, timeoutOf(step))).point)),
    );
  }
  const box = await boxBeside(batch, target);
  const field = await enterTarget(batch, step, target, box);
  const done = await new FieldFiller(batch, step).run(field, target.element !== undefined);
  return withDetail(done, field ? undefined : doubtAbout(target, box));
}

async function typeIntoNext(batch: Batch, step: TextToType, field: Element): Promise<StepOutcome> {
  if (!step.replace) await caretToEnd(batch, field);
  const done = await new FieldFiller(batch, step).run(field, true);
  const { replace } = step;
  const text = batch.context.secrets.blank(step.text, replace ? field.node : undefined);
  const accepts = (value: string): boolean => outcomeOf({ field, text, replace, appends: true }, value) !== undefined;
  if (done.outcome === 'confirmed') batch.fieldRun.add({ field, text, accepts });
  return done;
}

async function typeIntoTarget(batch: Batch, step: Target & TextToType): Promise<StepOutcome> {
  const next = isPlainEntry(step) ? await focusNextField(batch, step) : undefined;
  if (next) return typeIntoNext(batch, step, next);
  await endFieldRun(batch);
  const target = await aim(batch, step, { prefers: ({ role }) => TYPABLE.has(role) });
  return withDetail(await typeAt(batch, step, target), target.detail);
}

/** Types into the target, or at the caret if there is none, and reads the text back where it can. */
export async function typeInto(batch: Batch, step: Target & TextToType): Promise<StepOutcome> {
  if (!hasTarget(step)) return new FieldFiller(batch, step).run(undefined);
  const done = await typeIntoTarget(batch, step);
  const field = batch.filled.ofStep.at(-1);
  const leadsOn = done.outcome === 'confirmed' && isPlainEntry(step) && field && isPlainField(field);
  batch.fieldRun.last = leadsOn ? { field, acts: batch.acts } : undefined;
  return done;
}
