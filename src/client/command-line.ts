import { fileURLToPath } from 'node:url';

/** The script of this install's `screen-control` command. */
export const COMMAND_LINE = fileURLToPath(new URL('../cli/main.js', import.meta.url));
