/** The quirks that a toolkit has on every platform. Each backend passes the trees that it reads through here. */
import type { AccessibleNode, AccessibleTree } from './accessibility.js';

/** Qt gives rich text with its markup. */
const MARKUP = /^<(p|html|qt|b|span)\b.*>$/s;
/** Stands in a name for a child element, which has a node of its own. */
const EMBEDDED = '\uFFFC';
/** Chromium puts it after a menu item's name with only a space between. */
const MENU_SHORTCUT = / (F\d{1,2}|(Ctrl|Alt|Shift)\+\S+)$/;
/** Chromium adds it to a tab's name, though not to what the tab shows, and it changes all the time. */
const MEMORY_USAGE = / - (High m|M)emory usage - [\d.,]+\s[KMG]B$/;

function hasPlace({ rect }: AccessibleNode): boolean {
  return rect !== null && rect.width > 0 && rect.height > 0;
}

function withPlainName(node: AccessibleNode): AccessibleNode {
  const text = MARKUP.test(node.name) ? node.name.replace(/<[^<>]*>/g, '') : node.name;
  const written = text.replaceAll(EMBEDDED, '');
  const name = (node.role === 'tab' ? written.replace(MEMORY_USAGE, '') : written).trim();
  if (node.role === 'text' && written !== name) return { ...node, name, written };
  const hasShortcut = node.role === 'menuitem' && MENU_SHORTCUT.test(name);
  return { ...node, name, ...(hasShortcut && { alias: name.replace(MENU_SHORTCUT, '') }) };
}

/** Some combo boxes show their choice only in a text field inside them. GTK 4's show it as the words on their button. */
function fillComboValues(nodes: AccessibleNode[]): void {
  const byId = new Map<string | null, AccessibleNode>(nodes.map((node) => [node.id, node]));
  const closest = (node: AccessibleNode, fits: (ancestor: AccessibleNode) => boolean): AccessibleNode | undefined => {
    const parent = byId.get(node.parent);
    return parent && (fits(parent) ? parent : closest(parent, fits));
  };
  const isOpener = ({ role, name, parent }: AccessibleNode): boolean =>
    role === 'button' && (!name || name === byId.get(parent)?.name);
  const fields = nodes.filter(({ role, states }) => role === 'textbox' && !states.includes('password'));
  const words = nodes.filter((node) => node.role === 'text' && hasPlace(node) && closest(node, isOpener));
  for (const part of [...fields, ...words]) {
    const combo = closest(part, ({ role }) => role === 'combobox');
    if (combo) combo.value ??= part.role === 'text' ? part.name : part.value;
  }
}

/**
 * Firefox leaves a page's combo box closed, and opens a copy of it, with no place, among its own controls. Only the
 * value ties the two, so every closed combo box with that value is linked to the copy.
 */
function linkOpenCopies(nodes: AccessibleNode[]): void {
  const combos = nodes.filter(({ role }) => role === 'combobox');
  const isOpen = ({ states }: AccessibleNode): boolean => states.includes('expanded');
  const copies = combos.filter((combo) => isOpen(combo) && !hasPlace(combo));
  for (const combo of combos.filter((each) => !isOpen(each))) {
    const copy = copies.find(({ value }) => value === combo.value);
    if (copy) combo.openList = copy.id;
  }
}

/** A browser calls a date field read-only, as only its parts take keys, and is slow to take `invalid` back. */
function openDateFields(nodes: AccessibleNode[]): void {
  const byId = new Map<string | null, AccessibleNode>(nodes.map((node) => [node.id, node]));
  for (const part of nodes.filter(({ role, states }) => role === 'spinbutton' && !states.includes('disabled'))) {
    let field = byId.get(part.parent);
    while (field?.role === 'group') field = byId.get(field.parent);
    if (field?.role === 'textbox')
      field.states = field.states.filter((each) => each !== 'readonly' && each !== 'invalid');
  }
}

export function cleanTree({ nodes, truncated }: AccessibleTree): AccessibleTree {
  const cleaned = nodes.map(withPlainName);
  fillComboValues(cleaned);
  linkOpenCopies(cleaned);
  openDateFields(cleaned);
  return { nodes: cleaned, truncated };
}
