/** One compositor's way to have Ctrl+Alt+Shift+P reported to us. */
export interface ShortcutBinder {
  /** Throws, with the reason, if it would not work now. It changes nothing. */
  check(): Promise<void>;
  bind(onPress: () => void): Promise<BoundShortcut>;
}

interface BoundShortcut {
  readonly closed: boolean;
  close(): void | Promise<void>;
}

export const SHORTCUT_TITLE = 'Pause or resume Screen Control';
