import type { WindowInfo } from '../../platform/types.js';
import type { ReplyOf } from '../../protocol/index.js';
import type { StepResult } from '../../protocol/operations/agent.js';
import type { Batch } from './batch.js';
import type { Stop } from './report.js';

export interface BatchEnd {
  results: StepResult[];
  stop: Stop | undefined;
  /** Whether the window has come to rest since the last step, and can be read. */
  isSettled: boolean;
}

export type Verdict = Pick<ReplyOf<'act'>, 'form' | 'emptied' | 'left_open'> & { stop?: Stop | undefined };

/** Follows a batch from outside, as routines do to remember it and to check it further. */
export interface BatchWatcher {
  /** Called once the step is in its window. To throw fails the step. */
  beforeStep(batch: Batch, index: number): Promise<void>;
  /** Called for a step that did not fail. */
  afterStep(batch: Batch, index: number, ranIn: WindowInfo | undefined): void;
  afterBatch(batch: Batch, end: BatchEnd): Promise<Verdict>;
}
