import { EventEmitter } from 'node:events';
import type { RequestEnd } from '../access/audit/request-end.js';
import { authorize } from '../access/caller.js';
import { titleOf } from '../access/trace/annotate.js';
import { mayHaveSentInput } from '../agent/act/sent-input.js';
import { Recorder } from '../agent/trace/recorder.js';
import { requireInstance } from '../desktop/find-window.js';
import type { GiveWay } from '../input/give-way.js';
import type { Trace } from '../input/trace.js';
import { ScreenControlError, toScreenControlError } from '../protocol/errors.js';
import type { NamedOperation } from '../protocol/index.js';
import { findOperation, type OperationName, parseRequest } from '../protocol/index.js';
import { LIMITS } from '../protocol/limits.js';
import type { Route } from '../protocol/operation.js';
import { abortable } from '../util/async.js';
import { linkSignals } from '../util/signals.js';
import { type Call, type Context, type Handler, Media, type Result } from './handler.js';
import { HANDLERS } from './handlers/index.js';
import { refuseDeadWindow } from './handlers/post.js';
import { Idempotency, noRecordError } from './idempotency.js';
import { withPictures } from './pictured.js';
import type { Services } from './services.js';

type Fields = Record<string, unknown>;

/** The one way in, for every transport: it authorises, validates, queues and runs a request, and reports its end. */
export class Dispatcher extends EventEmitter<{ progress: [RequestEnd]; outcome: [RequestEnd, seconds: number] }> {
  private readonly idempotency = new Idempotency();

  constructor(private readonly services: Services) {
    super();
  }

  /** Nothing here waits before the request has its place in the queue, so requests run in the order they came. */
  async dispatch(route: Route, fields: Fields, call: Call): Promise<Result> {
    const { caller, takeover = false } = call;
    const trace: Trace = { points: [] };
    const outcome: RequestEnd = { caller, route, operation: undefined, input: undefined, takeover, trace };
    const start = performance.now();
    let isReplay = false;
    let isRun = false;
    try {
      const operation = findOperation(route, fields.action);
      outcome.operation = operation;
      authorize(call.caller, call.takeover ? 'session' : operation.needs);
      let input: Fields;
      try {
        input = parse(operation, fields, this.services);
      } catch (error) {
        if (route === 'POST /api/window/post') await refuseDeadWindow(fields, this.services.backend);
        throw error;
      }
      outcome.input = input;
      const key = !route.startsWith('GET') && !isRelease(operation.name) ? call.idempotencyKey : undefined;
      const retry = key === undefined ? undefined : { callerId: call.caller.id, key, request: [operation.name, input] };
      const firstReply = retry && this.idempotency.recall(retry);
      isReplay = firstReply !== undefined;
      if (retry && call.replayOnly && !isReplay) throw noRecordError();
      isRun = true;
      const reply = firstReply ?? this.run(operation.name, input, call, outcome);
      if (retry && !isReplay) this.idempotency.remember(retry, reply);
      const result = this.services.secrets.blankReply(await reply);
      outcome.result = result;
      return result;
    } catch (cause) {
      outcome.error = this.services.secrets.blankError(toScreenControlError(cause));
      if (outcome.error.code === 'INTERNAL')
        this.services.log.error({ route, err: outcome.error.cause }, 'Request failed');
      throw isRun || call.replayOnly ? outcome.error : asUnsent(route, outcome.error);
    } finally {
      if (!isReplay) this.emit('outcome', outcome, (performance.now() - start) / 1000);
    }
  }

  private startTracing(name: OperationName, outcome: RequestEnd): void {
    const { tracePictures, backend } = this.services;
    const { takeover, trace, route, input } = outcome;
    if (HANDLERS[name].lane === 'input' && !takeover) {
      outcome.recorder = new Recorder(tracePictures, trace, () => this.emit('progress', outcome));
    }
    if (route === 'POST /api/window' && typeof input?.hwnd === 'number')
      outcome.titleBefore = titleOf(backend, input.hwnd);
  }

