import type { CallToolResult } from '@modelcontextprotocol/server';
import type { Route } from '../protocol/operation.js';
import type { Hints } from './flat-schema.js';

export type Fields = Record<string, unknown>;

/** Runs one REST request, in this process or through the relay, and gives its JSON reply. Its `b64` may be in pieces. */
export type Invoke = (route: Route, fields: Fields, signal: AbortSignal) => Promise<Fields>;

export const TOOL_SETS = ['all', 'classic', 'lean'] as const;
export type ToolSet = (typeof TOOL_SETS)[number];

export interface Tool {
  name: string;
  description: string;
  /** `read` changes nothing, `safe` loses nothing and may be repeated, `input` can do whatever the user can. */
  effect: 'read' | 'safe' | 'input';
  route: Route;
  /** The route that a call with no arguments takes instead. */
  routeWithoutArguments?: Route;
  /** For a tool that stands for one of the route's actions only. */
  action?: string;
  /** The route's fields that the model is shown. Their types come from the protocol. */
  fields?: Hints;
  /** The request's fields, from the tool's arguments. By default they are the same. */
  request?(args: Fields): Fields;
  /** By default the reply's JSON, as text. */
  present?(reply: Fields): CallToolResult['content'];
  /** By default, and when it gives undefined, the error's JSON as text. */
  presentError?(body: Fields): CallToolResult['content'] | undefined;
}

export function asText(reply: Fields): CallToolResult['content'] {
  return [{ type: 'text', text: JSON.stringify(reply) }];
}
