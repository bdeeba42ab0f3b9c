/** What a public window's accessibility tree holds of private ones. */
import type { AccessibleNode, Role } from '../../platform/accessibility.js';
import type { DocumentText } from '../../platform/document.js';
import type { WindowInfo } from '../../platform/types.js';
import { ruleCovers } from '../program-names.js';
import type { PrivateWindows } from './private-windows.js';

const WINDOW_ROLES: Role[] = ['window', 'dialog', 'alert'];
const TASKBARS = 'explorer dock plasmashell xfce4-panel mate-panel lxpanel lxqt-panel budgie-panel waybar'.split(' ');
const STAND_IN = 'private window';

/** On Windows and macOS a dialog is part of its owner's tree, and a browser may keep a tab's page in its own. */
async function withoutInnerWindows(nodes: AccessibleNode[], privateWindows: PrivateWindows): Promise<AccessibleNode[]> {
  const { rules } = privateWindows;
  const isDialog = ({ role, parent }: AccessibleNode): boolean => parent !== null && WINDOW_ROLES.includes(role);
  const outlines = nodes.some(isDialog) ? await privateWindows.outlines() : undefined;
  const titles = outlines
    ?.filter(({ reason, title }) => reason && reason !== 'unlisted' && title)
    .map(({ title }) => title);
  const hidden = new Set<string | null>();
  for (const node of nodes) {
    const { id, parent, role, name } = node;
    const isTitled = role === 'document' || WINDOW_ROLES.includes(role);
    const isPrivate = (isTitled && rules.isPrivateTitle(name)) || (isDialog(node) && titles?.includes(name));
    if (isPrivate || hidden.has(parent)) hidden.add(id);
  }
  return nodes.filter(({ id }) => !hidden.has(id));
}

/** The titles that a taskbar's buttons may begin with. In any other program the same words are its own. */
async function titlesOnTaskbar(window: WindowInfo, privateWindows: PrivateWindows): Promise<string[]> {
  const program = await privateWindows.programOf(window);
  if (!program || !TASKBARS.some((name) => ruleCovers(name, program))) return [];
  return (await privateWindows.list()).filter(({ reason }) => reason).map(({ title }) => title);
}

export async function withoutPrivateNodes(
  nodes: AccessibleNode[],
  window: WindowInfo,
  privateWindows: PrivateWindows,
): Promise<AccessibleNode[]> {
  const { rules } = privateWindows;
  const titles = await titlesOnTaskbar(window, privateWindows);
  const namesOne = ({ role, name }: AccessibleNode): boolean =>
    titles.some((title) => name === title || name.startsWith(`${title} - `)) ||
    (role === 'tab' && rules.isPrivateTitle(name));
  const kept = await withoutInnerWindows(nodes, privateWindows);
  return kept.map((node) => (namesOne(node) ? { ...node, name: STAND_IN, alias: undefined } : node));
}

/** Whether a public window's text may have some of a private one's. Only its tree, which is filtered, is then read. */
export async function mayHoldPrivateText(
  { titles }: DocumentText,
  window: WindowInfo,
  privateWindows: PrivateWindows,
): Promise<boolean> {
  if (titles.some((title) => privateWindows.rules.isPrivateTitle(title))) return true;
  return (await titlesOnTaskbar(window, privateWindows)).length > 0;
}
