import { invalidArgument } from '../../protocol/errors.js';

/** As a sandbox sees it, on this machine and in the image. */
export const SANDBOX_HOME = '/home/sandbox';

/** The names that lead from the home folder to a path, which may begin with `~` or that folder. */
export function namesInHome(path: string): string[] {
  const relative = path.replace(new RegExp(`^(~|${SANDBOX_HOME})(/+|$)`), '');
  const names = relative.split('/').filter((name) => name !== '' && name !== '.');
  if (!relative.startsWith('/') && !names.includes('..') && !path.includes('\0')) return names;
  throw invalidArgument(
    'path',
    `${JSON.stringify(path)} must be within the sandbox's home, and without ..`,
    'Write it as in Documents/report.pdf.',
  );
}