  private async run(name: OperationName, input: Fields, call: Call, outcome: RequestEnd): Promise<Result> {
    const { leases } = this.services;
    this.startTracing(name, outcome);
    const lease = call.lease === undefined || isRelease(name) ? undefined : leases.signalOf(call.lease, call.caller.id);
    const link = linkSignals([call.signal, call.caller.ended, lease]);
    const seconds = Math.min(call.timeoutSeconds ?? LIMITS.callSeconds, LIMITS.callSeconds);
    // A little over the limit, so that a hold of exactly that length can finish.
    const timer = setTimeout(() => link.abort(timeoutError(seconds)), seconds * 1000 + 500);
    let result: Result | undefined;
    try {
      const owner = call.lease ?? call.caller.id;
      const context: Context = {
        ...this.services,
        ...(call.takeover && this.services.forPerson),
        call,
        signal: link.signal,
        owner,
        trace: outcome.trace,
        recorder: outcome.recorder,
      };
      result = await this.perform(name, input, context);
      return result;
    } catch (error) {
      // Whatever it took until its signal aborts, such as a stream's place, is given back.
      link.abort(error);
      const isUnsent = name === 'act' && outcome.recorder && !mayHaveSentInput(outcome.recorder.steps);
      throw isUnsent ? asUnsent(outcome.route, toScreenControlError(error)) : error;
    } finally {
      clearTimeout(timer);
      // A streamed reply still follows its signals. They are unlinked when the transport aborts at its end.
      if (!(result instanceof Media) || Buffer.isBuffer(result.body)) link.unlink();
    }
  }

  private async perform(name: OperationName, input: Fields, context: Context): Promise<Result> {
    const { supervisor, policy, signal, owner, call } = context;
    const action = HANDLERS[name] as Handler<OperationName>;
    const { takeover = false } = call;
    /** Only input has a `giveWay`. */
    const run = async (turnSignal: AbortSignal, giveWay?: GiveWay) => {
      const saving = isRelease(name) ? undefined : policy.refresh();
      if (saving) await abortable(saving, turnSignal);
      const turn: Context = { ...context, signal: turnSignal, isPersons: takeover && supervisor.isPaused };
      const hwnd = input.hwnd ?? input.expect_hwnd;
      if (call.windowInstance && typeof hwnd === 'number')
        await requireInstance(turn.backend, hwnd, call.windowInstance);
      if (!giveWay) return action.run(input, turn);
      if (!takeover) policy.refuseIfBroken();
      if (!action.givesWayItself) await giveWay.awaitStill();
      return withPictures(name, turn, () => action.run(input, { ...turn, giveWay }));
    };
    let running: ReturnType<typeof run>;
    if (action.lane === 'input') running = supervisor.run(run, { signal, owner, takeover });
    else if (action.lane === 'release') running = supervisor.runRelease(() => run(new AbortController().signal));
    else running = abortable(run(signal), signal);
    const result = await running;
    return typeof result === 'function' ? result(context) : result;
  }
}

/** Says of a batch that failed that it sent no input, so that it is safe to send again. */
export function asUnsent(route: string, error: ScreenControlError): ScreenControlError {
  return route === 'POST /api/act' ? error.with({ details: { sent_input: false } }) : error;
}

function parse(operation: NamedOperation, fields: Fields, services: Services): Fields {
  const handler = HANDLERS[operation.name] as Handler<OperationName>;
  const input = parseRequest(operation, fields);
  return handler.parse?.(input, services) ?? input;
}

/** Letting go twice does no harm, and a stop must never be refused or answered from memory. */
function isRelease(name: OperationName): boolean {
  return HANDLERS[name].lane === 'release' || name === 'releaseAll' || name === 'pause';
}

function timeoutError(seconds: number): ScreenControlError {
  return new ScreenControlError('OPERATION_TIMEOUT', `The call was ended after ${seconds} s.`, {
    remediation: 'See how far it got, and send the rest in smaller calls.',
  });
}
