/** A window is private if it matches all that the rule names. */
export interface PrivateRule {
  /** Part of the title, in any case. `*` stands for any text. */
  title?: string | undefined;
  /** The program's file name, with or without `.exe`. */
  process?: string | undefined;
}

/** What the computer's owner has allowed and forbidden. */
export interface Policy {
  /** Chords, such as `shift+delete`. */
  allowKeys: string[];
  blockKeys: string[];
  privateWindows: PrivateRule[];
  /** Windows that are private by default, and that the owner shows all the same. */
  publicWindows: PrivateRule[];
  /** When set, every other window is private. */
  onlyWindows: PrivateRule[] | undefined;
  /** Whether agents' input stops and waits for the person's own. */
  yields: boolean;
  protectedProcesses: string[];
  /** When set, the whole list of apps and URL schemes that may be launched. */
  launchAllow: string[] | undefined;
}

export const DEFAULT_POLICY: Policy = {
  allowKeys: [],
  blockKeys: [],
  privateWindows: [],
  publicWindows: [],
  onlyWindows: undefined,
  yields: true,
  protectedProcesses: [],
  launchAllow: undefined,
};
