import { listMonitors } from '../../desktop/screen.js';
import type { Backend } from '../../platform/types.js';
import { cancelledError } from '../../protocol/errors.js';
import { ignore } from '../../util/async.js';
import { VERSION } from '../../util/version.js';
import { defineHandlers, Media } from '../handler.js';
import { openApiDocument } from '../openapi.js';

/** The original names the system, not the display server. */
function backendName({ name }: Backend): string {
  return name === 'x11' || name === 'wayland' ? 'linux' : name;
}

export const systemHandlers = defineHandlers({
  info: {
    async run(_input, { backend, supervisor, ocr, sandbox, sandboxName }) {
      const monitors = await listMonitors(backend);
      return {
        width: monitors[0]?.width ?? 0,
        height: monitors[0]?.height ?? 0,
        monitors,
        monitor_count: monitors.length,
        backend: backendName(backend),
        platform: backendName(backend),
        display_server: backend.name,
        ocr_available: ocr.available(),
        failsafe: !supervisor.game.isOn && Boolean(await backend.pointer.position().catch(ignore)),
        game_mode: supervisor.game.isOn,
        paused: supervisor.isPaused,
        sandbox,
        ...(sandboxName && { sandbox_name: sandboxName }),
        version: VERSION,
      };
    },
  },
  capabilities: {
    async run(_input, { backend, ocr }) {
      const { limits, ...features } = await backend.capabilities();
      const ocrLimit = 'The optional OCR packages are missing. Install again without --omit=optional.';
      return {
        backend: backendName(backend),
        display_server: backend.name,
        capabilities: { platform: backendName(backend), ...features, ocr: 'optional' },
        limits: ocr.available() ? limits : { ...limits, ocr: ocrLimit },
      };
    },
  },
  held: { run: (_input, { supervisor }) => supervisor.state() },
  releaseAll: { run: (_input, { supervisor }) => supervisor.stop(cancelledError('release_all was called')) },
  pause: {
    async run(_input, { supervisor, call }) {
      const stopping = call.caller.level === 'session' ? supervisor.pause() : supervisor.pauseAgents();
      const { pause_count } = supervisor.state();
      return { ...(await stopping), paused: true, pause_count };
    },
  },
  resume: {
    async run(_input, { supervisor }) {
      await supervisor.resume();
      return { paused: supervisor.isPaused };
    },
  },
  session: {
    run({ since }, { sessionLog }) {
      const events = sessionLog.since(since);
      return { events, count: events.length, session_duration: sessionLog.duration };
    },
  },
  clearSession: {
    run(_input, { sessionLog }) {
      sessionLog.clear();
      return { message: 'Session log cleared' };
    },
  },
  lease: {
    run: (_input, { leases, call, signal }) => new Media('application/x-ndjson', leases.grant(call.caller.id, signal)),
  },
  shutdown: {
    run(_input, { requestShutdown }) {
      // After the reply has been written.
      setImmediate(requestShutdown);
      return {};
    },
  },
  mcpConfig: { run: (_input, { mcpConfigs }) => ({ clients: mcpConfigs() }) },
  metrics: {
    async run(_input, { metrics, supervisor, streams }) {
      const levels = { queued: supervisor.queueLength, isPaused: supervisor.isPaused, streams: streams.viewers };
      return new Media('text/plain; version=0.0.4; charset=utf-8', Buffer.from(await metrics.scrape(levels)));
    },
  },
  openApi: { run: () => new Media('application/json', Buffer.from(JSON.stringify(openApiDocument(VERSION)))) },
});
