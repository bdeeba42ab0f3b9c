/** Makes a sandbox's empty home fit to work in. What is already there is left as it is. */
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { ignore } from '../../util/async.js';

/**
 * The session bus would start these if they are installed. A keyring asks for a new password, behind which a browser
 * hangs, and a portal waits for a desktop that is not there. Programs do without them if they fail at once.
 */
const ABSENT_SERVICES = [
  'org.freedesktop.secrets',
  'org.gnome.keyring',
  'org.kde.kwalletd5',
  'org.kde.kwalletd6',
  'org.freedesktop.portal.Desktop',
  'org.freedesktop.portal.Documents',
];

const FILES: [path: string, contents: string][] = [
  ...ABSENT_SERVICES.map((name): [string, string] => [
    `.local/share/dbus-1/services/${name}.service`,
    `[D-BUS Service]\nName=${name}\nExec=/bin/false\n`,
  ]),
  ['.config/mimeapps.list', '[Default Applications]\ninode/directory=pcmanfm.desktop;\n'],
  // Its view of icons is missing from the accessibility tree.
  ['.config/pcmanfm/default/pcmanfm.conf', '[ui]\nview_mode=list\n'],
  ['.config/user-dirs.dirs', 'XDG_DOCUMENTS_DIR="$HOME/Documents"\nXDG_DOWNLOAD_DIR="$HOME/Downloads"\n'],
];

/** A home that is full or was made read-only still gets its desktop, from which that can be mended. */
export async function furnishHome(home: string): Promise<void> {
  const write = async (path: string, contents: string): Promise<void> => {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, contents, { flag: 'wx' });
  };
  await Promise.all([
    ...['Documents', 'Downloads'].map((name) => mkdir(join(home, name)).catch(ignore)),
    ...FILES.map(([path, contents]) => write(join(home, path), contents).catch(ignore)),
  ]);
}
