/** `routines save`, `list`, `show` and `remove`. */
import type { Endpoint } from '../client/request.js';
import type { Routine } from '../protocol/routine.js';
import { askBriefly } from './ask.js';
import { connect } from './connect.js';
import { harmless, print } from './output.js';
import { type ReplyFlags, showingFailure, showReply } from './show-reply.js';

export interface SaveFlags extends ReplyFlags {
  last: string;
  param?: Record<string, string>;
  description?: string;
  title?: string;
}

export async function fetchRoutine(endpoint: Endpoint, name: string): Promise<Routine> {
  return (await askBriefly(endpoint, 'GET /api/routines/:name', { name })).routine as Routine;
}

export function save(name: string, flags: SaveFlags): Promise<void> {
  const { last, param: params, description, title } = flags;
  return showingFailure(flags, async () =>
    showReply(
      await askBriefly(await connect(flags), 'POST /api/routines', { name, last, params, description, title }),
      flags,
    ),
  );
}

export function list(flags: ReplyFlags): Promise<void> {
  return showingFailure(flags, async () =>
    showReply(await askBriefly(await connect(flags), 'GET /api/routines'), flags),
  );
}

export async function show(name: string, flags: ReplyFlags): Promise<void> {
  print(harmless(JSON.stringify(await fetchRoutine(await connect(flags), name), null, 2)));
}

export async function remove(name: string, flags: ReplyFlags): Promise<void> {
  await askBriefly(await connect(flags), 'DELETE /api/routines/:name', { name });
  print(`Removed ${harmless(name)}.`);
}
