/** The fields with which a step names what it works on. */

import type { z } from 'zod';
import { pointOf } from '../../desktop/pointer-fields.js';
import type { Role } from '../../platform/accessibility.js';
import { invalidArgument } from '../../protocol/errors.js';
import * as field from '../../protocol/fields.js';
import type { Point } from '../../util/geometry.js';
import { toMs } from '../../util/time.js';
import type { AgentContext } from '../context.js';
import { TYPABLE } from '../see/element.js';
import { atMostOne, exactlyOne, givenFields } from './field-rules.js';
import { staleRef } from './target-errors.js';

const TARGET_SECONDS = 5;

export const TARGET_FIELDS = {
  ref: field.ref.optional().describe('An element that a reply has shown'),
  label: field.words.optional().describe('Visible text or accessible name'),
  role: field.name.optional().describe('Narrows a label to this role. Alone, it names the only field of its kind'),
  near: field.words
    .optional()
    .describe('Narrows a label, or a role alone, to the same row, group or dialog as this text'),
  nth: field.integer(1, 10_000).optional().describe('Which of several matches, from 1'),
  x: field.coordinate.optional(),
  y: field.coordinate.optional(),
  frame: field.frameId.optional().describe('The id of the picture that the points were read from, or "screen"'),
  timeout: field.seconds.optional().describe(`Seconds to wait for the target, ${TARGET_SECONDS} if absent`),
};

export type Target = z.output<z.ZodObject<typeof TARGET_FIELDS>>;

export function hasTarget({ ref, label, role, near, x }: Target): boolean {
  return [ref, label, role, near, x].some((each) => each !== undefined);
}

/** The fields that name an element, without a step's others. */
export function namingOf({
  ref,
  label,
  role,
  near,
  nth,
}: Target): Pick<Target, 'ref' | 'label' | 'role' | 'near' | 'nth'> {
  return { ref, label, role, near, nth };
}

/** In milliseconds. */
export function timeoutOf({ timeout }: Target, seconds = TARGET_SECONDS): number {
  return toMs(timeout ?? seconds);
}

export async function validatePoint({ frames }: AgentContext, point: Point | undefined, frame?: string): Promise<void> {
  if (!point) return;
  const remediation = 'Give the frame of the image that the point is from, or "screen" for desktop pixels.';
  if (frame === undefined) throw invalidArgument('frame', 'is required with a point', remediation);
  await frames.toDesktop(frame, point);
}

export function validateRef({ refs }: AgentContext, ref: string | undefined): void {
  if (ref && !refs.find(ref)) throw staleRef(ref, refs.whyUnknown(ref));
}

/** For a step that can do without a target. */
export async function validateTarget(target: Target, context: AgentContext): Promise<void> {
  const point = pointOf(target.x, target.y);
  atMostOne(target, ['ref', 'label', 'x']);
  const [narrowing] = givenFields(target, ['role', 'near', 'nth']);
  // A command is never pressed for being the only one, but an editor's text often has no name and no caption.
  const isTold = target.near !== undefined || TYPABLE.has(target.role?.toLowerCase() as Role);
  const isByRole = target.role && isTold && target.ref === undefined && !point;
  if (narrowing && target.label === undefined && !isByRole) {
    throw invalidArgument(narrowing, 'goes only with label', 'For an element with no name, give role and near.');
  }
  await validatePoint(context, point, target.frame);
  validateRef(context, target.ref);
}

export async function requireTarget(target: Target, context: AgentContext): Promise<void> {
  await validateTarget(target, context);
  if (!hasTarget(target)) exactlyOne(target, ['ref', 'label', 'x']);
}
