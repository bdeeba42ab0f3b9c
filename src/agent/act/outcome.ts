import type { StepResult } from '../../protocol/operations/agent.js';

/** How a step that did not fail has ended. A failure is thrown. */
export type Done = Omit<StepResult, 'do'>;

export function withDetail(done: Done, detail: string | undefined): Done {
  return detail ? { ...done, detail: [detail, done.detail].filter(Boolean).join(', ') } : done;
}
