/** In seconds. It only ends a hang, as a step goes on once its condition holds. */
export const STEP_TIMEOUT = 40;

/** Replaces the default timeout, which a loaded machine can use up, in each step that looks for something. */
export function withLongTimeouts(steps: readonly object[]): object[] {
  const looks = (step: object): boolean => ['label', 'ref', 'condition'].some((field) => field in step);
  return steps.map((step) => (looks(step) ? { timeout: STEP_TIMEOUT, ...step } : step));
}
