/**
 * A paragraph that LibreOffice Writer was asked for while it was out of view never says that it shows. It also has no
 * place once it comes into view, until the view moves again.
 */
import type { Element } from '../element.js';

export const TEXT_DOCUMENT = 'document-text';

async function verticalBarOf(document: Element): Promise<Element | undefined> {
  for (const sibling of (await (await document.parent())?.children()) ?? []) {
    if ((await sibling.role()) === 'scroll-bar' && (await sibling.states())('vertical')) return sibling;
  }
  return undefined;
}

/** Scrolls by one line and back, if any paragraph in view lacks its place. */
export async function renewPlaces(document: Element): Promise<void> {
  const places = await Promise.all((await document.children()).map((child) => child.extents('window')));
  const bar = places.some((place) => !place || place.width <= 1) ? await verticalBarOf(document) : undefined;
  if (!bar) return;
  // Away from the nearer end, where the way back would be longer than the way there.
  const [at = 0, end = 0] = await Promise.all([bar.number(), bar.property<number>('Value', 'MaximumValue')]);
  const moves = ['incrementLine', 'decrementLine'];
  const [there = '', back = ''] = at < end / 4 ? moves : moves.reverse();
  await bar.perform([there]);
  if ((await bar.number()) !== at) await bar.perform([back]);
}
