import { sandboxFolder, sandboxNames } from '../../sandbox/folder.js';
import { runningServer } from '../../util/data-folder.js';
import { tell } from '../output.js';

/** Whoever pauses the desk may take it that every agent has stopped. */
export async function tellOfUnpausedSandboxes(dataDir: string): Promise<void> {
  const names = await sandboxNames(dataDir).catch(() => []);
  const servers = await Promise.all(names.map((name) => runningServer(sandboxFolder(dataDir, name))));
  const running = names.filter((_name, at) => servers[at]);
  if (running.length > 0)
    tell(`This does not pause sandboxes. Use \`pause --on NAME\` for each of: ${running.join(', ')}.`);
}
