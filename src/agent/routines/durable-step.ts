/** Turns a step that names things of the moment into one that will mean the same another day. */
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { WindowInfo } from '../../platform/types.js';
import { invalidArgument } from '../../protocol/errors.js';
import type { AnyStep } from '../../protocol/routine.js';
import { quoted } from '../../util/quoted.js';
import { recordOf } from '../act/all-steps.js';
import type { Batch } from '../act/batch.js';
import { nameOf, type Query } from '../act/find.js';
import { TOGGLES, tickStateOf } from '../see/element.js';
import { durableTarget } from './durable-target.js';
import { requireLasting } from './format.js';
import { lastingTitle } from './titles.js';

/** What the step's refs and handle stood for. */
export interface Sightings {
  found: Batch['found'];
  windows: readonly WindowInfo[];
}

function targetFor(step: AnyStep, field: 'ref' | 'to_ref' | 'nth', { found }: Sightings): Query {
  const seen = found.get(nameOf(field === 'nth' ? (step as Query) : { ref: step[field] as string }));
  if (!seen) throw invalidArgument(field, `${step[field]} is no longer there`, 'Look again, or name it by its label.');
  const { element, view } = seen;
  const target = durableTarget(element, view, { isRead: step.do === 'read', takesRole: field !== 'to_ref' });
  if (target) return target;
  const what = [element.role, element.name && quoted(element.name, 60)].filter(Boolean).join(' ');
  const advice = 'Reach it by keys or a menu. If its order is what you mean, give steps in place of last, with nth.';
  throw invalidArgument(field, `no label or nearby text tells the ${what} from the rest`, advice);
}

/** In a batch, `nth` only picked one of those that showed. In steps that are written to be saved, it is meant. */
function withoutOrder(step: AnyStep, sightings: Sightings): AnyStep {
  const isOrdered = step.nth !== undefined && step.do !== 'select_text' && sightings.found.has(nameOf(step as Query));
  return isOrdered
    ? { ...step, nth: undefined, label: undefined, near: undefined, ...targetFor(step, 'nth', sightings) }
    : step;
}

function withLastingNames(step: AnyStep, sightings: Sightings): AnyStep {
  const { do: kind, ref, to_ref, hwnd, frame: _frame, ...rest } = step;
  const from = ref === undefined ? {} : targetFor(step, 'ref', sightings);
  const to = to_ref === undefined ? {} : targetFor(step, 'to_ref', sightings);
  const window = sightings.windows.findLast(({ id }) => id === hwnd);
  if (hwnd !== undefined && !window) throw invalidArgument('hwnd', `window ${hwnd} is not open`);
  const title = window && lastingTitle([window.title]);
  return { do: kind, label: undefined, ...from, title, to_label: to.label, to_near: to.near, ...rest };
}

/** A second click would undo the first wherever the program keeps its ticks, so the state is saved instead. */
function asCheck(step: AnyStep, { found }: Sightings): AnyStep {
  const { element } = found.get(nameOf(step as Query)) ?? {};
  const { do: kind, button, clicks, modifiers, ...target } = step;
  const isPlain = kind === 'click' && button === 'left' && clicks === 1 && modifiers === undefined;
  if (!isPlain || !element || !TOGGLES.has(element.role)) return step;
  const state = tickStateOf(element);
  if (!state || state === 'mixed') return step;
  return { do: 'check', ...target, checked: state === 'unchecked' || element.role === 'radio' };
}

/** `checked` stays, as a reader should not have to know its default. */
function withoutDefaults(step: AnyStep): AnyStep {
  const { fields } = recordOf(step);
  const says = ([name, value]: [string, unknown]): boolean => {
    const usual = fields[name] && name !== 'checked' ? z.safeParse(fields[name], undefined).data : undefined;
    return value !== undefined && !isDeepStrictEqual(value, usual);
  };
  const { keys, ...rest } = Object.fromEntries(Object.entries(step).filter(says)) as AnyStep;
  return Array.isArray(keys) ? { ...rest, keys: keys.length === 1 ? keys[0] : keys } : rest;
}

/** For a step that has passed `parseStep`. Throws if it cannot be made to last. */
export function durableStep(step: AnyStep, sightings: Sightings): AnyStep {
  const unordered = withoutOrder(asCheck(step, sightings), sightings);
  const durable = withoutDefaults(withLastingNames(unordered, sightings));
  requireLasting(durable);
  return durable;
}
