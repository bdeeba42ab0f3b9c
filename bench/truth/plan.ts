import { generate, type Origin } from './generate.js';
import type { Toolkit } from './scene.js';
import { kindOf, type Trial } from './trial.js';

const MOST_EMPTY_SCENES = 5000;

export interface Selection {
  seed: number;
  /** Kinds of step and names of cases. With none, all are run. */
  only: string[];
}

/** A scene, and which of its trials to run. */
export interface Job {
  origin: Origin;
  trials: number[];
}

export function jobOf({ seed, only }: Selection, toolkit: Toolkit, scene: number): Job {
  const origin = { seed, toolkit, scene };
  const isWanted = (trial: Trial): boolean =>
    only.length === 0 || only.includes(trial.name) || only.includes(kindOf(trial));
  return { origin, trials: generate(origin).trials.flatMap((trial, index) => (isWanted(trial) ? [index] : [])) };
}

/** The first scenes of a toolkit that hold `steps` of the selected trials. None if it has no such trials. */
export function plan(selection: Selection, toolkit: Toolkit, steps: number): Job[] {
  const jobs: Job[] = [];
  for (let scene = 1, left = steps; left > 0 && (jobs.length > 0 || scene < MOST_EMPTY_SCENES); scene++) {
    const { origin, trials } = jobOf(selection, toolkit, scene);
    if (trials.length > 0) jobs.push({ origin, trials: trials.slice(0, left) });
    left -= trials.length;
  }
  return jobs;
}
