/** The lines that tell how a batch's steps went. */
import type { ScreenControlError } from '../../protocol/errors.js';
import type { AnyStep, StepResult } from '../../protocol/operations/agent.js';
import { quoted } from '../../util/quoted.js';
import { partOf } from '../read/parts.js';

const MOST_VALUE_CHARACTERS = 500;

export interface Stop {
  index: number;
  error: ScreenControlError;
}

/** A value that came whole may still be too long for the text, which then has its first part. */
function readValue(value: string, more: number | undefined): string {
  const part = more === undefined ? partOf(value, 0) : { value, more };
  return quoted(part.value) + (part.more === undefined ? '' : `…(more: read again with offset:${part.more})`);
}

function stepLine({ do: kind, outcome, detail, value, more }: StepResult, index: number): string {
  const shown = (text: string): string =>
    kind === 'read' ? readValue(text, more) : quoted(text, MOST_VALUE_CHARACTERS);
  return `${index + 1} ${kind} ${outcome}${value === undefined ? '' : ` =${shown(value)}`}${detail ? `: ${detail}` : ''}`;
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
