/** Whether ending a sandbox could lose work. The X server is asked directly, as private windows count too. */
import { Proc } from '../../platform/linux/proc.js';
import { XConnection } from '../../platform/x11/wire/connection.js';
import { getNumbers } from '../../platform/x11/wire/properties.js';
import { ignore } from '../../util/async.js';

export interface FirstTerminal {
  shellPid: number;
  shellName: string;
}

/** None once the display has gone. */
async function countWindows(env: NodeJS.ProcessEnv): Promise<number> {
  const x = await XConnection.open(env).catch(ignore);
  if (!x) return 0;
  return (await getNumbers(x, x.root, '_NET_CLIENT_LIST').finally(() => x.close())).length;
}

export async function isInUse(env: NodeJS.ProcessEnv, terminal: FirstTerminal | undefined): Promise<boolean> {
  const proc = new Proc();
  const members = terminal ? await proc.membersOfSession(terminal.shellPid) : [];
  for (const pid of members) {
    if (pid !== terminal?.shellPid || (await proc.process(pid))?.name !== terminal.shellName) return true;
  }
  const idleTerminals = members.length;
  return (await countWindows(env)) > idleTerminals;
}
