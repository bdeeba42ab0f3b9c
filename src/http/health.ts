/** For probes, which have no credential. So it tells nothing but yes or no, and leaves nothing in the audit log. */
import type { FastifyInstance } from 'fastify';
import type { Services } from '../api/services.js';
import { ScreenControlError } from '../protocol/errors.js';
import { withDeadline } from '../util/async.js';
import { sendError, sendJson } from './reply.js';

const ANSWERS_WITHIN_MS = 4000;

const noAnswer = (): ScreenControlError =>
  new ScreenControlError('BACKEND_UNAVAILABLE', 'The desktop does not answer.', {
    status: 503,
    remediation: '`screen-control doctor` or GET /api/capabilities says why.',
  });

/** Neither question raises a dialog for consent. A sandbox's desktops end with its window manager. */
async function desktopAnswers({ backend, sandbox }: Services): Promise<boolean> {
  const asked = Promise.all([backend.screen.monitors(), sandbox && backend.desktops?.list()]);
  return withDeadline(asked, ANSWERS_WITHIN_MS, noAnswer).then(
    () => true,
    () => false,
  );
}

export function addHealthRoute(app: FastifyInstance, services: Services): void {
  // Requests that come together share one question, so that no number of them keeps the desktop busy.
  let asking: Promise<boolean> | undefined;
  app.get('/health', { config: { open: true } }, async (_request, reply) => {
    asking ??= desktopAnswers(services).finally(() => {
      asking = undefined;
    });
    if (await asking) sendJson(reply.hijack().raw, 200, { ok: true });
    else sendError(reply.hijack().raw, noAnswer());
  });
}
