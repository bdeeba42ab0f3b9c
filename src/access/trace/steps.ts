/** Puts what was recorded of a request into the form that the trace keeps. */
import { recordOf } from '../../agent/act/all-steps.js';
import type { RecordedStep, Recording } from '../../agent/trace/recorder.js';
import type { AnyStep, StepResult } from '../../protocol/operations/agent.js';
import type { TraceEffect, TraceEntry, TraceStep } from '../../protocol/operations/trace.js';
import { contains } from '../../util/geometry.js';
import { characters, type Forms, partsOf, REQUEST_FORMS } from '../audit/detail.js';
import type { RequestEnd } from '../audit/request-end.js';
import { changeLines, changesBySteps } from './changes.js';
import { inQuotes, shortMessage, shortName } from './words.js';

/** Fields that name something on the screen, and the word before each. None holds text to type. */
const NAMING = { label: '', title: '', option: 'option ', near: 'near ', to_label: 'to ', until: 'until ' };

const OUTCOMES: Record<StepResult['outcome'], string> = {
  confirmed: 'Confirmed',
  sent: 'Sent',
  no_change: 'Sent, but nothing changed',
  failed: 'Failed',
  skipped: 'Not run',
};

type Unended = Pick<TraceStep, 'outcome' | 'result'>;

const HUNG: Unended = { outcome: 'failed', result: 'Failed: it did not end, and may have sent input' };

function refName({ step, elementId, views }: RecordedStep): string | undefined {
  const elements = Object.values(views ?? {}).flatMap((view) => view.elements);
  const element = elements.find(({ id }) => id === elementId);
  if (!element) return step.ref as string | undefined;
  return element.name ? inQuotes(element.name) : element.role;
}

function targetOf(recorded: RecordedStep, forms: Forms): string {
  const { step } = recorded;
  const names = Object.entries(NAMING).map(
    ([field, word]) => step[field] !== undefined && word + inQuotes(String(step[field])),
  );
  const path = (step.path as unknown[] | undefined)?.filter((item) => typeof item === 'string');
  const point = step.x !== undefined && `at ${step.x}, ${step.y}`;
  const parts = [
    refName(recorded),
    ...names,
    path?.map((item) => inQuotes(item)).join(' › '),
    point,
    ...partsOf(step, forms),
  ];
  return parts.filter(Boolean).join(', ');
}

function resultOf({ outcome, detail, value }: Omit<StepResult, 'do'>): string {
  const more = [value !== undefined && inQuotes(value), detail && shortMessage(detail)].filter(Boolean).join(', ');
  return more ? `${OUTCOMES[outcome]}: ${more}` : OUTCOMES[outcome];
}

function effectOf({ before, after, points }: RecordedStep): TraceEffect {
  if (!before) return { after: after?.id };
  const { x: left, y: top, width, height } = before.rect;
  const share = (offset: number, size: number): number => Number(((offset + 0.5) / size).toFixed(4));
  const shown = points.filter((point) => contains(before.rect, point));
  return {
    before: before.id,
    after: after?.id,
    marks: shown.map(({ x, y }) => [share(x - left, width), share(y - top, height)]),
  };
}

/** No window shows the clipboard, which may hold a password. */
function withoutClipboard({ source }: AnyStep, result: StepResult): StepResult {
  if (source !== 'clipboard' || result.value === undefined) return result;
  return { ...result, value: undefined, detail: characters([...result.value].length) };
}

/** `unended` is what to say of a step that has begun and has no result. */
function stepOf(recorded: RecordedStep, forms: Forms, unended: Unended): TraceStep {
  const { step, window, result } = recorded;
  return {
    do: step.do,
    target: targetOf(recorded, forms),
    window: window && shortName(window.title),
    ...(result ? { outcome: result.outcome, result: resultOf(withoutClipboard(step, result)) } : unended),
    ...effectOf(recorded),
  };
}

/** Undefined for a request that has no steps. */
export function stepsSoFar(
  { operation, input, recorder }: RequestEnd,
  unended: Unended = HUNG,
): TraceStep[] | undefined {
  const begun = recorder?.steps ?? [];
  if (operation?.name === 'computer') return begun.map((each) => stepOf(each, REQUEST_FORMS, unended));
  if (operation?.name !== 'act' || !input) return undefined;
  return (input.steps as AnyStep[]).map((step, index) => {
    const recorded = begun[index] ?? { step, points: [], result: { do: step.do, outcome: 'skipped' } };
    return stepOf(recorded, recordOf(step).audit, unended);
  });
}

function withChanges(steps: TraceStep[], recording: Recording): Partial<TraceEntry> {
  const all = changeLines(
    recording.changes ?? [],
    recording.steps.map(({ window }) => window?.title),
  );
  const acting = recording.steps.map(({ hasActed }) => hasActed === true);
  const isOneStep = acting.filter(Boolean).length === 1;
  const bySteps = isOneStep ? acting.map((hasActed) => (hasActed ? all : undefined)) : changesBySteps(recording);
  return { steps: steps.map((step, index) => ({ ...step, changes: bySteps[index] })), changes: isOneStep ? [] : all };
}

export function describeRecording(end: RequestEnd, recording: Recording): Partial<TraceEntry> {
  const steps = stepsSoFar(end);
  if (steps) return withChanges(steps, recording);
  const sentNothing = end.error !== undefined && end.trace.window === undefined;
  return recording.steps[0] && !sentNothing ? effectOf(recording.steps[0]) : {};
}
