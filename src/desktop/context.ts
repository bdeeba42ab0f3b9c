import type { Jobs, RequestScope } from '../input/jobs.js';
import type { Supervisor } from '../input/supervisor.js';
import type { Host } from '../platform/host.js';
import type { Backend } from '../platform/types.js';
import type { LivePolicy } from '../policy/live-policy.js';
import type { Camera } from '../vision/camera.js';
import type { Frames } from '../vision/frames.js';
import type { SessionLog } from './session-log.js';

/** The long-lived parts of a server that the verbs of this folder work with. */
export interface DesktopServices {
  backend: Backend;
  host: Host;
  /** What launched programs get. It names the display. */
  env: NodeJS.ProcessEnv;
  policy: LivePolicy;
  supervisor: Supervisor;
  jobs: Jobs;
  sessionLog: SessionLog;
  camera: Camera;
  frames: Frames;
  guardianPid(): number | undefined;
}

/** Those parts, with the signal and the owner of one request. */
export interface DesktopContext extends DesktopServices, RequestScope {}
