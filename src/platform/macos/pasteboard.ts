import { ScreenControlError } from '../../protocol/errors.js';
import { abortable, Mutex, withDeadline } from '../../util/async.js';
import type { Native, Out } from './native/bindings.js';
import type { Ref } from './native/loader.js';
import { type Scope, scopedAsync } from './native/scope.js';

/** One copied thing, in each of its formats. */
export type Item = Map<string, Buffer>;

const CLIPBOARD = 'com.apple.pasteboard.clipboard';
/** A format that the system derives from another, and will derive again. */
const SYSTEM_TRANSLATED = 1 << 8;
const TIMEOUT_MS = 5000;

function check(status: number): void {
  if (status === 0) return;
  throw new ScreenControlError('OPERATION_FAILED', `The clipboard gave error ${status}.`, { remediation: 'Retry.' });
}

/** The system clipboard. A read waits for the program that copied, so calls run off our thread, one job at a time. */
export class Pasteboard {
  private readonly jobs = new Mutex();
  private readonly api: Native['pasteboard'];

  constructor(private readonly native: Native) {
    this.api = native.pasteboard;
  }

  /** With `only`, that format alone; else all that is needed to put the contents back. */
  read(only?: string, signal?: AbortSignal): Promise<Item[]> {
    return this.mapItems((scope, board, id) => this.readItem(scope, board, id, only), signal);
  }

  /** Those of all items. A mark may be a format with no data. */
  async formats(signal: AbortSignal): Promise<string[]> {
    return (await this.mapItems((scope, board, id) => this.originalFormats(scope, board, id), signal)).flat();
  }

  write(items: Item[]): Promise<void> {
    return this.run(async (scope, board) => {
      check(await this.api.clear.async(board));
      await this.api.synchronize.async(board);
      for (const [index, item] of items.entries()) {
        for (const [format, bytes] of item) {
          check(await this.api.put.async(board, BigInt(index + 1), scope.string(format), scope.data(bytes), 0));
        }
      }
    });
  }

  private mapItems<T>(
    use: (scope: Scope, board: Ref, id: Ref | null) => Promise<T>,
    signal?: AbortSignal,
  ): Promise<T[]> {
    return this.run(async (scope, board) => {
      const count: Out<number> = [0];
      check(await this.api.itemCount.async(board, count));
      const results: T[] = [];
      for (let position = 1; position <= count[0]; position++) {
        const id: Out<Ref | null> = [null];
        check(await this.api.itemAt.async(board, position, id));
        results.push(await use(scope, board, id[0]));
      }
      return results;
    }, signal);
  }

  private async readItem(scope: Scope, board: Ref, id: Ref | null, only: string | undefined): Promise<Item> {
    const item: Item = new Map();
    for (const format of only ? [only] : await this.originalFormats(scope, board, id)) {
      const data: Out<Ref | null> = [null];
      const status = await this.api.copyData.async(board, id, scope.string(format), data);
      if (status === 0 && data[0]) item.set(format, scope.bytes(scope.own(data[0])));
    }
    return item;
  }

  private async originalFormats(scope: Scope, board: Ref, id: Ref | null): Promise<string[]> {
    const list: Out<Ref | null> = [null];
    check(await this.api.copyFlavors.async(board, id, list));
    const formats: string[] = [];
    for (const format of (scope.decode(scope.own(list[0])) ?? []) as string[]) {
      const flags: Out<number> = [0];
      check(await this.api.flavorFlags.async(board, id, scope.string(format), flags));
      if (!(flags[0] & SYSTEM_TRANSLATED)) formats.push(format);
    }
    return formats;
  }

  private run<T>(job: (scope: Scope, board: Ref) => Promise<T>, signal?: AbortSignal): Promise<T> {
    const late = new AbortController();
    const work = this.jobs.run(() =>
      scopedAsync(this.native, async (scope) => {
        // A write that was reported as failed must not happen later.
        late.signal.throwIfAborted();
        const created: Out<Ref | null> = [null];
        check(await this.api.create.async(scope.string(CLIPBOARD), created));
        const board = scope.need(created[0], 'a reference to the clipboard');
        await this.api.synchronize.async(board);
        return job(scope, board);
      }),
    );
    const giveUp = (): Error => {
      late.abort();
      return new ScreenControlError('OPERATION_TIMEOUT', 'The program that holds the clipboard is not answering.', {
        remediation: 'If macOS is asking whether to allow pasting, have the user answer. Then retry.',
        forPerson: 'If macOS is asking whether to allow pasting, answer it at the Mac. Then try again.',
      });
    };
    return abortable(withDeadline(work, TIMEOUT_MS, giveUp), signal);
  }
}
