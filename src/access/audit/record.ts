/** What goes into the audit log, and how often. */

import { pathOf } from '../../input/trace.js';
import type { ScreenControlError } from '../../protocol/errors.js';
import type { OperationName } from '../../protocol/index.js';
import type { AuditEntry } from '../../protocol/operations/access.js';
import type { StepResult } from '../../protocol/operations/agent.js';
import type { Caller } from '../caller.js';
import { CredentialRefused } from '../credentials.js';
import { characters, describeInput, describeVendorCall, type Fields, PREVIEW, routineOf } from './detail.js';
import type { AuditLog, NewEntry } from './log.js';
import type { RequestEnd } from './request-end.js';

/** They show nothing of the screen, and pages ask for them all the time. Only their failures are recorded. */
const UNRECORDED = new Set<OperationName>([
  ...(['info', 'capabilities', 'held', 'monitors', 'desktops', 'cursor', 'lease', 'openApi'] as const),
  ...(['streamTicket', 'gameHeartbeat', 'listKeys', 'tunnel', 'audit', 'events', 'metrics'] as const),
]);
/** The owner's own page polls these. */
const UNRECORDED_FOR_SESSION = new Set<OperationName>([
  ...(['windows', 'windowFront', 'stream', 'programs'] as const),
  ...(['trace', 'tracePicture', 'routines'] as const),
]);
const MOTIONS = new Set<OperationName>(['move', 'gameMove']);
const REFUSING_STATUSES = [401, 403, 421, 423, 429];

/** How many of a kind in a row get an entry each. */
const OWN_ENTRIES = { read: 1, motion: 10, failure: 20, unknownCaller: 3 };

export function endOf(error: ScreenControlError | undefined): Pick<NewEntry, 'outcome' | 'code'> {
  if (!error) return { outcome: 'ok' };
  return { outcome: REFUSING_STATUSES.includes(error.status) ? 'refused' : 'failed', code: error.code };
}

function detailOf({ operation, input: given = {}, result, error }: RequestEnd): string {
  // Its steps are not run, and may not have been checked.
  if (operation?.name === 'saveRoutine') return given.preview ? PREVIEW : '';
  const { steps } = (result ?? error?.details ?? {}) as { steps?: StepResult[] };
  const keyName = operation?.route === 'POST /api/keys' && ((result as { name?: string })?.name ?? given.name);
  const sent = error?.details.sent;
  const parts = [
    // A name that matched no key may be the key itself, sent by mistake.
    keyName && error?.code !== 'NOT_FOUND' && JSON.stringify(keyName),
    operation?.name === 'computer' ? describeVendorCall(given) : describeInput(given, steps),
    typeof sent === 'number' && `sent ${characters(sent)}`,
  ];
  return parts.filter(Boolean).join(', ');
}

function entryOf(outcome: RequestEnd): NewEntry {
  const { caller, operation, route, input: given = {}, error, trace, takeover } = outcome;
  // A vendor's call is checked only loosely, so no field of it is taken as it came.
  const input: Fields = operation?.name === 'computer' ? {} : given;
  const hwnd = (input.hwnd ?? input.expect_hwnd ?? trace.window) as number | undefined;
  const points = pathOf(trace).map(({ x, y }) => [x, y]);
  const detail = detailOf(outcome);
  return {
    caller: caller.name,
    action: operation?.name ?? route,
    ...endOf(error ?? trace.failure),
    ...(hwnd === undefined || operation?.name === 'move' ? {} : { hwnd }),
    ...routineOf(outcome),
    ...(detail ? { detail } : {}),
    ...(points.length > 0 ? { points } : {}),
    ...(takeover && caller.level === 'session' ? { takeover } : {}),
  };
}

function isUnrecorded({ operation, caller, takeover, error }: RequestEnd): boolean {
  const name = operation?.name as OperationName;
  const isSession = caller.level === 'session';
  const isPolled = UNRECORDED.has(name) || (isSession && UNRECORDED_FOR_SESSION.has(name));
  // The page shows such a failure where it happens, and asks again every second.
  if (error) return isPolled && isSession && takeover;
  return isPolled || (isSession && takeover && MOTIONS.has(name));
}

/** Undefined for what is recorded every time: whatever may have changed something. */
function allowanceOf({ operation, error, trace }: RequestEnd): number | undefined {
  if (operation && MOTIONS.has(operation.name)) return OWN_ENTRIES.motion;
  const mayHaveActed = trace.window !== undefined && endOf(error).outcome !== 'refused';
  if (error && !mayHaveActed) return OWN_ENTRIES.failure;
  return operation?.needs === 'view' ? OWN_ENTRIES.read : undefined;
}

/** Gives the entry, if the request got one of its own. */
export function recordOutcome(audit: AuditLog, outcome: RequestEnd): AuditEntry | undefined {
  if (isUnrecorded(outcome)) return undefined;
  const newEntry = entryOf(outcome);
  const ownEntries = allowanceOf(outcome);
  // Each window that is read is a kind of its own. A failure could name any number as its window.
  const kind = [outcome.caller.id, newEntry.action, newEntry.code ?? newEntry.hwnd].join(' ');
  return ownEntries === undefined ? audit.add(newEntry) : audit.addRepeating(kind, ownEntries, newEntry);
}

/** A request that never reached the dispatcher. `action` is a known route: a URL as it came may hold a credential. */
export function recordRefusal(audit: AuditLog, action: string, error: ScreenControlError, caller?: Caller): void {
  const name = caller?.name ?? (error instanceof CredentialRefused ? error.callerName : 'unknown');
  const newEntry = { caller: name, action, ...endOf(error) };
  audit.addRepeating(
    ['gate', name, error.code].join(' '),
    caller ? OWN_ENTRIES.failure : OWN_ENTRIES.unknownCaller,
    newEntry,
  );
}
