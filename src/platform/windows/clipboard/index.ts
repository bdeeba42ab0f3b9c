import { abortable, ignore, poll, sleep } from '../../../util/async.js';
import type { Key } from '../../keys.js';
import type { Clipboard, ClipboardLoan, SelectionName } from '../../types.js';
import type { Helper } from '../helper/client.js';
import { classOf } from '../hwnd.js';
import { catchUp } from '../messaging.js';
import type { Win32 } from '../native/api.js';

const DEADLINE = { timeoutMs: 8000 };
const COLLECT_MS = 5000;
/** Some programs look at the clipboard first and paste a moment later. Restoring in between would paste the old text. */
const SECOND_READ_MS = 150;
/** Terminals in which Ctrl+V is a control character. */
const PASTES_BY_INSERT = /^(mintty|PuTTY|KiTTY|Vim)$/;

export class WindowsClipboard implements Clipboard {
  constructor(
    private readonly api: Win32,
    private readonly helper: Helper,
  ) {}

  read(signal: AbortSignal): Promise<string> {
    return abortable(this.helper.run('readClipboard', [], DEADLINE), signal);
  }

  async isConcealed(selection: SelectionName, signal: AbortSignal): Promise<boolean> {
    return selection === 'clipboard' && abortable(this.helper.run('isClipboardConcealed', [], DEADLINE), signal);
  }

  write(text: string): Promise<void> {
    return this.helper.run('writeClipboard', [text], DEADLINE);
  }

  async lend(text: string, target: number | null, signal: AbortSignal): Promise<ClipboardLoan> {
    const restore = (): Promise<void> => this.helper.run('restoreClipboard', [], DEADLINE);
    try {
      // Classic text fields do not break a line at a line feed alone.
      await abortable(this.helper.run('lendClipboard', [text.replace(/\r?\n/g, '\r\n')], DEADLINE), signal);
    } catch (error) {
      restore().catch(ignore);
      throw error;
    }
    const byInsert = target !== null && PASTES_BY_INSERT.test(classOf(this.api, target));
    const chord: Key[] = byInsert ? ['ShiftLeft', 'Insert'] : ['ControlLeft', 'v'];
    return { chord, restore, collected: (waiting) => this.collected(target, waiting) };
  }

  private async collected(target: number | null, signal: AbortSignal): Promise<boolean> {
    const fetched = (): Promise<boolean> => this.helper.run('loanCollected', [], DEADLINE);
    if (!(await poll(fetched, { timeoutMs: COLLECT_MS, signal }))) return false;
    if (target !== null) await catchUp(this.api, target, signal);
    await sleep(SECOND_READ_MS, signal);
    return true;
  }
}
