import { z } from 'zod';
import * as field from '../fields.js';
import { LIMITS, TUNNEL_KEY_HOURS } from '../limits.js';
import { nothing, type Operation, operation } from '../operation.js';

export const SCOPES = ['mcp', 'rest'] as const;
export const ACCESS_LEVELS = ['control', 'view'] as const;
export const MOST_AUDIT_ENTRIES = 1000;
export const RESERVED_CALLERS = /^(session|unknown|server)$/i;

/** Names reach a tab-separated file, terminals and the audit log, where `session` and `unknown` stand for others. */
const newKeyName = z
  .string()
  .trim()
  .max(64)
  .regex(/^[^\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]*$/u, 'must not hold tabs, line breaks or control characters')
  .refine((name) => !RESERVED_CALLERS.test(name), 'is reserved')
  .meta({ pattern: undefined });

const keyHours = field.number(0, LIMITS.keyHours).refine((hours) => hours > 0, 'must be above 0');

const KeyTerms = z.object({
  name: z.string(),
  scopes: z.array(z.enum(SCOPES)),
  access: z.enum(ACCESS_LEVELS),
  expires_at: z.string().nullable().describe("The server's local time, with no zone"),
  expires_utc: z.string().nullable().describe('The same moment in ISO 8601 UTC'),
});
export type KeyTerms = z.infer<typeof KeyTerms>;

export const AuditEntry = z.object({
  seq: z.int(),
  time: z.string().describe('ISO 8601 UTC'),
  caller: z.string().describe("A key's name, `session`, `server`, or `unknown` for a wrong credential"),
  action: z.string().describe("The operation's name, or the route of a request refused before it was understood"),
  outcome: z.enum(['ok', 'refused', 'failed']),
  code: z.string().optional(),
  hwnd: z.int().optional(),
  detail: z.string().optional().describe('For people. It has the length of any text, never the text'),
  points: z.array(field.pair).optional().describe('Where the pointer pressed or scrolled, then where it ended'),
  takeover: z.literal(true).optional().describe("The person's own input, sent with X-Takeover"),
  routine: z.string().optional().describe('The routine that was run, saved or removed'),
  count: z.int().optional().describe('This entry sums up so many repeats'),
});
export type AuditEntry = z.infer<typeof AuditEntry>;

export const TunnelState = z.object({
  state: z.enum(['closed', 'opening', 'open', 'failed']),
  url: z.string().nullable().describe('The public address of the MCP port'),
  reason: z.string().optional().describe('Why it failed'),
});
export type TunnelState = z.infer<typeof TunnelState>;

const seq = field.integer(0, Number.MAX_SAFE_INTEGER);

function keys<I extends z.ZodObject, O extends z.ZodObject>(
  action: string,
  summary: string,
  input: I,
  output: O,
): Operation<I, O> {
  const isDefault = action === 'list';
  return operation({ route: 'POST /api/keys', action, isDefault, summary, needs: 'session', input, output });
}

export const accessOperations = {
  listKeys: keys(
    'list',
    'List the keys, and the lines of the key file that could not be read',
    nothing,
    z.object({
      keys: z.array(KeyTerms.extend({ hash: z.string(), expired: z.boolean() })),
      count: z.int(),
      problems: z.array(z.string()),
    }),
  ),
  createKey: keys(
    'create',
    'Make a key. It is shown this once',
    z.object({
      name: newKeyName.optional(),
      expires_in_hours: keyHours.optional(),
      scopes: field
        .list(field.choice(SCOPES), 10)
        .refine((scopes) => scopes.length > 0, 'must name mcp, rest or both')
        .default([...SCOPES]),
      access: field.choice(ACCESS_LEVELS).default('control'),
    }),
    KeyTerms.extend({ key: z.string(), message: z.string() }),
  ),
  revokeKey: keys(
    'revoke',
    'End all keys of this name, with their streams, running actions and held input',
    z.object({ name: field.name }),
    z.object({ revoked: z.string() }),
  ),
  tunnel: operation({
    route: 'GET /api/tunnel',
    summary: 'Whether a tunnel leads to the MCP port, or why it is down',
    needs: 'session',
    input: nothing,
    output: TunnelState,
  }),
  openTunnel: operation({
    route: 'POST /api/tunnel',
    action: 'open',
    summary: 'Put the MCP port on the internet through cloudflared, and make a key that ends with the tunnel',
    needs: 'session',
    input: z.object({ expires_in_hours: keyHours.default(TUNNEL_KEY_HOURS) }),
    output: KeyTerms.extend({ url: z.string(), endpoint: z.string(), key: z.string() }),
  }),
  closeTunnel: operation({
    route: 'POST /api/tunnel',
    action: 'close',
    summary: 'End the tunnel and its keys',
    needs: 'session',
    input: nothing,
    output: nothing,
  }),
  audit: operation({
    route: 'GET /api/audit',
    summary: 'The audit log, oldest first: the entries that follow `after`, or else the newest',
    needs: 'session',
    input: z.object({
      after: seq.optional().describe("An entry's `seq`"),
      limit: field.integer(1, MOST_AUDIT_ENTRIES).default(100),
    }),
    output: z.object({ entries: z.array(AuditEntry) }),
  }),
  events: operation({
    route: 'GET /api/events',
    summary: 'Server-sent events: `state`, as /api/held gives it, and each `audit` entry from now or after `after`',
    needs: 'session',
    input: z.object({
      after: seq.optional().describe("An entry's `seq`"),
      trace: field.boolean
        .default(false)
        .describe('In place of `audit`, give `trace`: new and changed `entries`, and the `kept` seqs'),
    }),
    output: nothing,
    media: 'text/event-stream',
  }),
};
