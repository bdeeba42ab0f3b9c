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
  protectedProcesses: string[];
  /** When set, the whole list of apps and URL schemes that may be launched. */
  launchAllow: string[] | undefined;
}

export const DEFAULT_POLICY: Policy = {
  allowKeys: [],
  blockKeys: [],
  privateWindows: [],
  protectedProcesses: [],
  launchAllow: undefined,
};
