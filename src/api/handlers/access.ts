import { auditFeed, eventStream, traceFeed } from '../../access/audit/events.js';
import { createKey, listKeys } from '../../access/keys/key-replies.js';
import { hasCode, ScreenControlError } from '../../protocol/errors.js';
import { defineHandlers, Media } from '../handler.js';

export const accessHandlers = defineHandlers({
  listKeys: { run: (_input, { credentials }) => listKeys(credentials.keys) },
  createKey: { run: (input, { credentials }) => createKey(credentials.keys, input) },
  revokeKey: {
    async run({ name }, { credentials }) {
      await credentials.keys.revoke(name).catch((error: unknown) => {
        if (!hasCode(error, 'STORAGE_FAILED') || error.details.saved !== false) throw error;
        const message = `${error.message} The key is refused from now on, but would work again if the server ended before it is saved.`;
        throw error.with({ message, details: { revoked: name } });
      });
      return { revoked: name };
    },
  },
  tunnel: { run: (_input, { tunnel }) => tunnel.state },
  openTunnel: { run: ({ expires_in_hours }, { tunnel }) => tunnel.open(expires_in_hours) },
  closeTunnel: { run: (_input, { tunnel }) => tunnel.close().then(() => ({})) },
  audit: { run: async ({ after, limit }, { audit }) => ({ entries: await audit.read(after, limit) }) },
  events: {
    run({ after, trace }, { audit, traceLog, supervisor, signal }) {
      const feed = trace ? traceFeed(traceLog) : auditFeed(audit, Math.min(after ?? audit.lastSeq, audit.lastSeq));
      return new Media('text/event-stream', eventStream(feed, supervisor, signal));
    },
  },
  trace: { run: async (_input, { traceLog }) => ({ entries: await traceLog.entries() }) },
  tracePicture: {
    async run({ id }, { tracePictures }) {
      const jpeg = await tracePictures.jpeg(id);
      if (jpeg) return new Media('image/jpeg', jpeg);
      throw new ScreenControlError('NOT_FOUND', 'That picture is no longer kept.');
    },
  },
});
