/** @typedef {import('node:net').Socket} Socket */

/**
 * Joins two connections. Not `pipeline`, which drops what one side has yet to send when the other closes.
 * @param {Socket} one
 * @param {Socket} other
 */
export function splice(one, other) {
  /** @param {Socket} from @param {Socket} to */
  const pass = (from, to) => {
    from.allowHalfOpen = true;
    from.on('error', () => {}).once('close', () => to.resume().destroySoon());
    from.pipe(to);
  };
  pass(one, other);
  pass(other, one);
}
