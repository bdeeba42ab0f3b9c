/** GTK and Qt find a widget by its box alone, but they list those that overlap from the lowest to the highest. */
import { contains, type Point } from '../../../util/geometry.js';
import type { Role } from '../../accessibility.js';
import type { TreeEntry } from './tree-entry.js';

/** What has nothing to show, as a tint or a mere container has not, usually lets clicks through. */
const SOLID = new Set<Role>(['button', 'checkbox', 'radio', 'switch', 'textbox', 'combobox', 'progressbar']);

function solidAt({ node, children = [] }: TreeEntry, point: Point): string | undefined {
  if (!node?.rect || node.states.includes('offscreen') || !contains(node.rect, point)) return undefined;
  const inner = children.map((child) => solidAt(child, point)).findLast(Boolean);
  return inner ?? (SOLID.has(node.role) || (node.role === 'text' && node.name) ? node.id : undefined);
}

/** A later sibling, of the entry or of what holds it, that is drawn at `point`. */
export function widgetOver(entry: TreeEntry, point: Point): string | undefined {
  const { parent } = entry;
  if (!parent?.node || entry.inCombo || entry.inPopover || parent.node.role.startsWith('menu')) return undefined;
  const siblings = parent.node.role === 'group' ? (parent.children ?? []) : [];
  const above = siblings.slice(siblings.indexOf(entry) + 1);
  return widgetOver(parent, point) ?? above.map((each) => solidAt(each, point)).findLast(Boolean);
}
