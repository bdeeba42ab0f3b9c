import { clipboardConcealed, ScreenControlError } from '../../protocol/errors.js';
import { poll } from '../../util/async.js';
import type { Clipboard, ClipboardLoan, SelectionName, WindowId } from '../types.js';
import { type Field, focusedField, frontApplication, ifFrozen, wakeTree } from './app-windows.js';
import type { CallQueue } from './elements.js';
import type { Native } from './native/bindings.js';
import { type Item, Pasteboard } from './pasteboard.js';

const TEXT = 'public.utf8-plain-text';
/** Asks clipboard managers to keep an entry out of their history. */
const TRANSIENT = 'org.nspasteboard.TransientType';
/** The common mark of a secret, and the one that 1Password had before it. */
const CONCEALED = ['org.nspasteboard.ConcealedType', 'com.agilebits.onepassword'];
const PASTE_TIMEOUT_MS = 2000;

const textItem = (text: string): Item => new Map([[TEXT, Buffer.from(text)]]);

export class MacClipboard implements Clipboard {
  private readonly board: Pasteboard;

  constructor(
    private readonly native: Native,
    private readonly queue: CallQueue,
  ) {
    this.board = new Pasteboard(native);
  }

  async read(signal?: AbortSignal): Promise<string> {
    const items = await this.board.read(TEXT, signal);
    return items.flatMap((item) => item.get(TEXT)?.toString() ?? []).join('\n');
  }

  async isConcealed(selection: SelectionName, signal: AbortSignal): Promise<boolean> {
    if (selection === 'primary') return false;
    const formats = await this.board.formats(signal);
    return CONCEALED.some((mark) => formats.includes(mark)) && (await this.read(signal)) !== '';
  }

  write(text: string): Promise<void> {
    return this.board.write([textItem(text)]);
  }

  /** macOS does not say who reads the clipboard, so a paste is known by the change in the field that gets it. */
  async lend(text: string, _target: WindowId | null, signal: AbortSignal): Promise<ClipboardLoan> {
    const before = await this.frontField(signal);
    if (!before) {
      throw new ScreenControlError(
        'INPUT_FAILED',
        'No readable text field has the focus, so a paste cannot be checked.',
        {
          remediation: 'Click in a text field first, or use method "keys" under a plain layout such as ABC.',
          forPerson: 'Click in a text field first.',
        },
      );
    }
    const saved = await this.board.read(undefined, signal);
    if (await this.isConcealed('clipboard', signal)) throw clipboardConcealed();
    const lent = textItem(text).set(TRANSIENT, Buffer.of(1));
    await this.board.write([lent]).catch(async (error) => {
      await this.board.write(saved);
      throw error;
    });
    return {
      chord: ['MetaLeft', 'v'],
      collected: async (waiting) => {
        const changed = async (): Promise<boolean> => {
          const now = await this.frontField(waiting).catch(ifFrozen);
          return now !== undefined && now.revision !== before.revision;
        };
        return (await poll(changed, { timeoutMs: PASTE_TIMEOUT_MS, signal: waiting })) ?? false;
      },
      restore: async () => {
        // What the person has copied in the meantime is newer than what was saved.
        if ((await this.read()) === text) await this.board.write(saved);
      },
    };
  }

  private frontField(signal: AbortSignal): Promise<Field | undefined> {
    return this.queue.run(async (ax) => {
      const app = await frontApplication(ax, this.native);
      if (!app) return undefined;
      const field = await focusedField(ax, app);
      if (field) return field;
      await wakeTree(ax, app);
      return focusedField(ax, app);
    }, signal);
  }
}
