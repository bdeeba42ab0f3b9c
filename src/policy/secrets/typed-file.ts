/** Which secrets have been typed, and where, so that the next server blanks them too. Only a server writes it. */
import { join } from 'node:path';
import { z } from 'zod';
import type { WindowInfo } from '../../platform/types.js';
import { isSameWindow } from '../../platform/window.js';
import { JsonFile, type Restrict } from './json-file.js';

const Place = z.strictObject({
  window: z.strictObject({ id: z.number(), instance: z.string().optional(), pid: z.number() }),
  /** The field, if a tree told of it. */
  node: z.string().optional(),
  /** Even a small part of it counts in the field, until that is seen without it, or a document has all of it. */
  isOwn: z.boolean().optional(),
  /** Where the field showed it, from the window's corner. */
  rect: z.strictObject({ x: z.number(), y: z.number(), width: z.number(), height: z.number() }).optional(),
});
export type Place = z.output<typeof Place>;

export const windowOfPlace = ({ id, instance, pid }: WindowInfo): Place['window'] => ({ id, instance, pid });

/** The file outlasts a reboot, after which ids are given out anew. */
export function isWindowOfPlace(place: Place['window'], window: WindowInfo | undefined): boolean {
  return isSameWindow(place, window) && place.pid === window?.pid;
}

const Typing = z.strictObject({
  account: z.string(),
  /** It has gone somewhere that is not known to be a password field. */
  wasShown: z.boolean(),
  /** The shortest start of it that was left showing, as typing stopped or a field took no more. */
  cutAt: z.int().optional(),
  /** A field has changed it, or left some of it out. */
  wasAltered: z.boolean().optional(),
  places: z.array(Place),
});
export type Typing = z.output<typeof Typing>;

const Contents = z.strictObject({ typed: z.array(Typing).default([]) });
export type TypedFile = JsonFile<typeof Contents>;

export function typedFile(dataDir: string, restrict?: Restrict): TypedFile {
  return new JsonFile(join(dataDir, 'secrets.typed.json'), Contents, restrict);
}
