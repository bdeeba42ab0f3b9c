import type { DesktopContext } from '../desktop/context.js';
import type { Ocr } from '../ocr/types.js';
import type { Secrets } from '../policy/secrets/index.js';
import type { Bookmarks } from './read/bookmarks.js';
import type { Refs } from './see/refs.js';
import type { Recorder } from './trace/recorder.js';

/** What `look`, `act` and the vendors' formats work with. */
export interface AgentContext extends DesktopContext {
  ocr: Ocr;
  refs: Refs;
  bookmarks: Bookmarks;
  secrets: Secrets;
  /** Absent for the person's own requests, of which the trace keeps no pictures. */
  recorder?: Recorder | undefined;
  /** The work must leave the person's pointer and focus alone, and its window may be covered. */
  isBackground?: boolean;
}
