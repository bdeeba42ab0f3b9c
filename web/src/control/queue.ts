/** The person's input. It goes one request at a time, as requests sent together could overtake each other. */
import { report } from '../notices.js';
import { call, type OperationName, type ReplyOf, type RequestOf } from '../server/api.js';
import { Store } from '../store.js';
import { Lease } from './lease.js';

export type Send = <N extends OperationName>(name: N, fields: RequestOf<N>) => Promise<ReplyOf<N>>;

export interface Task {
  run(send: Send): Promise<unknown>;
  /** Its failure does not matter, as for a move over the gap between two monitors. */
  optional?: boolean;
}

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
  return async (name, fields) =>
    call(name, fields, { signal, lease: HOLDING.includes(name) ? await taskLease.id() : undefined });
}

async function sendAll(): Promise<void> {
  isSending = true;
  for (let next = waiting.shift(); next; next = waiting.shift()) {
    try {
      await next.task.run(senderFor(next.lease));
    } catch (error) {
      if (next.task.optional) continue;
      const wasAborted = error instanceof DOMException && error.name === 'AbortError';
      if (!wasAborted) report(error);
      // What follows a refused click was meant for the place that it would have chosen.
      dropInput();
    }
  }
  isSending = false;
}

function enqueue(task: Task): void {
  if (!inControl.value) return;
  waiting.push({ task, lease });
  if (!isSending) void sendAll();
}

export function hasQueuedInput(): boolean {
  return waiting.length > 0;
}

export function perform(run: Task['run']): void {
  enqueue({ run });
}

/** Sends a run of values, such as moves or letters. Those that come while a request is under way go as one. */
export function merging<T>(
  merge: (earlier: T, later: T) => T,
  run: (send: Send, value: T) => Promise<unknown>,
  { optional = false } = {},
): (value: T) => void {
  let last: (Task & { value: T }) | undefined;
  return (value) => {
    if (last && waiting.at(-1)?.task === last) {
      last.value = merge(last.value, value);
      return;
    }
    const task = { value, optional, run: (send: Send): Promise<unknown> => run(send, task.value) };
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
