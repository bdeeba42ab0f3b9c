import type { Supervisor } from '../../input/supervisor.js';
import type { Backend } from '../../platform/types.js';
import { hasCode } from '../../protocol/errors.js';
import { ignore, sleep } from '../../util/async.js';

const CHECK_MS = 25;

/** A key that is down repeats into whatever takes the focus, with no request to refuse. So input stops if that is private. */
export function stopKeysHeldIntoPrivateWindows(supervisor: Supervisor, { windows }: Backend): void {
  if (!windows) return;
  const { held } = supervisor;
  let isWatching = false;
  const watch = async (): Promise<void> => {
    let judged: number | null = null;
    while (held.keys.length > 0) {
      const before = held.keys;
      await sleep(CHECK_MS);
      // A tap is over before it repeats, and may well be what opens a password prompt.
      if (!held.keys.some((key) => before.includes(key))) continue;
      const focused = await windows.focused();
      if (focused !== null && focused !== judged) await windows.get(focused);
      judged = focused;
    }
  };
  supervisor.on('change', () => {
    if (isWatching || held.keys.length === 0) return;
    isWatching = true;
    watch()
      .catch(async (error) => {
        if (hasCode(error, 'PRIVATE_WINDOW') && held.keys.length > 0) await supervisor.stop(error);
      })
      .catch(ignore)
      .finally(() => {
        isWatching = false;
      });
  });
}
