/** Checks every step before the first one runs, so that a mistake in the last leaves nothing half done. */

import { checkedChord, checkedText } from '../../desktop/keyboard.js';
import { pointOf } from '../../desktop/pointer-fields.js';
import { modifierOf } from '../../input/key-names.js';
import { requireDevice } from '../../platform/require.js';
import { checkAppName, checkUrl } from '../../policy/launch-rules.js';
import { invalidArgument, toScreenControlError } from '../../protocol/errors.js';
import type { Step, StepKind } from '../../protocol/operations/agent.js';
import type { AgentContext } from '../context.js';
import { staleRef } from './target-errors.js';

type Field = keyof Step;

const TARGET: Field[] = ['ref', 'label', 'role', 'nth', 'x', 'y', 'frame', 'timeout'];
const MOUSE: Field[] = [...TARGET, 'button', 'modifiers'];

const FIELDS: Record<StepKind, { needs?: Field[]; takes: Field[] }> = {
  click: { takes: [...MOUSE, 'clicks'] },
  move: { takes: TARGET },
  type: { needs: ['text'], takes: [...TARGET, 'replace', 'method'] },
  key: { needs: ['keys'], takes: ['repeat'] },
  hold: { needs: ['keys', 'seconds'], takes: [] },
  select: { needs: ['option'], takes: TARGET },
  scroll: { takes: [...TARGET, 'direction', 'notches', 'until'] },
  drag: { takes: [...MOUSE, 'to_ref', 'to_label', 'to_x', 'to_y', 'dx', 'dy', 'seconds'] },
  wait: { needs: ['condition'], takes: ['label', 'timeout', 'seconds'] },
  read: { takes: [...TARGET, 'source'] },
  copy: { needs: ['text'], takes: [] },
  focus: { takes: ['hwnd', 'title'] },
  close: { takes: ['hwnd', 'title', 'timeout'] },
  launch: { takes: ['app', 'args', 'url', 'file', 'title', 'timeout'] },
};

const ONE_TARGET: Field[] = ['ref', 'label', 'x'];

function given(step: Step, fields: Field[]): Field[] {
  return fields.filter((field) => step[field] !== undefined);
}

function atMostOne(step: Step, fields: Field[]): void {
  const found = given(step, fields);
  if (found.length > 1) throw invalidArgument(found.join(', '), 'give only one of these');
}

function exactlyOne(step: Step, fields: Field[]): void {
  atMostOne(step, fields);
  if (given(step, fields).length === 0) throw invalidArgument(fields.join(', '), 'one of these is required');
}

function checkFields(step: Step): void {
  const { needs = [], takes } = FIELDS[step.do];
  const known = [...needs, ...takes];
  const stray = given(step, Object.keys(step) as Field[]).find((field) => field !== 'do' && !known.includes(field));
  if (stray) throw invalidArgument(stray, `is not a field of ${step.do}`, `It takes: ${known.join(', ')}.`);
  const missing = needs.find((field) => step[field] === undefined);
  if (missing) throw invalidArgument(missing, `is required for ${step.do}`);
}

async function checkTargets(step: Step, { refs, frames }: AgentContext): Promise<void> {
  const points = [pointOf(step.x, step.y), pointOf(step.to_x, step.to_y, ['to_x', 'to_y'])].flatMap((at) => at ?? []);
  atMostOne(step, ONE_TARGET);
  const [narrowing] = given(step, ['role', 'nth']);
  if (narrowing && step.label === undefined) throw invalidArgument(narrowing, 'goes only with label');
  for (const point of points) {
    const remediation = 'Give the frame of the image that the point is from, or "screen" for desktop pixels.';
    if (step.frame === undefined) throw invalidArgument('frame', 'is required with a point', remediation);
    await frames.toDesktop(step.frame, point);
  }
  for (const ref of [step.ref, step.to_ref]) if (ref && !refs.find(ref)) throw staleRef(ref, 'is not known');
}

function checkWait({ condition, label, seconds }: Step): void {
  const takesLabel = condition !== 'change' && condition !== 'stable';
  if (label === undefined && takesLabel && condition !== 'window_gone') {
    throw invalidArgument('label', `is required to wait for ${condition}`);
  }
  if (label !== undefined && !takesLabel) throw invalidArgument('label', `has no meaning with ${condition}`);
  if (seconds !== undefined && condition !== 'stable') {
    throw invalidArgument('seconds', 'goes only with stable', 'To bound a wait, use timeout.');
  }
}

function checkLaunch(step: Step, { policy }: AgentContext): void {
  exactlyOne(step, ['app', 'url', 'file']);
  if (step.args?.length && step.app === undefined) throw invalidArgument('args', 'goes only with app');
  if (step.app !== undefined) checkAppName(step.app, step.args ?? [], policy.launchAllow);
  if (step.url !== undefined) checkUrl(step.url, policy.launchAllow);
}

function checkKind(step: Step, context: AgentContext): unknown {
  switch (step.do) {
    case 'click':
    case 'move':
    case 'select':
      return exactlyOne(step, ONE_TARGET);
    case 'drag':
      exactlyOne(step, ONE_TARGET);
      return exactlyOne(step, ['to_ref', 'to_label', 'to_x', step.dx === undefined ? 'dy' : 'dx']);
    case 'type':
      return checkedText({ text: step.text ?? '', method: step.method ?? 'auto' }, context);
    case 'key':
    case 'hold':
      return checkedChord(step.keys ?? [], 'keys', context);
    case 'scroll':
      return atMostOne(step, ['notches', 'until']);
    case 'wait':
      return checkWait(step);
    case 'read':
      exactlyOne(step, [...ONE_TARGET, 'source']);
      return step.source && requireDevice(context.backend, 'clipboard');
    case 'copy':
      return requireDevice(context.backend, 'clipboard');
    case 'focus':
      return exactlyOne(step, ['hwnd', 'title']);
    case 'close':
      return atMostOne(step, ['hwnd', 'title']);
    case 'launch':
      return checkLaunch(step, context);
  }
}

function checkModifiers({ modifiers }: Step, context: AgentContext): void {
  if (modifiers?.length && !checkedChord(modifiers, 'modifiers', context).every(modifierOf)) {
    throw invalidArgument('modifiers', 'takes only modifier keys, such as ctrl, shift and alt');
  }
}

export async function checkSteps(steps: readonly Step[], context: AgentContext): Promise<void> {
  if (steps.length === 0) throw invalidArgument('steps', 'is empty');
  for (const [index, step] of steps.entries()) {
    try {
      checkFields(step);
      await checkTargets(step, context);
      checkKind(step, context);
      checkModifiers(step, context);
    } catch (cause) {
      const error = toScreenControlError(cause);
      const { field } = error.details;
      throw error.with({
        message: `No step was run. Step ${index + 1}: ${error.message}`,
        details: field ? { field: `steps[${index}].${field}` } : {},
      });
    }
  }
}
