import { ignore } from '../../../util/async.js';
import { watchWindow } from '../windows/watch.js';
import { readU32s, u32 } from '../wire/bytes.js';
import { perConnection, type XConnection } from '../wire/connection.js';
import type { SelectionRequest } from '../wire/library.js';
import { createHiddenWindow, serverTime } from '../wire/properties.js';
import type { Contents, Value } from './reader.js';

const SELECTION_NOTIFY = 31;
const DELETED = 1;
/** Under the 256 KiB that one request can carry. */
const PIECE_BYTES = 128 * 1024;
const PIECE_MS = 10_000;
const MOST_PAIRS = 1024;

interface Offer {
  contents: Contents;
  /** Called once a window has been given the whole of one target. */
  onDelivery?(requestor: number): void;
}

/** Holds selections, and hands them to the programs that ask. */
class SelectionOwner {
  private readonly offers = new Map<number, Offer & { since: number }>();

  constructor(
    private readonly x: XConnection,
    private readonly window: number,
  ) {
    // A program may vanish before it has its answer.
    x.on('SelectionRequest', (request) => this.answer(request).catch(ignore));
  }

  /** What we offer, unless another program has taken the selection since. */
  async current(selection: number): Promise<Contents | undefined> {
    const offer = this.offers.get(selection);
    if (!offer) return undefined;
    if ((await this.x.call('GetSelectionOwner', selection)) === this.window) return offer.contents;
    if (this.offers.get(selection) === offer) this.offers.delete(selection);
    return undefined;
  }

  /** Empty contents leave the selection without an owner. */
  async offer(selection: number, offer: Offer): Promise<void> {
    const since = await serverTime(this.x);
    this.offers.set(selection, { ...offer, since });
    await this.x.call('SetSelectionOwner', offer.contents.size > 0 ? this.window : 0, selection, since);
  }

  private async answer(request: SelectionRequest): Promise<void> {
    const { requestor, selection, target, time } = request;
    const property = request.property || target;
    const multiple = target === (await this.x.atom('MULTIPLE'));
    const given = await (multiple ? this.giveEach({ ...request, property }) : this.give({ ...request, property }));
    const event = Buffer.concat([u32(SELECTION_NOTIFY, time, requestor, selection, target, given ? property : 0)], 32);
    await this.x.call('SendEvent', requestor, 0, 0, event);
  }

  /** Clipboard managers ask for all targets at once, as pairs of a target and a property. */
  private async giveEach(request: SelectionRequest): Promise<boolean> {
    const { requestor, property } = request;
    const list = await this.x.call('GetProperty', 0, requestor, property, 0, 0, 2 * MOST_PAIRS);
    const pairs = readU32s(list.data);
    if (pairs.length === 0) return false;
    for (let index = 0; index < pairs.length; index += 2) {
      const [target = 0, destination = 0] = pairs.slice(index);
      if (!destination || !(await this.give({ ...request, target, property: destination }))) pairs[index + 1] = 0;
    }
    await this.put(requestor, property, { ...list, data: u32(...pairs) });
    return true;
  }

  private async give({ requestor, selection, target, property }: SelectionRequest): Promise<boolean> {
    const { x } = this;
    const offer = this.offers.get(selection);
    if (!offer) return false;
    const questions = await Promise.all([x.atom('TARGETS'), x.atom('TIMESTAMP'), x.atom('MULTIPLE')]);
    const numbers = async (type: string, values: number[]): Promise<true> => {
      await this.put(requestor, property, { type: await x.atom(type), format: 32, data: u32(...values) });
      return true;
    };
    if (target === questions[0]) return numbers('ATOM', [...questions, ...offer.contents.keys()]);
    if (target === questions[1]) return numbers('INTEGER', [offer.since]);

    const value = offer.contents.get(target);
    if (!value) return false;
    if (value.data.length <= PIECE_BYTES) {
      await this.put(requestor, property, value);
      offer.onDelivery?.(requestor);
      return true;
    }
    watchWindow(x, requestor);
    await numbers('INCR', [value.data.length]);
    this.putInPieces(requestor, property, value).then((whole) => whole && offer.onDelivery?.(requestor), ignore);
    return true;
  }

  /** Each piece follows the deletion of the one before, and an empty one ends them. */
  private async putInPieces(window: number, property: number, value: Value): Promise<boolean> {
    let putPiece = async (): Promise<void> => undefined;
    for (let offset = 0; offset < value.data.length + PIECE_BYTES; offset += PIECE_BYTES) {
      const taken = await this.x.expect(
        'PropertyNotify',
        ({ wid, atom, state }) => wid === window && atom === property && state === DELETED,
        { cause: putPiece, timeoutMs: PIECE_MS },
      );
      if (!taken) return false;
      putPiece = () =>
        this.put(window, property, { ...value, data: value.data.subarray(offset, offset + PIECE_BYTES) });
    }
    await putPiece();
    return true;
  }

  private put(window: number, property: number, { type, format, data }: Value): Promise<void> {
    return this.x.call('ChangeProperty', 0, window, property, type, format, data);
  }
}

export const selectionOwner = perConnection(async (x) => new SelectionOwner(x, await createHiddenWindow(x)));
