import type { AuditLog } from '../access/audit/log.js';
import type { Credentials } from '../access/credentials.js';
import type { Tickets } from '../access/tickets.js';
import type { TraceLog } from '../access/trace/log.js';
import type { Bookmarks } from '../agent/read/bookmarks.js';
import type { BatchHistory } from '../agent/routines/history.js';
import type { RoutineStore } from '../agent/routines/store.js';
import type { Refs } from '../agent/see/refs.js';
import type { TracePictures } from '../agent/trace/pictures.js';
import type { DesktopServices } from '../desktop/context.js';
import type { Ocr } from '../ocr/types.js';
import type { Secrets } from '../policy/secrets/index.js';
import type { ReplyOf } from '../protocol/index.js';
import type { TunnelState } from '../protocol/operations/access.js';
import type { Logger } from '../util/log.js';
import type { MotionDetector } from '../vision/motion.js';
import type { Streams } from '../vision/streams.js';
import type { Leases } from './leases.js';
import type { Metrics } from './metrics/index.js';

/** The long-lived parts of one server, which handlers work with. */
export interface Services extends DesktopServices {
  sandbox: boolean;
  sandboxName?: string | undefined;
  dataDir: string;
  log: Logger;
  credentials: Credentials;
  tickets: Tickets;
  audit: AuditLog;
  traceLog: TraceLog;
  tracePictures: TracePictures;
  tunnel: TunnelControl;
  leases: Leases;
  metrics: Metrics;
  refs: Refs;
  bookmarks: Bookmarks;
  routines: RoutineStore;
  history: BatchHistory;
  secrets: Secrets;
  streams: Streams;
  motion: MotionDetector;
  ocr: Ocr;
  /** What the person's own requests use instead. While agents are paused, these hide only `private_windows`. */
  forPerson?: Pick<Services, 'backend' | 'jobs' | 'camera' | 'streams' | 'motion'>;
  mcpConfigs(): ReplyOf<'mcpConfig'>['clients'];
  /** Gives back what is kept only to make the next request quicker. */
  freeMemory(): Promise<void>;
  requestShutdown(): void;
}

export interface TunnelControl {
  readonly state: TunnelState;
  open(keyHours: number): Promise<ReplyOf<'openTunnel'>>;
  close(): Promise<void>;
}
