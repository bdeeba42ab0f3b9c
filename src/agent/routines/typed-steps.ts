/** Says in a saved step which field its text is for, and whether it is to replace what that holds. */
import type { AnyStep } from '../../protocol/routine.js';
import type { Fate } from '../act/filled-fields.js';
import { hasTarget, type Target } from '../act/target.js';
import type { DoneStep, TypedField } from './history.js';

export interface TypedStep {
  step: AnyStep;
  /** The name of the password field that its text went into. */
  password?: string | undefined;
}

const passwordIn = (step: AnyStep, fields: TypedField[]): string | undefined =>
  step.text === undefined ? undefined : fields.find(({ kind }) => kind === 'password')?.name;

/**
 * A field that was empty is to hold just this text, whatever a run that stopped has left there. One of several lines
 * may be a document, whose text is safe unless the program itself clears it. So may whatever has the focus next time.
 */
function intoField(step: AnyStep, { id, kind, target }: TypedField, fates: ReadonlyMap<string, Fate>): AnyStep {
  if (!kind) return step;
  if (kind === 'filled line' && !step.replace) return { ...step, replace: false };
  const { do: type, ...rest } = step;
  const aimed = { do: type, ...target, ...rest };
  const isSafe = hasTarget(aimed as Target) && (kind !== 'empty lines' || fates.get(id) === 'emptied');
  return isSafe ? { ...aimed, replace: true } : aimed;
}

/** Text that tabs led through several fields becomes a step for each, so that their order no longer matters. */
function partsOf(step: AnyStep, fields: TypedField[]): AnyStep[] | undefined {
  if (fields.length === 1) return [step];
  const text = String(step.text);
  const texts = /^[^\t\r\n][^\r\n]*[\r\n]*$/.test(text) ? (text.match(/[^\t]+\t*[\r\n]*/g) ?? []) : [];
  const areNamed = fields.slice(1).every(({ kind, target }) => target && kind && kind !== 'filled line');
  if (!areNamed || texts.length !== fields.length) return undefined;
  const { method } = step;
  return texts.map((text, index) => ({ ...(index === 0 ? step : { do: 'type', ...(!!method && { method }) }), text }));
}

export function typedSteps({ step, fields = [] }: DoneStep, fates: ReadonlyMap<string, Fate>): TypedStep[] {
  if (step.do !== 'type' || fields.length === 0) return [{ step }];
  const parts = partsOf(step, fields);
  if (!parts) {
    const keepsText = !step.replace && fields.some(({ kind }) => kind === 'filled line');
    return [{ step: keepsText ? { ...step, replace: false } : step, password: passwordIn(step, fields) }];
  }
  return fields.map((field, index) => ({
    step: intoField(parts[index] as AnyStep, field, fates),
    password: passwordIn(step, [field]),
  }));
}
