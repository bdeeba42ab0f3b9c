import type { Role, State } from '../../accessibility.js';

/** AT-SPI's role names, in the order of their numbers. */
const ROLE_NAMES = `
  invalid accelerator-label alert animation arrow calendar canvas check-box check-menu-item color-chooser
  column-header combo-box date-editor desktop-icon desktop-frame dial dialog directory-pane drawing-area file-chooser
  filler focus-traversable font-chooser frame glass-pane html-container icon image internal-frame label
  layered-pane list list-item menu menu-bar menu-item option-pane page-tab page-tab-list panel
  password-text popup-menu progress-bar push-button radio-button radio-menu-item root-pane row-header scroll-bar
  scroll-pane separator slider spin-button split-pane status-bar table table-cell table-column-header table-row-header
  tearoff-menu-item terminal text toggle-button tool-bar tool-tip tree tree-table unknown viewport window
  extended header footer paragraph ruler application autocomplete editbar embedded entry
  chart caption document-frame heading page section redundant-object form link input-method-window
  table-row tree-item document-spreadsheet document-presentation document-text document-web document-email comment
  list-box grouping image-map notification info-bar level-bar title-bar block-quote audio video definition article
  landmark log marquee math rating timer static math-fraction math-root subscript
  superscript description-list description-term description-value footnote content-deletion content-insertion mark
  suggestion push-button-menu switch`
  .trim()
  .split(/\s+/);

const SOURCES: Partial<Record<Role, string>> = {
  window: 'frame window internal-frame',
  dialog: 'dialog file-chooser color-chooser font-chooser',
  alert: 'alert notification info-bar',
  document: 'document-frame document-spreadsheet document-presentation document-text document-web document-email',
  button: 'push-button toggle-button push-button-menu',
  checkbox: 'check-box',
  radio: 'radio-button',
  switch: 'switch',
  textbox: 'text entry password-text editbar date-editor',
  combobox: 'combo-box',
  listbox: 'list-box',
  list: 'list description-list',
  listitem: 'list-item',
  slider: 'slider dial',
  spinbutton: 'spin-button',
  progressbar: 'progress-bar level-bar',
  scrollbar: 'scroll-bar',
  link: 'link',
  menubar: 'menu-bar',
  menu: 'menu popup-menu',
  menuitem: 'menu-item check-menu-item radio-menu-item tearoff-menu-item',
  toolbar: 'tool-bar',
  tablist: 'page-tab-list',
  tab: 'page-tab',
  table: 'table',
  row: 'table-row',
  cell: 'table-cell row-header table-row-header',
  columnheader: 'column-header table-column-header',
  tree: 'tree tree-table',
  treeitem: 'tree-item',
  heading: 'heading',
  text: 'label static caption paragraph accelerator-label',
  image: 'image icon animation desktop-icon chart',
  status: 'status-bar',
  tooltip: 'tool-tip',
  terminal: 'terminal',
  canvas: 'canvas drawing-area',
};

const ROLES = new Map(
  Object.entries(SOURCES).flatMap(([role, names]) => names.split(' ').map((name) => [name, role as Role] as const)),
);

export function roleName(number: number): string {
  return ROLE_NAMES[number] ?? 'unknown';
}

export function roleNumber(name: string): number {
  return ROLE_NAMES.indexOf(name);
}

export function roleOf(name: string): Role {
  return ROLES.get(name) ?? 'group';
}

export const STATE_BITS = {
  active: 1,
  busy: 3,
  checked: 4,
  collapsed: 5,
  defunct: 6,
  editable: 7,
  enabled: 8,
  expandable: 9,
  expanded: 10,
  focusable: 11,
  focused: 12,
  iconified: 15,
  modal: 16,
  multiline: 17,
  multiselectable: 18,
  pressed: 20,
  selectable: 22,
  selected: 23,
  sensitive: 24,
  showing: 25,
  vertical: 29,
  visible: 30,
  indeterminate: 32,
  required: 33,
  invalid: 36,
  checkable: 41,
  readonly: 43,
};

export type StateSet = (state: keyof typeof STATE_BITS) => boolean;

export function stateSet(words: number[]): StateSet {
  return (state) => {
    const bit = STATE_BITS[state];
    return (((words[bit >> 5] ?? 0) >>> (bit & 31)) & 1) === 1;
  };
}

const CHECKABLE = new Set('check-box radio-button check-menu-item radio-menu-item toggle-button switch'.split(' '));

function checkState(name: string, is: StateSet): State | undefined {
  if (!CHECKABLE.has(name) && !is('checkable') && !is('checked')) return undefined;
  if (is('indeterminate')) return 'mixed';
  return is('checked') || is('pressed') ? 'checked' : 'unchecked';
}

export function statesOf(name: string, role: Role, is: StateSet): State[] {
  const field = role === 'textbox';
  // Chromium does not call a read-only field enabled, though a click on it may well open a list or a calendar.
  const isPicker = (field || role === 'combobox') && is('readonly') && is('focusable');
  // Qt calls the current tab focused, wherever the focus is, and no tab selectable.
  const isCurrentTab = role === 'tab' && !is('selectable') && !is('selected');
  const states: (State | false | undefined)[] = [
    is('focused') && (isCurrentTab ? 'selected' : 'focused'),
    !is('enabled') && !is('sensitive') && !isPicker && 'disabled',
    checkState(name, is),
    is('selected') && 'selected',
    is('expanded') ? 'expanded' : (is('expandable') || is('collapsed')) && 'collapsed',
    field && (is('readonly') || !is('editable')) && 'readonly',
    (role === 'combobox' || (role === 'cell' && is('focused'))) && is('editable') && !is('readonly') && 'editable',
    field && (is('multiline') || name === 'document-web') && 'multiline',
    role === 'document' && (is('editable') ? 'editable' : name === 'document-web' && 'readonly'),
    role === 'listbox' && is('multiselectable') && 'multiple',
    name === 'password-text' && 'password',
  ];
  return states.filter((state) => typeof state === 'string');
}
