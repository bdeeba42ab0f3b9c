import { distance } from 'fastest-levenshtein';
import { z } from 'zod';
import { invalidArgument } from './errors.js';
import { ignoresUnknownFields } from './lenient-routes.js';

export type HttpMethod = 'GET' | 'POST' | 'DELETE';
/** A part of the path such as `:name` is the request's field of that name. */
export type Route = `${HttpMethod} /${string}`;

export const PATH_FIELD = /:(\w+)/g;

/** The least credential that may call it: a view-only key, a control key, or the session token. */
export type CallerLevel = 'view' | 'control' | 'session';

/** One thing that the API does. Routes, validation, OpenAPI and the SDK's types all derive from these records. */
export interface Operation<I extends z.ZodObject = z.ZodObject, O extends z.ZodObject = z.ZodObject> {
  route: Route;
  /** Where several operations share a route, the body's `action` that picks this one. */
  action?: string;
  /** Picked when the body names no action. */
  isDefault?: boolean;
  summary: string;
  needs: CallerLevel;
  /** Unknown fields are refused, unless the route is one of `lenient-routes.ts`. */
  input: I;
  /** The JSON reply, without `ok`. */
  output: O;
  /** Set when the reply can be other than JSON. */
  media?: string;
  /** Its body may hold a picture, and so be larger. */
  carriesPicture?: boolean;
  /** Models write its fields, so those that hold only filler count as absent. */
  takesFiller?: boolean;
  /** Its body may be an array, which then stands for this field. */
  arrayField?: string;
}

export function operation<I extends z.ZodObject, O extends z.ZodObject>(record: Operation<I, O>): Operation<I, O> {
  return ignoresUnknownFields(record.route) ? record : { ...record, input: record.input.strict() as z.ZodObject as I };
}

export const nothing = z.object({});

export function nearestNames(wrong: string, names: Iterable<string>, count = 3): string[] {
  const typed = wrong.toLowerCase().slice(0, 100);
  return [...names]
    .map((name) => ({ name, cost: distance(typed, name.toLowerCase()) }))
    .sort((a, b) => a.cost - b.cost)
    .slice(0, count)
    .map(({ name }) => name);
}

/** A caller's word, made safe and short enough for a message. */
export function quote(word: string): string {
  return JSON.stringify(word.length > 80 ? `${word.slice(0, 80)}…` : word);
}

export function unknownField(field: string, known: string[]): Error {
  const nearest = nearestNames(field, known, 1)[0];
  return invalidArgument(field.slice(0, 80), 'is not a field of this request', nearest && `Did you mean ${nearest}?`);
}

function fieldPath(path: PropertyKey[]): string {
  const parts = path.map((part) => (typeof part === 'number' ? `[${part}]` : `.${String(part)}`));
  return parts.join('').replace(/^\./, '') || 'body';
}

/** These follow a field's name, where Zod's own "Invalid input" would only be in the way. */
const wording: z.core.$ZodErrorMap = (issue) => {
  const { joinValues, parsedType } = z.core.util;
  if (issue.input === undefined) return 'is required';
  if (issue.code === 'invalid_type') return `expected ${issue.expected}, received ${parsedType(issue.input)}`;
  if (issue.code !== 'invalid_value') return undefined;
  return `expected ${issue.values.length > 1 ? 'one of ' : ''}${joinValues(issue.values, '|')}`;
};

/** Checks fields against a schema. A null field, or an empty region, counts as absent. Fails with the first bad field's name. */
export function parseInput<S extends z.ZodObject>(schema: S, fields: Record<string, unknown>): z.output<S> {
  const given = Object.entries(fields).filter(
    ([field, value]) => value != null && !(field === 'region' && value === ''),
  );
  const known = Object.keys(schema.shape);
  // A misspelt guard that was ignored would let input through unguarded.
  const strayGuard = given.find(([field]) => /^expect/i.test(field) && !known.includes(field));
  if (strayGuard) throw unknownField(strayGuard[0], known);

  const result = schema.safeParse(Object.fromEntries(given), { error: wording });
  if (result.success) return result.data;
  const issue = result.error.issues[0] as z.core.$ZodIssue;
  if (issue.code === 'unrecognized_keys') {
    throw unknownField(fieldPath([...issue.path, issue.keys[0] ?? '']), issue.path.length ? [] : known);
  }
  throw invalidArgument(fieldPath(issue.path), issue.message);
}
