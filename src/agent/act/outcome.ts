import type { StepResult } from '../../protocol/operations/agent.js';

/** How a step that did not fail has ended. A failure is thrown. */
export type StepOutcome = Omit<StepResult, 'do'>;

export function withDetail(done: StepOutcome, detail: string | undefined): StepOutcome {
  return detail ? { ...done, detail: [detail, done.detail].filter(Boolean).join(', ') } : done;
}
