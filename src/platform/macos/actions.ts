/** Our actions as those of the Accessibility API, which needs no app to be in front for them. */
import type { NodeAction } from '../accessibility.js';
import { asText, type Element, type Elements } from './elements.js';

/** An open menu takes the keys, whichever app is in front. */
const OPENS_MENU: unknown[] = ['AXPopUpButton', 'AXMenuButton', 'AXMenuBarItem', 'AXComboBox'];

export async function perform(ax: Elements, element: Element, action: NodeAction): Promise<boolean> {
  switch (action.do) {
    case 'reveal':
      return ax.perform(element, 'AXScrollToVisible');
    case 'press':
      return !OPENS_MENU.includes(await ax.get(element, 'AXRole')) && ax.perform(element, 'AXPress');
    case 'select':
      // A row is selected by its flag, and a tab by a press.
      return (await ax.get(element, 'AXRole')) === 'AXRadioButton'
        ? ax.perform(element, 'AXPress')
        : ax.setFlag(element, 'AXSelected', true);
    case 'choose':
      return ax.setText(element, 'AXValue', action.option);
    case 'focus':
      return ax.setFlag(element, 'AXFocused', true);
    case 'confirm':
      return ax.perform(element, 'AXConfirm');
    case 'setText':
      return ax.setText(element, 'AXValue', action.text);
    case 'appendText':
      return append(ax, element, action.text);
    case 'setNumber':
      return ax.setNumber(element, 'AXValue', action.number);
    default:
      return false;
  }
}

async function append(ax: Elements, element: Element, text: string): Promise<boolean> {
  const field = await ax.getAll(element, ['AXRole', 'AXValue']);
  // A field of one line has a selection only while it is being edited.
  if (field?.AXRole !== 'AXTextArea' || !(await ax.setCaret(element, asText(field.AXValue).length))) return false;
  return ax.setText(element, 'AXSelectedText', text);
}
