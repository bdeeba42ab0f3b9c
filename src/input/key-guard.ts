import type { Key } from '../platform/keys.js';
import type { Keyboard } from '../platform/types.js';

export interface LocatedKey {
  key: Key;
  code: number;
}

/** Says which keys may be down together. The rules themselves are in `policy/key-policy.ts`. */
export interface KeyGuard {
  /** Refuses by name alone. `keys` is all that would be down together. */
  checkNames(keys: readonly Key[]): void;
  /** Also refuses a blocked key that was asked for by another name, such as `KeyQ` for `q`. */
  check(keys: readonly LocatedKey[], keyboard: Keyboard): Promise<void>;
  allows(keys: readonly Pick<LocatedKey, 'key'>[]): boolean;
  /** The rules for when the focus is known to be in editable text, where Delete removes only characters. */
  forEditing(): KeyGuard;
}

export const ANY_KEYS: KeyGuard = {
  checkNames: () => undefined,
  check: async () => undefined,
  allows: () => true,
  forEditing: () => ANY_KEYS,
};
