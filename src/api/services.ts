import type { LRUCache } from 'lru-cache';
import type { AuditLog } from '../access/audit/log.js';
import type { Credentials } from '../access/credentials.js';
import type { Tickets } from '../access/tickets.js';
import type { Refs } from '../agent/see/refs.js';
import type { SessionLog } from '../desktop/session-log.js';
import type { Jobs } from '../input/jobs.js';
import type { Supervisor } from '../input/supervisor.js';
import type { Ocr } from '../ocr/types.js';
import type { Host } from '../platform/host.js';
import type { Backend } from '../platform/types.js';
import type { Policy } from '../policy/policy.js';
import type { Logger } from '../util/log.js';
import type { Camera } from '../vision/camera.js';
import type { Baseline } from '../vision/diff.js';
import type { Frames } from '../vision/frames.js';
import type { Streams } from '../vision/streams.js';
import type { TunnelControl } from './handlers/access.js';
import type { Leases } from './leases.js';

/** The long-lived parts of one server, which actions work with. */
export interface Services {
  backend: Backend;
  host: Host;
  /** What launched programs get. It names the display. */
  env: NodeJS.ProcessEnv;
  sandbox: boolean;
  dataDir: string;
  log: Logger;

  credentials: Credentials;
  tickets: Tickets;
  policy: Policy;
  audit: AuditLog;
  tunnel: TunnelControl;

  supervisor: Supervisor;
  jobs: Jobs;
  leases: Leases;
  sessionLog: SessionLog;

  camera: Camera;
  frames: Frames;
  refs: Refs;
  streams: Streams;
  /** The frames that diffs compare with, by credential and area. */
  baselines: LRUCache<string, Baseline>;
  ocr: Ocr;

  guardianPid(): number | undefined;
  requestShutdown(): void;
}
