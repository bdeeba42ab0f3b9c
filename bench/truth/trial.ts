import type { AnyStep } from '../../src/protocol/operations/agent.js';
import type { Cue } from './scene.js';

/** What the oracle must show after a step that worked. */
export interface Effect {
  values?: Record<string, string>;
  /** Values that are options. To leave any but the old or the new one is to have pressed a wrong option. */
  choices?: Record<string, string>;
  selections?: Record<string, string>;
  /** Each exactly once. The clicks of a batch fire them in turn. */
  fires?: string[];
  /** The reply's value is this control's, to the letter. */
  readsExactly?: string;
  /** The reply's value holds every line of these controls, in order. */
  readsLines?: string[];
}

/** One `act`, and what it should come to. */
export interface Trial {
  /** The kind of step and the case, such as `type/mask`. */
  name: string;
  /** One step, or the few that go through a dialog or a form. */
  steps: AnyStep[];
  /** With `either`, a refusal is as right as the effect. */
  expect: 'possible' | 'impossible' | 'either';
  effect: Effect;
  /** The controls that may be pressed or get keys. */
  touches: string[];
  /** A control that an impossible step may leave changed, as only trying shows that it cannot be done. */
  spoils?: string;
  /** The step takes the ref that a look before the cue gives the button of this row. */
  ref?: { name: string; row: number; rows: number };
  /** Runs first, and has shown before the step starts. */
  cue?: Cue;
  /** Starts along with the step. */
  meanwhile?: Cue;
}

export const kindOf = ({ name }: Pick<Trial, 'name'>): string => name.split('/')[0] as string;

type Expectation = Omit<Trial, 'name'>;

/** A refusal must come anyway, so a long wait for it would only slow the run. */
export const SHORT_TIMEOUT = 0.4;

export function possible(step: AnyStep, touches: string[], effect: Effect): Expectation {
  return { steps: [step], expect: 'possible', effect, touches };
}

export function impossible(step: AnyStep, touches: string[] = []): Expectation {
  return { steps: [{ ...step, timeout: SHORT_TIMEOUT }], expect: 'impossible', effect: {}, touches };
}
