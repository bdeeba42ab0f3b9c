import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { messageOf, ScreenControlError } from '../../protocol/errors.js';
import { ignore } from '../../util/async.js';
import { removeFolder } from '../folder.js';
import { writableFolders } from './paths.js';

const run = promisify(execFile);

/** Not `fs.rm`, which stops at a read-only folder, as Go's cache is, and at a very deep one. Neither follows links. */
export async function erase(...folders: string[]): Promise<void> {
  const remove = (): Promise<unknown> => run('rm', ['-rf', '--', ...folders]);
  try {
    await remove().catch(() =>
      run('chmod', ['-R', 'u+rwX', '--', ...folders])
        .catch(ignore)
        .then(remove),
    );
  } catch (error) {
    throw new ScreenControlError('STORAGE_FAILED', `The sandbox's files cannot be deleted: ${messageOf(error)}`);
  }
}

/** The record goes last, so that a removal which is cut short can be repeated. */
export async function removeSandboxFolder(folder: string): Promise<void> {
  await erase(...Object.values(writableFolders(folder)));
  await removeFolder(folder);
}
