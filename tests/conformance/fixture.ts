import type { Capabilities, DisplayServer } from '../../src/platform/types.js';
import type { Api } from '../support/api.js';
import type { Receiver, ReceiverOptions } from '../support/receiver.js';

export type Capability = Exclude<keyof Capabilities, 'limits'>;

/** What a platform gives the conformance suite. Its test file is one call: `conformance(fixture)`. */
export interface PlatformFixture {
  /** For the report, such as `sway`. */
  name: string;
  backend: DisplayServer;
  /**
   * What `/api/capabilities` must report as absent; all else must be present. The suite checks the named refusal for
   * the former and the real effect for the latter. Accessibility is left to its own tests.
   */
  absent?: Capability[];
  /** Checks that this environment cannot run, by their names, each with the reason. They are skipped loudly. */
  cannotRun?: Record<string, string>;
  /** Starts a private desktop. Called once. */
  start(): Promise<PlatformDesktop>;
}

export interface PlatformDesktop {
  /** A real server on this desktop, ready for input. Called again after a crash. */
  startServer(): Promise<PlatformServer>;
  /** A new window in its own process, in front and with the focus: see `ReceiverEvent` and `Receiver.watch`. */
  openReceiver(options: ReceiverOptions): Promise<Receiver>;
  close(): Promise<void>;
}

export interface PlatformServer {
  api: Api;
  /** Ends the server's own process, and no other, with no chance to clean up. */
  crash(): Promise<void>;
  close(): Promise<void>;
}
