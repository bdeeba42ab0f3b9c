import type { Services } from '../api/services.js';
import type { OpenDisplay } from './display.js';

/** Long enough for an MCP client that restarts its relay to keep the same server. */
const LAST_LEASE_MS = 5000;
const FIRST_LEASE_MS = 30_000;

/** Ends a server that was started for MCP relays after the last of them, once nothing else depends on it. */
export function stopWhenUnleased(
  { leases, tunnel, log }: Pick<Services, 'leases' | 'tunnel' | 'log'>,
  desktop: Pick<OpenDisplay, 'isInUse'>,
  stop: () => void,
): void {
  let wasInUse = false;
  const stopUnlessNeeded = async (): Promise<void> => {
    const due = timer;
    const isInUse = (await desktop.isInUse?.().catch(() => true)) ?? false;
    // A client has come meanwhile.
    if (timer !== due) return;
    if (isInUse && !wasInUse)
      log.info({}, 'No client is left. The sandbox has a program open, and stays for the next.');
    wasInUse = isInUse;
    if (isInUse || ['open', 'opening'].includes(tunnel.state.state))
      timer = setTimeout(stopUnlessNeeded, LAST_LEASE_MS);
    else stop();
  };
  let timer: NodeJS.Timeout | undefined = setTimeout(stopUnlessNeeded, FIRST_LEASE_MS);
  leases.on('change', () => {
    clearTimeout(timer);
    timer = leases.count === 0 ? setTimeout(stopUnlessNeeded, LAST_LEASE_MS) : undefined;
  });
}
