import { clipboardConcealed } from '../../../protocol/errors.js';
import { ignore, poll } from '../../../util/async.js';
import { awaitPages } from '../../linux/activity.js';
import { ClipboardKeeper } from '../../linux/clipboard-keeper.js';
import { pasteKeys } from '../../linux/paste-keys.js';
import { SECRET_HINT, SECRET_HINT_VALUE } from '../../linux/secret-hint.js';
import type { Clipboard, ClipboardLoan, SelectionName } from '../../types.js';
import type { Display } from '../display.js';
import { keepUp } from '../windows/catch-up.js';
import { classOf } from '../windows/describe.js';
import { focusedWindow } from '../windows/focus.js';
import { withClient } from '../windows/index.js';
import { pidOf } from '../windows/pid.js';
import { perConnection, type XConnection } from '../wire/connection.js';
import { selectionOwner } from './owner.js';
import { type Contents, convert, offeredTargets, readContents, readText, TEXT_TARGETS } from './reader.js';

const COLLECT_MS = 3000;
/** Browsers fetch the text several times for one paste. */
const FETCHED_AGAIN_MS = 150;
const PAGE_MS = 8000;
const HAND_OVER_MS = 2000;

type Keeper = ClipboardKeeper<number, Contents>;

async function textContents(x: XConnection, text: string): Promise<Contents> {
  const contents: Contents = new Map();
  const isLatin1 = !/[^\0-\xff]/.test(text);
  const utf8 = Buffer.from(text);
  for (const name of TEXT_TARGETS) {
    if (name === 'STRING' && !isLatin1) continue;
    const [target, type] = await Promise.all([x.atom(name), x.atom(name === 'TEXT' ? 'UTF8_STRING' : name)]);
    contents.set(target, { type, format: 8, data: name === 'STRING' ? Buffer.from(text, 'latin1') : utf8 });
  }
  return contents;
}

/** Marked so that clipboard managers leave it out of their history: it may be a password. */
async function secretContents(x: XConnection, text: string): Promise<Contents> {
  const hint = await x.atom(SECRET_HINT);
  return (await textContents(x, text)).set(hint, { type: hint, format: 8, data: SECRET_HINT_VALUE });
}

/** Some password managers clear a secret by offering empty text with the same mark. */
async function isConcealed(x: XConnection, selection: number, signal: AbortSignal): Promise<boolean> {
  if (await (await selectionOwner(x)).current(selection)) return false;
  const isMarked = (await offeredTargets(x, selection, signal)).includes(await x.atom(SECRET_HINT));
  return isMarked && (await readText(x, selection, signal)) !== '';
}

/** A clipboard manager fetches whatever is offered at once, which must not pass for the paste. */
async function belongsTo(x: XConnection, requestor: number, client: number | null): Promise<boolean> {
  if (client === null || x.sameClient(requestor, client)) return true;
  const [asking, pasting] = await Promise.all([pidOf(x, requestor), pidOf(x, client)]);
  return pasting !== 0 && asking === pasting;
}

async function lend(
  x: XConnection,
  keeper: Keeper,
  text: string,
  client: number | null,
  signal: AbortSignal,
): Promise<ClipboardLoan> {
  // A frozen program would paste later, when the old contents are back.
  await keepUp(x, client, signal);
  const [owner, contents] = await Promise.all([selectionOwner(x), secretContents(x, text)]);
  const { chord, selections } = pasteKeys(client === null ? '' : await classOf(x, client));
  const saved = new Map<number, Contents>();
  for (const selection of await Promise.all(selections.map((name) => x.atom(name)))) {
    saved.set(selection, (await owner.current(selection)) ?? (await readContents(x, selection, signal)));
    if (await isConcealed(x, selection, signal)) throw clipboardConcealed();
  }

  const deliveries: number[] = [];
  const onDelivery = (requestor: number): void => {
    belongsTo(x, requestor, client).then((pasted) => {
      if (pasted) deliveries.push(performance.now());
    }, ignore);
  };
  for (const [selection, before] of saved) {
    await keeper.keep(selection, before.size === 0 || before.has(await x.atom(SECRET_HINT)) ? undefined : before);
    await owner.offer(selection, { contents, onDelivery });
  }

  return {
    chord,
    async collected(signal) {
      await keepUp(x, client, signal);
      // Chromium looks at the text when it gets the chord, and fetches it again when the page gets round to pasting.
      const idle = client === null || (await awaitPages(await pidOf(x, client), PAGE_MS, signal));
      const fetched = (): boolean => deliveries.length >= (idle ? 1 : 2);
      const settled = (): boolean => fetched() && performance.now() - Math.max(...deliveries) > FETCHED_AGAIN_MS;
      await poll(settled, { timeoutMs: COLLECT_MS, signal });
      return fetched();
    },
    async restore() {
      for (const [selection, before] of saved) {
        // What the person copied meanwhile stays.
        if ((await owner.current(selection)) === contents) await owner.offer(selection, { contents: before });
      }
    },
  };
}

export class XClipboard implements Clipboard {
  /** To be closed after the display, whose selections it then takes. */
  readonly keeper: Keeper;
  private used = false;
  private readonly informKeeper = perConnection(async (x) => {
    x.on('SelectionClear', ({ selection }) => this.keeper.keep(selection, undefined));
    x.onEnd(() => this.keeper.close());
  });

  constructor(private readonly display: Display) {
    this.keeper = new ClipboardKeeper(new URL('keeper-main.js', import.meta.url), display.env);
  }

  async read(signal: AbortSignal): Promise<string> {
    const x = await this.display.connect();
    return readText(x, await x.atom('CLIPBOARD'), signal);
  }

  async isConcealed(selection: SelectionName, signal: AbortSignal): Promise<boolean> {
    const x = await this.display.connect();
    return isConcealed(x, await x.atom(selection.toUpperCase()), signal);
  }

  async write(text: string): Promise<void> {
    const x = await this.connectAsOwner();
    const [selection, contents] = await Promise.all([x.atom('CLIPBOARD'), textContents(x, text)]);
    await (await selectionOwner(x)).offer(selection, { contents });
    await this.keeper.keep(selection, contents);
  }

  async lend(text: string, target: number | null, signal: AbortSignal): Promise<ClipboardLoan> {
    const x = await this.connectAsOwner();
    if (target === null) return lend(x, this.keeper, text, await focusedWindow(x), signal);
    return withClient(this.display, target, (_x, client) => lend(x, this.keeper, text, client, signal));
  }

  /** A clipboard manager is asked to take the contents, which spares the keeper. */
  async close(): Promise<void> {
    if (!this.used) return;
    const x = await this.display.connect();
    if (!(await (await selectionOwner(x)).current(await x.atom('CLIPBOARD')))) return;
    const [manager, save] = await Promise.all([x.atom('CLIPBOARD_MANAGER'), x.atom('SAVE_TARGETS')]);
    await convert(x, manager, save, AbortSignal.timeout(HAND_OVER_MS));
  }

  private async connectAsOwner(): Promise<XConnection> {
    const x = await this.display.connect();
    this.used = true;
    await this.informKeeper(x);
    return x;
  }
}
