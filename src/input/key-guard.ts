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
}
