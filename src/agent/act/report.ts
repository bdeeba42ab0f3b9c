/** The lines that tell how a batch's steps went. */
import type { ScreenControlError } from '../../protocol/errors.js';
import type { AnyStep, StepResult } from '../../protocol/operations/agent.js';
import { quoted } from '../../util/quoted.js';

/** About 6,000 tokens. The reply's `value` is never cut. */
const MOST_READ_CHARACTERS = 20_000;
const MOST_VALUE_CHARACTERS = 500;

export interface Stop {
  index: number;
  error: ScreenControlError;
}

function stepLine({ do: kind, outcome, detail, value }: StepResult, index: number): string {
  const most = kind === 'read' ? MOST_READ_CHARACTERS : MOST_VALUE_CHARACTERS;
  const shown = value === undefined ? '' : ` =${quoted(value, most)}`;
  return `${index + 1} ${kind} ${outcome}${shown}${detail ? `: ${detail}` : ''}`;
}

function headline(steps: readonly AnyStep[], stop: Stop | undefined): string {
  if (!stop) return `ran ${steps.length} of ${steps.length} steps`;
  const { code, details } = stop.error;
  const characters = [...String(steps[stop.index]?.text ?? '')].length;
  const sent =
    details.sent === undefined || characters === 0 ? '' : `, sent ${details.sent} of ${characters} characters`;
  return `stopped at step ${stop.index + 1} of ${steps.length}: ${code}${sent}`;
}

export function reportLines(
  steps: readonly AnyStep[],
  results: readonly StepResult[],
  stop: Stop | undefined,
): string[] {
  const lines = results.filter(({ outcome }) => outcome !== 'skipped').map(stepLine);
  const advice = stop?.error.remediation;
  return [headline(steps, stop), ...lines, ...(advice ? [`next: ${advice}`] : [])];
}
