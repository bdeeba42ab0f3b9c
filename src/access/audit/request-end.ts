import type { Recorder } from '../../agent/trace/recorder.js';
import type { Trace } from '../../input/trace.js';
import type { ScreenControlError } from '../../protocol/errors.js';
import type { NamedOperation } from '../../protocol/index.js';
import type { Route } from '../../protocol/operation.js';
import type { Caller } from '../caller.js';

/** How one request ended. `input` may hold typed text. */
export interface RequestEnd {
  caller: Caller;
  route: Route;
  operation: NamedOperation | undefined;
  /** Absent when the request was refused before it was understood. */
  input: Record<string, unknown> | undefined;
  takeover: boolean;
  trace: Trace;
  /** Set for an agent's input. */
  recorder?: Recorder | undefined;
  /** Of the window that the request names, as the request may close it. */
  titleBefore?: Promise<string | undefined>;
  result?: object;
  error?: ScreenControlError;
}
