/** The person's input. It goes one request at a time, as requests sent together could overtake each other. */
import type { ErrorCode } from '../../../src/protocol/errors.js';
import { report, withdrawError } from '../notices.js';
import { call, type OperationName, type ReplyOf, type RequestOf, toApiError } from '../server/api.js';
import { connection, type WindowRef } from '../server/state.js';
import { Store } from '../store.js';
import { Lease } from './lease.js';

export type Send = <N extends OperationName>(name: N, fields: RequestOf<N>, window?: WindowRef) => Promise<ReplyOf<N>>;

export interface Task {
  run(send: Send): Promise<unknown>;
  /**
   * What its failure means. By default the input behind it is dropped, as that was meant for the place that a click
   * would have chosen. A `key` chooses no place, and a `motion` may well pass over the gap between two monitors.
   */
  kind?: 'key' | 'motion' | undefined;
}

/** After these, nobody knows how much has arrived, or where later input would land. */
const PLACE_LOST: ErrorCode[] = [
  'CANCELLED',
  'FOCUS_MISMATCH',
  'INPUT_FAILED',
  'OPERATION_TIMEOUT',
  'SERVER_UNREACHABLE',
];
const HOLDING: OperationName[] = ['keyDown', 'buttonDown', 'gameStart'];

/** True from taking control until the agent is resumed, Stop is pressed or the server is lost. */
export const inControl = new Store(false);
/** Counts the times that everything was let go, for those that remember what they pressed. */
export const releases = new Store(0);

let waiting: { task: Task; lease: Lease }[] = [];
let lease = new Lease();
let isSending = false;
let underWay = new AbortController();

function senderFor(taskLease: Lease): Send {
  const { signal } = underWay;
  return async (name, fields, window) =>
    call(name, fields, { signal, window, lease: HOLDING.includes(name) ? await taskLease.id() : undefined });
}

function onFailure({ kind }: Task, error: unknown): void {
  if (kind === 'motion') return;
  const wasAborted = error instanceof DOMException && error.name === 'AbortError';
  const dropsRest = kind !== 'key' || PLACE_LOST.includes(toApiError(error).code);
  const losesInput = dropsRest && waiting.some(({ task }) => task.kind !== 'motion');
  if (!wasAborted) report(error, losesInput ? 'What you did right after it was not sent.' : undefined);
  if (dropsRest) dropInput();
}

async function sendAll(): Promise<void> {
  isSending = true;
  for (let next = waiting.shift(); next; next = waiting.shift()) {
    try {
      await next.task.run(senderFor(next.lease));
      if (next.task.kind !== 'motion') withdrawError();
    } catch (error) {
      onFailure(next.task, error);
    }
  }
  isSending = false;
}

/** A server that hangs would get it much later, on a screen that the person has not seen. */
function enqueue(task: Task): void {
  if (!inControl.value || connection.value !== 'live') return;
  waiting.push({ task, lease });
  if (!isSending) void sendAll();
}

export function hasQueuedInput(): boolean {
  return waiting.length > 0;
}

export function perform(run: Task['run'], kind?: Task['kind']): void {
  enqueue({ run, kind });
}

/** Sends a run of values, such as moves or letters. Those that come while a request is under way go as one. */
export function merging<T>(
  merge: (earlier: T, later: T) => T,
  run: (send: Send, value: T) => Promise<unknown>,
  kind?: Task['kind'],
): (value: T) => void {
  let last: (Task & { value: T }) | undefined;
  return (value) => {
    if (last && waiting.at(-1)?.task === last) {
      last.value = merge(last.value, value);
      return;
    }
    const task = { value, kind, run: (send: Send): Promise<unknown> => run(send, task.value) };
    last = task;
    enqueue(task);
  };
}

/** Has the server lift all that this page holds, and end its game mode. */
export function releaseHeld(): void {
  lease.end();
  lease = new Lease();
  releases.set(releases.value + 1);
}

export function dropInput(): void {
  waiting = [];
  underWay.abort();
  underWay = new AbortController();
  releaseHeld();
}
