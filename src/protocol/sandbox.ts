/** What the `sandbox` commands print with `--json`, and the SDK returns. */

export interface SandboxInfo {
  name: string;
  /** A `stopped` one was ended on purpose, and a `crashed` one was not. */
  state: 'starting' | 'running' | 'stopped' | 'crashed';
  /** Its web page and REST API, while it runs. */
  url: string | null;
  /** Such as `1920x1080`. */
  size: string;
  /** When its time is up, in ISO 8601. */
  expires: string | null;
  /** Why it is not running. */
  reason?: string;
  /** Where its files are, if they are on this machine. */
  home?: string;
}

export interface Copied {
  /** The path that the copy has. */
  path: string;
  files: number;
  /** Links, sockets and the like within a folder. */
  left_out: string[];
}
