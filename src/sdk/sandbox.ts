import { randomBytes } from 'node:crypto';
import { isAbsolute } from 'node:path';
import { hasCode } from '../protocol/errors.js';
import { unknownField } from '../protocol/operation.js';
import type { Copied, SandboxInfo } from '../protocol/sandbox.js';
import { dataFolder } from '../util/data-folder.js';
import { ScreenControl } from './client.js';
import { flag, type SandboxPlace, sandboxCommand } from './sandbox-command.js';

export interface SandboxOptions extends SandboxPlace {
  /** Small letters, digits and hyphens. Default: a new one. */
  name?: string | undefined;
  /** Default: `1920x1080`. */
  size?: string | undefined;
  /** As in `30m` or `2h`. It is then removed, with its files. Default: never. */
  ttl?: string | undefined;
  /** Folders that it may read and write. */
  share?: string | string[] | undefined;
  /** Default: true. */
  network?: boolean | undefined;
}

const OPTIONS: (keyof SandboxOptions)[] = ['name', 'size', 'ttl', 'share', 'network', 'kube', 'dataDir'];

interface Reached {
  url: string;
  token: string;
  folder: string;
}

/** So that a colon in it is not taken to follow a sandbox's name. */
const ownPath = (path: string): string => (isAbsolute(path) || path === '' ? path : `./${path}`);

/** A client of a desktop that is shut off from your files. It outlives your program unless it is removed. */
export class Sandbox extends ScreenControl {
  readonly #place: SandboxPlace;
  #url: string;

  private constructor(
    readonly name: string,
    place: SandboxPlace,
    { url, token, folder }: Reached,
  ) {
    super({ dataDir: folder, token });
    this.#place = place;
    this.#url = url;
  }

  static async create(options: SandboxOptions = {}): Promise<Sandbox> {
    // A misspelt one may have been meant to shut off the network, or to end it in time.
    const unknown = Object.keys(options).find((key) => !OPTIONS.some((known) => known === key));
    if (unknown !== undefined) throw unknownField(unknown, OPTIONS);
    const { name = `sandbox-${randomBytes(4).toString('hex')}`, size, ttl, share = [], network = true } = options;
    const shares = [share].flat().flatMap((folder) => flag('share', folder));
    const flags = [...flag('size', size), ...flag('ttl', ttl), ...shares, ...flag('no-network', !network)];
    await sandboxCommand(['create', ...flags], [name], options);
    return Sandbox.connect(name, options);
  }

  /** To one that is running. */
  static async connect(name: string, { kube, dataDir }: SandboxPlace = {}): Promise<Sandbox> {
    const place = { kube, dataDir: dataFolder(dataDir) };
    return new Sandbox(name, place, await sandboxCommand<Reached>(['connect'], [name], place));
  }

  static async list(place: SandboxPlace = {}): Promise<SandboxInfo[]> {
    return (await sandboxCommand<{ sandboxes: SandboxInfo[] }>(['list'], [], place)).sandboxes;
  }

  /** Of its web page, where a person can watch and take over. */
  get url(): string {
    return this.#url;
  }

  /** Copies a file or folder of this machine to a path within its home. */
  copyIn(from: string, to = ''): Promise<Copied> {
    return sandboxCommand(['cp'], [ownPath(from), `${this.name}:${to}`], this.#place);
  }

  copyOut(from: string, to = '.'): Promise<Copied> {
    return sandboxCommand(['cp'], [`${this.name}:${from}`, ownPath(to)], this.#place);
  }

  /** Starts it afresh, with an empty home. */
  async reset(): Promise<void> {
    this.#url = (await sandboxCommand<{ url: string }>(['reset'], [this.name], this.#place)).url;
  }

  /** Ends it, and deletes its files. One that has already gone is no error. */
  async remove(): Promise<void> {
    await sandboxCommand(['remove'], [this.name], this.#place).catch((error: unknown) => {
      if (!hasCode(error, 'NOT_FOUND')) throw error;
    });
  }
}
