import { clipboardConcealed } from '../../protocol/errors.js';
import { abortable, ignore, poll, sleep } from '../../util/async.js';
import { awaitPages } from '../linux/activity.js';
import { pasteKeys } from '../linux/paste-keys.js';
import { SECRET_HINT, SECRET_HINT_VALUE } from '../linux/secret-hint.js';
import type { Clipboard, ClipboardLoan, SelectionName, WindowId } from '../types.js';
import { notResponding } from './errors.js';
import { allowToCatchUp, type WaylandWindows } from './window-info.js';

/** The best first. */
const TEXT_TYPES = ['text/plain;charset=utf-8', 'UTF8_STRING', 'text/plain'];
/** Asks clipboard histories not to keep the text. */
const TRANSIENT = [SECRET_HINT, SECRET_HINT_VALUE] as const;
/** X11 programs list these beside their types, but they are not contents. */
const NOT_CONTENTS = /^(TARGETS|MULTIPLE|TIMESTAMP|SAVE_TARGETS|DELETE)$/;

/** Clipboard managers fetch new contents at once, which must not pass for the paste. */
const MANAGERS_MS = 100;
const COLLECT_MS = 5000;
const PAGE_MS = 8000;
/** Longer than between two fetches for one paste, or between the last and the text showing. */
const QUIET_MS = 200;

export interface Offer {
  contents: Map<string, Buffer>;
  /** How often a program has fetched them as text. */
  fetches: number;
}

/** One way of reaching the compositor's clipboard. */
export interface Selection {
  /** The desktop has a clipboard manager of its own, which fetches every text once. */
  readonly alwaysFetched?: boolean;
  /** Our own offer while it stands, or else the types that the clipboard's owner has. */
  current(): Promise<Offer | string[]>;
  receive(type: string, signal: AbortSignal): Promise<Buffer>;
  /** An offer with no contents empties the clipboard. */
  offer(offer: Offer): Promise<void>;
  /** Names what is to be offered after the server has ended, where the desktop does not see to that. */
  keep?(contents: Map<string, Buffer> | undefined): Promise<void>;
}

export function noteFetch(offer: Offer, type: string): void {
  if (TEXT_TYPES.includes(type)) offer.fetches += 1;
}

function textContents(text: string): [string, Buffer][] {
  return TEXT_TYPES.map((type) => [type, Buffer.from(text)]);
}

/** Some password managers clear a secret by offering empty text with the same mark. */
async function isConcealed(selection: Selection, signal: AbortSignal): Promise<boolean> {
  const types = await selection.current();
  if (!Array.isArray(types) || !types.includes(SECRET_HINT)) return false;
  const type = TEXT_TYPES.find((candidate) => types.includes(candidate));
  return type !== undefined && (await selection.receive(type, signal)).length > 0;
}

async function untilQuiet(offer: Offer, signal: AbortSignal): Promise<void> {
  const isQuiet = async (): Promise<boolean> => {
    const { fetches } = offer;
    await sleep(QUIET_MS, signal);
    return offer.fetches === fetches;
  };
  await poll(isQuiet, { timeoutMs: COLLECT_MS, signal });
}

export class WaylandClipboard implements Clipboard {
  constructor(
    private readonly selection: Selection,
    private readonly windows: Pick<WaylandWindows, 'get' | 'isFrozen'>,
    /** All that xterm and its like can paste. */
    private readonly primary?: Selection,
  ) {}

  async read(signal: AbortSignal): Promise<string> {
    const current = await this.selection.current();
    const types = Array.isArray(current) ? current : [...current.contents.keys()];
    const type = TEXT_TYPES.find((candidate) => types.includes(candidate));
    if (!type) return '';
    return String(Array.isArray(current) ? await this.selection.receive(type, signal) : current.contents.get(type));
  }

  async isConcealed(name: SelectionName, signal: AbortSignal): Promise<boolean> {
    const selection = name === 'primary' ? this.primary : this.selection;
    return selection !== undefined && isConcealed(selection, signal);
  }

  async write(text: string): Promise<void> {
    const contents = new Map(textContents(text));
    await this.selection.offer({ contents, fetches: 0 });
    await this.selection.keep?.(contents);
  }

  async lend(text: string, target: WindowId | null, signal: AbortSignal): Promise<ClipboardLoan> {
    const window = target === null ? undefined : await this.windows.get(target);
    // It would paste once it recovers, when the old contents are back.
    if (window && (await abortable(this.windows.isFrozen(window.id), signal))) throw notResponding();
    const { chord, selections } = pasteKeys(window?.className ?? '');
    const saved = new Map([[this.selection, await this.save(this.selection, signal)]]);
    if (this.primary && selections.includes('PRIMARY')) {
      saved.set(this.primary, await this.saveSelected(this.primary, signal));
    }
    for (const selection of saved.keys()) if (await isConcealed(selection, signal)) throw clipboardConcealed();
    const loan: Offer = { contents: new Map([...textContents(text), TRANSIENT]), fetches: 0 };
    for (const [selection, contents] of saved) {
      await selection.keep?.(contents.size === 0 || contents.has(SECRET_HINT) ? undefined : contents);
      await selection.offer(loan);
    }
    if (this.selection.alwaysFetched) await poll(() => loan.fetches > 0, { timeoutMs: COLLECT_MS });
    else await sleep(MANAGERS_MS);
    const before = loan.fetches;
    return {
      chord,
      collected: async (stop) => {
        if (!(await poll(() => loan.fetches > before, { timeoutMs: COLLECT_MS, signal: stop }))) return false;
        await allowToCatchUp(window?.pid, stop);
        // Chromium looks at the text when it gets the chord, and fetches it again when the page gets round to pasting.
        const idle = !window?.pid || (await awaitPages(window.pid, PAGE_MS, stop));
        await untilQuiet(loan, stop);
        return idle || loan.fetches > before + 1;
      },
      restore: async () => {
        // What the person has copied in the meantime is newer than what was saved.
        for (const [selection, contents] of saved) {
          if ((await selection.current()) === loan) await selection.offer({ contents, fetches: 0 });
        }
      },
    };
  }

  /** KWin goes on offering what an X11 program had selected when it closed. Text that is only selected is no loss. */
  private async saveSelected(primary: Selection, signal: AbortSignal): Promise<Map<string, Buffer>> {
    const saved = await this.save(primary, signal).catch(ignore);
    signal.throwIfAborted();
    return saved ?? new Map();
  }

  /** Fails rather than lose the clipboard altogether. Owners often list types that they cannot give. */
  private async save(selection: Selection, signal: AbortSignal): Promise<Map<string, Buffer>> {
    const current = await selection.current();
    if (!Array.isArray(current)) return current.contents;
    // The desktop's manager refills an emptied clipboard with what it held last, which would be the pasted text.
    if (current.length === 0 && selection.alwaysFetched) return new Map(textContents(''));
    const saved = new Map<string, Buffer>();
    for (const type of current.filter((candidate) => !NOT_CONTENTS.test(candidate))) {
      const reading = selection.receive(type, signal);
      const contents = await (saved.size === 0 ? reading : reading.catch(ignore));
      signal.throwIfAborted();
      if (contents?.length) saved.set(type, contents);
    }
    return saved;
  }
}
