/** Puts what was recorded of a request into the form that the trace keeps. */
import { recordOf } from '../../agent/act/all-steps.js';
import type { RecordedStep, Recording } from '../../agent/trace/recorder.js';
import type { AnyStep, StepResult } from '../../protocol/operations/agent.js';
import type { TraceEffect, TraceEntry, TraceStep } from '../../protocol/operations/trace.js';
import { contains } from '../../util/geometry.js';
import { type Forms, partsOf, REQUEST_FORMS } from '../audit/detail.js';
import type { RequestEnd } from '../audit/request-end.js';
import { changeLines, changesBySteps } from './changes.js';
import { inQuotes, shorten } from './words.js';

/** Fields that name something on the screen, and the word before each. None holds text to type. */
const NAMING = { label: '', title: '', option: 'option ', near: 'near ', to_label: 'to ', until: 'until ' };

const OUTCOMES: Record<StepResult['outcome'], string> = {
  confirmed: 'Confirmed',
  sent: 'Sent',
  no_change: 'Sent, but nothing changed',
  failed: 'Failed',
  skipped: 'Not run',
};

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
  const more = [value !== undefined && inQuotes(value), detail && shorten(detail, 400)].filter(Boolean).join(', ');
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

function stepOf(recorded: RecordedStep, forms: Forms, changes: string[] | undefined): TraceStep {
  const { step, window, result = { outcome: 'skipped' } } = recorded;
  return {
    do: step.do,
    target: targetOf(recorded, forms),
    window: window && shorten(window.title),
    outcome: result.outcome,
    result: resultOf(result),
    changes,
    ...effectOf(recorded),
  };
}

function batchOf(asked: readonly AnyStep[], recording: Recording): Partial<TraceEntry> {
  const titles = recording.steps.map(({ window }) => window?.title);
  const all = changeLines(recording.changes ?? [], titles);
  const acting = recording.steps.filter(({ hasActed }) => hasActed);
  const isOneStep = acting.length === 1;
  const bySteps = isOneStep ? [] : changesBySteps(recording);
  const steps = asked.map((step, index) => {
    const recorded = recording.steps[index] ?? { step, points: [] };
    return stepOf(recorded, recordOf(step).audit, isOneStep && recorded.hasActed ? all : bySteps[index]);
  });
  return { steps, changes: isOneStep ? [] : all };
}

export function describeRecording(
  { operation, input }: RequestEnd,
  recording: Recording,
  wasRefused: boolean,
): Partial<TraceEntry> {
  if (operation?.name === 'act' && input) return batchOf(input.steps as AnyStep[], recording);
  if (operation?.name === 'computer') return { steps: recording.steps.map((each) => stepOf(each, REQUEST_FORMS, [])) };
  return recording.steps[0] && !wasRefused ? effectOf(recording.steps[0]) : {};
}
