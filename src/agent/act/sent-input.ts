import type { RecordedStep } from '../trace/recorder.js';
import { recordOf } from './all-steps.js';

/** False only if it is certain that none of these steps has reached a program, so that the batch can be sent again. */
export function mayHaveSentInput(steps: readonly RecordedStep[]): boolean {
  return steps.some(({ step, result, hasInput, hasActed }) => {
    // One that has not ended was given up on, and may still be at work.
    if (!result) return true;
    return step.do !== 'focus' && (hasInput || (hasActed && !recordOf(step).onlyWatches));
  });
}
