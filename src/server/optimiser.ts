import { setFlagsFromString } from 'node:v8';

/** About fifteen times V8's own. It counts the bytes of a function's code that have run. */
const BYTES_BEFORE_OPTIMISING = 1_000_000;

/**
 * Node 20 has only one optimising compiler, which is slow. A few looks set it to work on a hundred functions, on the
 * very core that the program needs to answer us. Loops over pixels still reach this budget at once.
 */
export function optimiseOnlyHotCode(): void {
  if (process.versions.v8.startsWith('11.')) setFlagsFromString(`--interrupt-budget=${BYTES_BEFORE_OPTIMISING}`);
}
