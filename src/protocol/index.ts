import type { z } from 'zod';
import { invalidArgument, ScreenControlError } from './errors.js';
import { withoutFiller } from './filler.js';
import { ignoresUnknownFields, refuseMisnamedStart } from './lenient-routes.js';
import { type HttpMethod, type Operation, parseInput, quote, type Route, unknownField } from './operation.js';
import { accessOperations } from './operations/access.js';
import { agentOperations } from './operations/agent.js';
import { computerOperations } from './operations/agent-computer.js';
import { inputOperations } from './operations/input.js';
import { routineOperations } from './operations/routines.js';
import { screenOperations } from './operations/screen.js';
import { systemOperations } from './operations/system.js';
import { traceOperations } from './operations/trace.js';
import { windowOperations } from './operations/windows.js';

export const OPERATIONS = {
  ...systemOperations,
  ...accessOperations,
  ...traceOperations,
  ...screenOperations,
  ...inputOperations,
  ...windowOperations,
  ...agentOperations,
  ...routineOperations,
  ...computerOperations,
};

export type OperationName = keyof typeof OPERATIONS;
/** What a caller may send. */
export type RequestOf<N extends OperationName> = z.input<(typeof OPERATIONS)[N]['input']>;
/** The same, checked and with its defaults. */
export type InputOf<N extends OperationName> = z.output<(typeof OPERATIONS)[N]['input']>;
export type ReplyOf<N extends OperationName> = z.output<(typeof OPERATIONS)[N]['output']>;

export type NamedOperation = Operation & { name: OperationName };

function groupByRoute(): Map<Route, NamedOperation[]> {
  const routes = new Map<Route, NamedOperation[]>();
  for (const [name, record] of Object.entries<Operation>(OPERATIONS)) {
    routes.set(record.route, [...(routes.get(record.route) ?? []), { ...record, name: name as OperationName }]);
  }
  return routes;
}

export const ROUTES: ReadonlyMap<Route, NamedOperation[]> = groupByRoute();

export function splitRoute(route: Route): { method: HttpMethod; path: string } {
  const [method, path] = route.split(' ') as [HttpMethod, string];
  return { method, path };
}

/** The operation that a request stands for, by its route and, where that has several, its `action`. */
export function pickOperation(route: Route, action: unknown): NamedOperation | undefined {
  return ROUTES.get(route)?.find((each) => !each.action || (action == null ? each.isDefault : each.action === action));
}

/** The same, but it refuses an `action` that picks none. */
export function findOperation(route: Route, action: unknown): NamedOperation {
  const found = pickOperation(route, action);
  if (found) return found;

  const candidates = ROUTES.get(route) ?? [];
  const wrong = typeof action === 'string' ? `${quote(action)} is unknown` : 'must be a string';
  const problem = action == null ? 'is required' : wrong;
  const error = invalidArgument('action', problem, `Use one of: ${candidates.map((each) => each.action).join(', ')}.`);
  // The original gives this one mistake a code of its own.
  if (route === 'POST /api/key') throw new ScreenControlError('INVALID_TARGET', error.message, error);
  throw error;
}

/** Of all the route's actions, as the mistake may be in `action` too. */
export function fieldNamesOf(route: Route): string[] {
  return (ROUTES.get(route) ?? []).flatMap(({ action, input }) => [
    ...Object.keys(input.shape),
    ...(action ? ['action'] : []),
  ]);
}

/** Checks the fields of a request, whose `action` has picked this operation. */
export function parseRequest({ route, action, input, takesFiller }: Operation, request: Record<string, unknown>) {
  const { action: _picked, ...rest } = request;
  const given = action ? rest : request;
  const fields = takesFiller ? withoutFiller(given, input.shape) : given;
  if (action === 'drag') refuseMisnamedStart(fields, fieldNamesOf(route));
  const stray = Object.keys(fields).find((name) => fields[name] != null && !Object.hasOwn(input.shape, name));
  if (stray === undefined || ignoresUnknownFields(route)) return parseInput(input, fields);
  const other = ROUTES.get(route)?.find((each) => Object.hasOwn(each.input.shape, stray));
  if (other) throw invalidArgument(stray, `is not a field of ${action}`, `Did you mean action "${other.action}"?`);
  throw unknownField(stray, fieldNamesOf(route));
}
