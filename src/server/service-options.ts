import type { Host } from '../platform/host.js';
import type { LivePolicy } from '../policy/live-policy.js';
import type { Logger } from '../util/log.js';
import type { OpenDisplay } from './display.js';
import type { Teardown } from './teardown.js';

export interface ServiceOptions {
  dataDir: string;
  desktop: OpenDisplay;
  host: Host;
  policy: LivePolicy;
  /** The MCP port's address, if there is one. */
  mcpUrl: string | undefined;
  /** By default a new one. */
  sessionToken?: string | undefined;
  sandboxName?: string | undefined;
  watchdogSeconds: number;
  takesPictures: boolean;
  /** For the settings of MCP clients. */
  mcpFlags: string[];
  log: Logger;
  teardown: Teardown;
  requestShutdown(): void;
}
