/** An agent that could paste a password manager's secret into a field could read it there. */
import type { Key } from '../platform/keys.js';
import type { Clipboard, SelectionName } from '../platform/types.js';
import { clipboardConcealed } from '../protocol/errors.js';
import { modifierOf } from './key-names.js';

/** What the chord may paste. Some terminals paste the primary selection on Shift+Insert. */
export function selectionsPastedBy(keys: readonly Key[]): SelectionName[] {
  const has = (...names: string[]): boolean => keys.some((key) => names.includes(modifierOf(key) ?? key));
  if (has('shift') && has('Insert', 'Numpad0')) return ['clipboard', 'primary'];
  return has('ctrl', 'win') && has('v', 'V', 'KeyV') ? ['clipboard'] : [];
}

/** A clipboard that cannot be asked, as when its owner is frozen, must not stop the keys from working. */
export async function isConcealed(
  clipboard: Clipboard | undefined,
  selection: SelectionName,
  signal: AbortSignal,
): Promise<boolean> {
  return (await clipboard?.isConcealed(selection, signal).catch(() => false)) ?? false;
}

export async function refuseSecretPaste(
  clipboard: Clipboard | undefined,
  selections: readonly SelectionName[],
  signal: AbortSignal,
): Promise<void> {
  for (const selection of selections) if (await isConcealed(clipboard, selection, signal)) throw clipboardConcealed();
}
