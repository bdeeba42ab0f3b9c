import { ScreenControlError } from '../protocol/errors.js';
import type { CallerLevel } from '../protocol/operation.js';

export type Scope = 'rest' | 'mcp';

/** Who is calling, once their credential has been checked. */
export interface Caller {
  /** Differs between any two credentials, and gives none of them away. */
  id: string;
  /** For people: the key's name, or `session`. */
  name: string;
  level: CallerLevel;
  scopes: readonly Scope[];
  /** Aborts when the credential is revoked or expires, which ends its streams and actions. */
  ended?: AbortSignal;
}

const RANK: Record<CallerLevel, number> = { view: 0, control: 1, session: 2 };

export function authorize(caller: Caller, need: CallerLevel): void {
  if (RANK[caller.level] >= RANK[need]) return;
  const message = need === 'session' ? 'Only the session token may do this, not a key.' : 'This key may only view.';
  throw new ScreenControlError('FORBIDDEN', message, { remediation: "Ask the computer's owner." });
}
