/** What named sandboxes have in common, on this machine and on a cluster. */
import type { Readable } from 'node:stream';
import type { SandboxInfo } from '../protocol/sandbox.js';
import type { Size } from '../util/geometry.js';

export interface SandboxSettings {
  size: Size;
  /** Counted from each start. Without it, the sandbox lasts until it is removed. */
  ttlSeconds?: number | undefined;
  /** Folders of this machine, which the sandbox sees at the same paths. */
  shares: string[];
  network: boolean;
}

export interface HomeEntry {
  /** From the path that was listed, which itself is `''`. */
  path: string;
  kind: 'file' | 'folder' | 'link' | 'other';
  /** Its permissions, as in 0o644. */
  mode: number;
}

/** A sandbox's home folder. Paths are within it, and none leads through a link. */
export interface Home {
  /** The path and, with `deep`, all that is under it, each folder before its contents. Empty if there is no such path. */
  list(path: string, deep: boolean): Promise<HomeEntry[]>;
  read(path: string): Promise<Readable>;
  /** Makes the folders on the way. The file appears whole or not at all. One that it replaces keeps its mode. */
  write(path: string, contents: Readable, mode: number): Promise<void>;
  makeFolder(path: string, mode: number): Promise<void>;
}

/** A place where named sandboxes run. */
export interface Sandboxes {
  /** Resolves once it takes requests. If it fails, nothing is left behind. */
  create(name: string, settings: SandboxSettings, signal?: AbortSignal): Promise<SandboxInfo>;
  list(): Promise<SandboxInfo[]>;
  remove(name: string): Promise<void>;
  /** Starts it again with the same settings and an empty home. */
  reset(name: string): Promise<SandboxInfo>;
  /** Starts one that has stopped or crashed, with its files. */
  start(name: string): Promise<SandboxInfo>;
  /** Resolves once the sandbox's folder names a server that answers, as a data folder does. Throws if it is not running. */
  reach(name: string): Promise<void>;
  home(name: string): Promise<Home>;
}
