import type { Api, Reply, SendOptions } from './api.js';
import type { Receiver } from './receiver.js';
import { until } from './wait.js';

/** As much as one call may type. At this pace it would take more than three minutes. */
export const LONG_TYPING = { action: 'type', text: 'abcdefghi '.repeat(1000), interval: 0.02 };

/** Starts the long typing call, and waits until its text is arriving. */
export async function startTyping(
  api: Api,
  receiver: Receiver,
  options?: SendOptions,
): Promise<{ reply: Promise<Reply> }> {
  const before = receiver.text.length;
  const reply = api.tryPost('/api/key', LONG_TYPING, options);
  // A test that cuts the connection may get round to the rejection only later.
  reply.catch(() => undefined);
  await until('typing to begin', () => receiver.text.length > before + 2);
  return { reply };
}
