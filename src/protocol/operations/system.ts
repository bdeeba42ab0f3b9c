import { z } from 'zod';
import * as field from '../fields.js';
import { nothing, operation } from '../operation.js';
import { MonitorInfo } from './screen.js';

const stopped = z.object({ released: z.array(z.string()), game_stopped: z.literal(true).optional() });

const pauseCount = z.int().describe('Grows with each pause, also one that comes during another');

export const HeldState = z.object({
  keys: z.array(z.string()),
  buttons: z.array(z.string()),
  game_mode: z.boolean(),
  paused: z.boolean(),
  pause_count: pauseCount,
  failsafe_tripped: z.boolean(),
  idle_seconds: z.number(),
  watchdog_count: z.int(),
  last_watchdog: z
    .object({ at: z.number(), idle: z.number(), released: z.array(z.string()), timeout: z.number() })
    .nullable(),
});
export type HeldState = z.infer<typeof HeldState>;

export const systemOperations = {
  info: operation({
    route: 'GET /api/info',
    summary: "The screen's size and the server's state",
    needs: 'view',
    input: nothing,
    output: z.object({
      width: z.int(),
      height: z.int(),
      monitors: z.array(MonitorInfo),
      monitor_count: z.int(),
      backend: z.string(),
      platform: z.string(),
      display_server: z.string(),
      ocr_available: z.boolean(),
      failsafe: z.boolean(),
      game_mode: z.boolean(),
      paused: z.boolean(),
      sandbox: z.boolean(),
      sandbox_name: z.string().optional(),
      version: z.string(),
    }),
  }),
  capabilities: operation({
    route: 'GET /api/capabilities',
    summary: 'What works on this machine. `limits` says why something does not, and the fix',
    needs: 'view',
    input: nothing,
    output: z.object({
      backend: z.string(),
      display_server: z.string(),
      capabilities: z.record(z.string(), z.union([z.boolean(), z.string()])),
      limits: z.record(z.string(), z.string()),
    }),
  }),
  held: operation({
    route: 'GET /api/held',
    summary: 'Held keys and buttons, and the state of the safety rules',
    needs: 'view',
    input: nothing,
    output: HeldState,
  }),
  releaseAll: operation({
    route: 'POST /api/release_all',
    summary: 'Cancel running and queued input, lift everything and end game mode',
    needs: 'control',
    input: nothing,
    output: stopped,
  }),
  pause: operation({
    route: 'POST /api/pause',
    summary: 'Release everything, then refuse input until resumed',
    needs: 'control',
    input: nothing,
    output: stopped.extend({ paused: z.boolean(), pause_count: pauseCount }),
  }),
  resume: operation({
    route: 'POST /api/resume',
    summary: 'Accept input again',
    needs: 'session',
    input: nothing,
    output: z.object({ paused: z.boolean() }),
  }),
  session: operation({
    route: 'GET /api/session',
    summary: 'The last 10,000 input events. `t` is seconds since the start',
    needs: 'session',
    input: z.object({ since: field.number(-1e12, 1e12).optional().describe('Only events with a later `t`') }),
    output: z.object({
      events: z.array(z.object({ t: z.number(), type: z.string(), data: z.record(z.string(), z.unknown()) })),
      count: z.int(),
      session_duration: z.number(),
    }),
  }),
  clearSession: operation({
    route: 'POST /api/session/clear',
    summary: 'Forget the input events',
    needs: 'session',
    input: nothing,
    output: z.object({ message: z.string() }),
  }),
  lease: operation({
    route: 'GET /api/lease',
    summary: 'Stays open. Input sent with its id in `X-Lease` is ended and lifted when it closes',
    needs: 'view',
    input: nothing,
    output: nothing,
    media: 'application/x-ndjson',
  }),
  shutdown: operation({
    route: 'POST /api/shutdown',
    summary: 'Lift everything and stop the server',
    needs: 'session',
    input: nothing,
    output: nothing,
  }),
  mcpConfig: operation({
    route: 'GET /api/mcp-config',
    summary: "The entry for each MCP client's settings, with this install's paths",
    needs: 'session',
    input: nothing,
    output: z.object({
      clients: z.array(z.object({ client: z.string(), name: z.string(), where: z.string(), text: z.string() })),
    }),
  }),
  metrics: operation({
    route: 'GET /metrics',
    summary: "Counts of requests and steps, and the server's state, in Prometheus's text format",
    needs: 'view',
    input: nothing,
    output: nothing,
    media: 'text/plain',
  }),
  openApi: operation({
    route: 'GET /api/openapi.json',
    summary: 'This API, as an OpenAPI 3.1 document',
    needs: 'view',
    input: nothing,
    output: z.looseObject({}),
  }),
};
