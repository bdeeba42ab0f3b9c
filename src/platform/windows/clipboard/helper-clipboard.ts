/** The clipboard, as its helper process holds it. */
import { clipboardConcealed } from '../../../protocol/errors.js';
import { sleep } from '../../../util/async.js';
import type { Win32 } from '../native/api.js';
import { CF_UNICODETEXT } from '../native/constants.js';
import { WM_RENDERFORMAT } from '../native/messages.js';
import { wideText } from '../native/values.js';
import { OwnWindow } from '../own-window.js';
import {
  type Contents,
  encodeText,
  holdsSecret,
  privacyMarks,
  readAll,
  readFormat,
  replaceAll,
  withClipboard,
  writeFormat,
} from './store.js';

/** Whoever asks for the text this soon is watching the clipboard, since no paste has been sent yet. */
const WATCHERS_MS = 60;

interface Loan {
  text: string;
  saved: Contents;
  offered: boolean;
  collected: boolean;
}

export class HelperClipboard {
  private loan: Loan | undefined;
  private ownWindow: OwnWindow | undefined;

  constructor(private readonly api: Win32) {}

  get collected(): boolean {
    return this.loan?.collected ?? false;
  }

  async read(): Promise<string> {
    // Asking Windows during a loan would count as the paste.
    const bytes = await this.open(() =>
      this.loan && this.isOwner ? this.loan.saved.get(CF_UNICODETEXT) : readFormat(this.api, CF_UNICODETEXT),
    );
    return bytes ? wideText(bytes) : '';
  }

  isConcealed(): Promise<boolean> {
    return this.open(() => !this.isOwner && holdsSecret(this.api));
  }

  async write(text: string): Promise<void> {
    await this.open(() => replaceAll(this.api, new Map([[CF_UNICODETEXT, encodeText(text)]])));
    this.loan = undefined;
  }

  /** The text is only promised, so that Windows tells us when a program fetches it. */
  async lend(text: string): Promise<void> {
    const { api } = this;
    await this.restore();
    const loan = await this.open(() => {
      if (holdsSecret(api)) throw clipboardConcealed();
      this.loan = { text, saved: readAll(api), offered: false, collected: false };
      replaceAll(api, privacyMarks(api));
      api.SetClipboardData(CF_UNICODETEXT, 0);
      return this.loan;
    });
    await sleep(WATCHERS_MS);
    this.window.pump();
    loan.offered = true;
  }

  async restore(): Promise<void> {
    const { loan } = this;
    if (!loan) return;
    await this.open(() => {
      // What the person has copied since is newer than what we saved.
      if (this.isOwner) replaceAll(this.api, loan.saved);
    });
    this.loan = undefined;
  }

  private get isOwner(): boolean {
    return this.api.GetClipboardOwner() === this.window.hwnd;
  }

  private get window(): OwnWindow {
    this.ownWindow ??= new OwnWindow(this.api, { pumpEveryMs: 15, onMessage: (message) => this.handle(message) });
    return this.ownWindow;
  }

  private open<T>(use: () => T): Promise<T> {
    return withClipboard(this.api, this.window.hwnd, use);
  }

  private handle(message: number): number | undefined {
    if (message !== WM_RENDERFORMAT) return undefined;
    if (this.loan?.offered) this.loan.collected = writeFormat(this.api, CF_UNICODETEXT, encodeText(this.loan.text));
    return 0;
  }
}
