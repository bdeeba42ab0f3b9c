/** What the end of a batch says of its row. A row is done only if nothing speaks against that. */
import type { ScreenControlError } from '../../protocol/errors.js';
import type { AnyStep, Change, StepResult } from '../../protocol/operations/agent.js';
import { quoted } from '../../util/quoted.js';
import type { Ending } from '../send-batch.js';
import type { Fate, Outputs } from './journal.js';

export const UNHEARD = 'it was sent, and no reply says how far it got';

export interface Surprise {
  /** Where the row stopped. It holds no text from the screen, as the journal keeps it. */
  why: string;
  /** What the server said, and what else helps. */
  detail: string;
  code?: string;
  step?: number;
  /** A window came up. A slow program may have meant it for the row before. */
  isWindow: boolean;
}

export interface Verdict {
  fate: Fate;
  surprise?: Surprise;
}

export const awaitsCleared = (step: AnyStep): boolean => step.do === 'wait' && step.condition === 'cleared';

/** Whether a step after the last command would fail, or read nothing, if the program had refused the row. */
export function checksItsEnd(steps: readonly AnyStep[]): boolean {
  const last = steps.findLast(({ do: kind, condition }) => kind !== 'wait' || condition !== 'stable');
  return last?.do === 'wait' || last?.do === 'read';
}

function stepName(index: number, steps: readonly AnyStep[]): string {
  const step = steps[index];
  if (!step) return `step ${index + 1}`;
  const target = typeof step.label === 'string' ? quoted(step.label, 40) : step.condition;
  return `step ${index + 1} of ${steps.length} (${[step.do, target].filter(Boolean).join(' ')})`;
}

function hasNewWindow({ changes = [] }: { changes?: Change[] }): boolean {
  return changes.some(({ change, window }) => change === 'added' && window);
}

/** Which of the values that were read may be wrong. */
function unsureReads(steps: AnyStep[], results: StepResult[]): string | undefined {
  const unsure = steps.flatMap(({ as: name }, index) => {
    const { outcome, more, detail = 'only its first part was read' } = results[index] ?? {};
    return name && (outcome !== 'confirmed' || more !== undefined) ? [`${name}: ${detail}`] : [];
  });
  return unsure.join('; ') || undefined;
}

function ofError({ code, message, remediation, details }: ScreenControlError, steps: AnyStep[], unsent: Fate): Verdict {
  const results = details.steps as StepResult[] | undefined;
  const index = results?.findIndex(({ outcome }) => outcome === 'failed') ?? -1;
  const isUnsent = details.sent_input === false;
  const unplaced = isUnsent ? `it was not begun (${code})` : `${UNHEARD} (${code})`;
  const why = index < 0 ? unplaced : `it stopped at ${stepName(index, steps)} with ${code}`;
  // That advice warns of input that may have arrived.
  const advice = isUnsent && code === 'CANCELLED' ? undefined : remediation;
  const detail = String(details.text ?? [message, advice].filter(Boolean).join('\n'));
  return {
    fate: isUnsent ? unsent : { state: 'doubt', why, outputs: details.outputs as Outputs | undefined },
    surprise: {
      why,
      detail,
      code,
      isWindow: code === 'FOCUS_MISMATCH' || hasNewWindow(details),
      ...(index >= 0 && { step: index + 1 }),
    },
  };
}

export interface Expectation {
  /** As they were sent, with their blanks. */
  steps: AnyStep[];
  /** Whether the form has cleared after other rows. */
  clears: boolean;
  /** The row's fate if it sent nothing. */
  unsent: Fate;
}

export function verdictOn({ reply, error }: Ending, { steps, clears, unsent }: Expectation): Verdict {
  if (error) return ofError(error, steps, unsent);
  const { outputs, form, left_open: leftOpen, text } = reply;
  const doubt = (what: string): Verdict => {
    const why = `it ran to ${stepName(steps.length - 1, steps)}, but ${what}`;
    return {
      fate: { state: 'doubt', why, outputs },
      surprise: { why, detail: text, step: steps.length, isWindow: !!leftOpen?.length },
    };
  };
  if (leftOpen?.length) return doubt('a new window of the program stayed open');
  if (!leftOpen && form !== 'cleared') return doubt('the screen was not read afterwards');
  if (clears && form === 'kept') return doubt('the form kept its values, which it cleared after other rows');
  return {
    fate: { state: 'done', outputs, note: unsureReads(steps, reply.steps), ...(form === 'kept' && { isKept: true }) },
  };
}
