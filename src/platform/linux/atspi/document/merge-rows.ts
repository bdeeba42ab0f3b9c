/** Joins the readings of a list that was scrolled between them. */

function sharedStart(a: readonly string[], b: readonly string[]): number {
  const differing = a.findIndex((row, index) => row !== b[index]);
  return differing < 0 ? a.length : differing;
}

/**
 * Which rows of `next` follow on from `known`, and where they go. A heading or a footer may be in every reading.
 * Undefined if the two do not overlap, or do so in more than one way, so that rows may have been missed.
 */
export function newRows(known: readonly string[], next: readonly string[]) {
  const head = sharedStart(known, next);
  const foot = sharedStart(known.slice(head).reverse(), next.slice(head).reverse());
  const [old, fresh] = [known.slice(head, known.length - foot), next.slice(head, next.length - foot)];
  const fits = (count: number): boolean => old.slice(-count).every((row, index) => row === fresh[index]);
  const counts = Array.from({ length: Math.min(old.length, fresh.length) }, (_, index) => index + 1).filter(fits);
  if (old.length > 0 && fresh.length > 0 && counts.length !== 1) return undefined;
  return { start: head + (counts[0] ?? 0), end: next.length - foot, at: known.length - foot };
}
