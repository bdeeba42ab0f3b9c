/** Turns an element's attributes into the platform-neutral role, name, value and states. */
import type { AccessibleNode, Role, State } from '../accessibility.js';
import { asText } from './elements.js';

export const ATTRIBUTES = [
  'AXRole',
  'AXSubrole',
  'AXRoleDescription',
  'AXTitle',
  'AXDescription',
  'AXTitleUIElement',
  'AXPlaceholderValue',
  'AXHelp',
  'AXValue',
  'AXEnabled',
  'AXFocused',
  'AXSelected',
  'AXExpanded',
  'AXDisclosing',
  'AXMenuItemMarkChar',
  'AXPosition',
  'AXSize',
  'AXChildren',
] as const;

export type Attributes = Record<(typeof ATTRIBUTES)[number], unknown>;

/** By subrole where that is listed, else by role. */
const ROLES = new Map<unknown, Role>(
  Object.entries({
    AXWindow: 'window',
    AXDialog: 'dialog',
    AXSystemDialog: 'dialog',
    AXSheet: 'dialog',
    AXPopover: 'dialog',
    AXApplicationDialog: 'dialog',
    AXApplicationAlert: 'alert',
    AXApplicationStatus: 'status',
    AXWebArea: 'document',
    AXButton: 'button',
    AXMenuButton: 'button',
    AXDisclosureTriangle: 'button',
    AXColorWell: 'button',
    AXCheckBox: 'checkbox',
    AXSwitch: 'switch',
    AXRadioButton: 'radio',
    AXTabButton: 'tab',
    AXTabGroup: 'tablist',
    AXTextField: 'textbox',
    AXTextArea: 'textbox',
    AXDateField: 'textbox',
    AXTimeField: 'textbox',
    AXComboBox: 'combobox',
    AXPopUpButton: 'combobox',
    AXList: 'list',
    AXSlider: 'slider',
    AXIncrementor: 'spinbutton',
    AXProgressIndicator: 'progressbar',
    AXBusyIndicator: 'progressbar',
    AXLevelIndicator: 'progressbar',
    AXScrollBar: 'scrollbar',
    AXLink: 'link',
    AXMenuBar: 'menubar',
    AXMenuBarItem: 'menuitem',
    AXMenu: 'menu',
    AXMenuItem: 'menuitem',
    AXToolbar: 'toolbar',
    AXTable: 'table',
    AXGrid: 'table',
    AXRow: 'row',
    AXCell: 'cell',
    AXSortButton: 'columnheader',
    AXOutline: 'tree',
    AXOutlineRow: 'treeitem',
    AXHeading: 'heading',
    AXStaticText: 'text',
    AXImage: 'image',
    AXHelpTag: 'tooltip',
  } satisfies Record<string, Role>),
);

const WITH_VALUE: Role[] = ['textbox', 'combobox', 'slider', 'spinbutton', 'progressbar'];
const CHECKABLE: Role[] = ['checkbox', 'radio', 'switch'];
/** By AXValue. */
const CHECK_STATES: State[] = ['unchecked', 'checked', 'mixed'];

function nameOf(role: Role, element: Attributes, caption: string): string {
  const own = role === 'text' ? asText(element.AXValue) : '';
  // The three buttons of a title bar have no name but this, such as "close button".
  const kind = role === 'button' && element.AXSubrole ? element.AXRoleDescription : '';
  // A pop-up button's title is its present choice, so a caption comes first.
  const names = [
    own,
    caption,
    element.AXTitle,
    element.AXDescription,
    element.AXPlaceholderValue,
    kind,
    element.AXHelp,
  ];
  return names.map(asText).find(Boolean) ?? '';
}

function statesOf(role: Role, element: Attributes): State[] {
  const states: (State | false | undefined)[] = [
    element.AXFocused === true && 'focused',
    element.AXEnabled === false && role !== 'group' && 'disabled',
    CHECKABLE.includes(role) && CHECK_STATES[Number(element.AXValue)],
    Boolean(element.AXMenuItemMarkChar) && 'checked',
    Boolean(element.AXSelected || (role === 'tab' && element.AXValue)) && 'selected',
    Boolean(element.AXExpanded || element.AXDisclosing) && 'expanded',
    // Browsers say "not expanded" of everything, so it is believed only of what can open.
    role === 'combobox' && element.AXExpanded === false && 'collapsed',
    element.AXRole === 'AXTextArea' && 'multiline',
    element.AXSubrole === 'AXSecureTextField' && 'password',
  ];
  return states.filter((state) => typeof state === 'string');
}

/** `caption` is the text of the label that the program ties to the element. */
export function interpret(element: Attributes, caption: string): Omit<AccessibleNode, 'id' | 'parent' | 'rect'> {
  const role = ROLES.get(element.AXSubrole) ?? ROLES.get(element.AXRole) ?? 'group';
  const states = statesOf(role, element);
  const readable = typeof element.AXValue === 'string' || typeof element.AXValue === 'number';
  const shown = readable && WITH_VALUE.includes(role) && !states.includes('password');
  const value = shown ? String(element.AXValue) : undefined;
  return {
    role,
    name: nameOf(role, element, caption),
    value,
    states,
    ...(element.AXRole === 'AXSheet' && { modal: true }),
  };
}
