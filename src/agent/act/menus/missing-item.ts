/** The error for a path that leads nowhere. It shows what is there, so that the next call can be right. */

import { ScreenControlError } from '../../../protocol/errors.js';
import { quoted } from '../../../util/quoted.js';
import { ancestorsOf, type Element, is } from '../../see/element.js';
import { fold } from '../../see/fold.js';
import { readClosedMenu } from '../../see/view.js';
import type { Batch } from '../batch.js';

const MOST_ITEMS = 50;
const MOST_PATHS = 3;

/** The items that lead to this one, and itself. */
export function pathOf(item: Element): Element[] {
  return [item, ...ancestorsOf(item)].filter(({ role }) => role === 'menuitem').reverse();
}

/** Where the menu bar has an item with these words, as far as its program tells of closed menus. */
async function pathsTo(batch: Batch, label: string): Promise<string[]> {
  const bar = (await batch.view('tree')).elements.find(({ role }) => role === 'menubar');
  if (!bar || !batch.window) return [];
  const { elements } = await readClosedMenu(batch.context, batch.window, bar);
  const whole = elements.filter(({ name }) => fold(name) === fold(label));
  const items = whole.length > 0 ? whole : elements.filter(({ name }) => fold(name).includes(fold(label)));
  return items.slice(0, MOST_PATHS).map((item) => JSON.stringify(pathOf(item).map(({ name }) => name)));
}

/** `items` are those of the menu in which `label` was looked for, and `wanted` is the path's last item. */
export async function missingItem(
  batch: Batch,
  { label, wanted }: { label: string; wanted: string },
  items: readonly Element[],
): Promise<ScreenControlError> {
  const named = items.filter(({ name, quiet }) => name && !quiet);
  const names = named.map((item) => quoted(item.name, 60) + (is(item, 'disabled') ? ' disabled' : ''));
  const listed = [...names.slice(0, MOST_ITEMS), ...(names.length > MOST_ITEMS ? ['…'] : [])];
  const paths = await pathsTo(batch, wanted);
  const offer = paths.length > 0 ? '' : `, which has ${listed.join(', ') || 'nothing that can be read'}`;
  return new ScreenControlError('TARGET_NOT_FOUND', `${quoted(label)} is not in that menu${offer}.`, {
    remediation:
      paths.length > 0
        ? `The menu bar has ${paths.join(' and ')}. To list a menu, end the path at it.`
        : 'Use one of these. To list a submenu, end the path at it.',
  });
}
