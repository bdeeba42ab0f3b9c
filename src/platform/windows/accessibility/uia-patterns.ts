/** Our actions as UI Automation's control patterns. */
import type { NodeAction } from '../../accessibility.js';
import type { Win32 } from '../native/api.js';
import { failed, guidBytes, obtain, release, withBstr } from '../native/com.js';
import * as c from '../native/constants.js';

const PATTERN_IDS = {
  Invoke: c.UIA_InvokePatternId,
  Value: c.UIA_ValuePatternId,
  RangeValue: c.UIA_RangeValuePatternId,
  ExpandCollapse: c.UIA_ExpandCollapsePatternId,
  SelectionItem: c.UIA_SelectionItemPatternId,
  Toggle: c.UIA_TogglePatternId,
  ScrollItem: c.UIA_ScrollItemPatternId,
};

/** The program was asked and gave no answer in time, as when the action opens a modal dialog. */
const UIA_E_TIMEOUT = 0x80131505 | 0;

/** Left to itself, UI Automation focuses an element before it acts on it. False if that cannot be turned off. */
export function leaveFocusAlone(api: Win32, automation: number): boolean {
  const iid = guidBytes('IID_IUIAutomation2');
  const later = obtain((result) => api.invoke(automation, 'IUnknown.QueryInterface', iid, result));
  const isSet = later !== 0 && !failed(api.invoke(later, 'IUIAutomation2.put_AutoSetFocus', 0));
  release(api, later);
  return isSet;
}

export function performPattern(api: Win32, element: number, action: NodeAction): boolean {
  /** Undefined if the element lacks the pattern. */
  const use = (name: keyof typeof PATTERN_IDS, call: (pattern: number) => number): boolean | undefined => {
    const [id, iid] = [PATTERN_IDS[name], guidBytes(`IID_IUIAutomation${name}Pattern`)];
    const pattern = obtain((result) =>
      api.invoke(element, 'IUIAutomationElement.GetCurrentPatternAs', id, iid, result),
    );
    if (!pattern) return undefined;
    const result = call(pattern);
    release(api, pattern);
    return !failed(result) || result === UIA_E_TIMEOUT;
  };
  const select = () => use('SelectionItem', (it) => api.invoke(it, 'IUIAutomationSelectionItemPattern.Select'));
  const perform = (): boolean | undefined => {
    switch (action.do) {
      case 'reveal':
        return use('ScrollItem', (it) => api.invoke(it, 'IUIAutomationScrollItemPattern.ScrollIntoView'));
      case 'press':
        // A button that has Toggle too runs its command only by Invoke. A radio button has only SelectionItem.
        return (
          use('Invoke', (it) => api.invoke(it, 'IUIAutomationInvokePattern.Invoke')) ??
          use('Toggle', (it) => api.invoke(it, 'IUIAutomationTogglePattern.Toggle')) ??
          select()
        );
      case 'select':
        return select();
      case 'expand':
        return use('ExpandCollapse', (it) => api.invoke(it, 'IUIAutomationExpandCollapsePattern.Expand'));
      case 'collapse':
        return use('ExpandCollapse', (it) => api.invoke(it, 'IUIAutomationExpandCollapsePattern.Collapse'));
      case 'setText':
        return use('Value', (it) =>
          withBstr(api, action.text, (text) => api.invoke(it, 'IUIAutomationValuePattern.SetValue', text)),
        );
      case 'setNumber':
        return use('RangeValue', (it) => api.invoke(it, 'IUIAutomationRangeValuePattern.SetValue', action.number));
      default:
        return false;
    }
  };
  return perform() ?? false;
}
