/** A tree of a window's child controls. The standard ones are asked by message, all others through MSAA. */
import type { AccessibleNode } from '../../accessibility.js';
import * as window from '../hwnd.js';
import { ask, textOf } from '../messaging.js';
import type { Win32 } from '../native/api.js';
import * as c from '../native/constants.js';
import { BM_GETCHECK } from '../native/messages.js';
import { Msaa, type Visit } from './msaa.js';
import { type NodeCollector, statesOf } from './node-collector.js';
import { BUTTON_CHECKS, BUTTON_ROLES, meaningOf } from './tables.js';

/** Begins the id of a node that is a window, whose handle follows. */
export const CONTROL_ID = 'hwnd:';

type Description = Pick<AccessibleNode, 'role' | 'name' | 'value' | 'states'>;

/** `&Save` is shown as Save with its S underlined, and `&&` as one ampersand. */
const withoutMnemonic = (text: string): string => text.replace(/&(.)/g, '$1');

/** A control in a disabled panel does not say so itself. A disabled top-level window has a modal dialog instead. */
function isDisabled(api: Win32, hwnd: number): boolean {
  if (!api.IsWindowEnabled(hwnd)) return true;
  const [parent, root] = [api.GetAncestor(hwnd, c.GA_PARENT), window.rootOf(api, hwnd)];
  return hwnd !== root && parent !== 0 && parent !== root && isDisabled(api, parent);
}

export class Controls {
  private readonly msaa: Msaa;

  constructor(
    private readonly api: Win32,
    private readonly tree: NodeCollector,
    visit: Visit,
  ) {
    this.msaa = new Msaa(api, tree, visit);
  }

  async read(hwnd: number): Promise<void> {
    const role = window.classOf(this.api, hwnd) === '#32770' ? 'dialog' : 'window';
    const id = this.add(hwnd, null, { role, name: window.titleOf(this.api, hwnd), states: [] });
    if (!id) return;
    await this.msaa.read(hwnd, c.OBJID_MENU, id);
    await this.readInside(hwnd, id);
  }

  private async readInside(hwnd: number, id: string): Promise<void> {
    const { api, tree } = this;
    await this.msaa.read(hwnd, c.OBJID_CLIENT, id);
    // By Windows' convention, a field's label is the static text just before it.
    let label = '';
    for (const child of window.descendantsOf(api, hwnd)) {
      if (api.GetAncestor(child, c.GA_PARENT) !== hwnd || !api.IsWindowVisible(child)) continue;
      if (tree.isFull()) return;
      await tree.save();
      const standard = await this.describe(child, label);
      label = standard?.role === 'text' ? standard.name : '';
      const childId = this.add(child, id, standard ?? { role: 'group', name: '', states: [] });
      if (childId && !standard) await this.readInside(child, childId);
    }
  }

  private add(hwnd: number, parent: string | null, description: Description): string | undefined {
    const { api } = this;
    const focus = window.focusIn(api, hwnd);
    // The keys of a combo box go to the field inside it.
    const focused = focus === hwnd || (description.role === 'combobox' && api.GetAncestor(focus, c.GA_PARENT) === hwnd);
    const states = statesOf({ focused, disabled: isDisabled(api, hwnd) }, ...description.states);
    const node = { ...description, id: `${CONTROL_ID}${hwnd}`, parent, states, rect: window.frameRect(api, hwnd) };
    if (api.IsWindow(hwnd)) return this.tree.add(node) ? node.id : undefined;
    this.tree.truncated = true;
    return undefined;
  }

  private async describe(hwnd: number, label: string): Promise<Description | undefined> {
    const { api } = this;
    const style = window.styleOf(api, hwnd);
    if (window.isTextField(api, hwnd)) {
      const password = style & c.ES_PASSWORD;
      const states = statesOf({ password, readonly: style & c.ES_READONLY, multiline: style & c.ES_MULTILINE });
      return { role: 'textbox', name: label, value: password ? undefined : await textOf(api, hwnd), states };
    }
    const text = window.titleOf(api, hwnd);
    switch (window.classOf(api, hwnd).toLowerCase()) {
      case 'static':
        return {
          role: text ? 'text' : 'group',
          name: style & c.SS_NOPREFIX ? text : withoutMnemonic(text),
          states: [],
        };
      case 'combobox':
      case 'comboboxex32':
        return { role: 'combobox', name: label, value: await textOf(api, hwnd), states: [] };
      case 'button': {
        const role = meaningOf(BUTTON_ROLES, style & c.BS_TYPEMASK) ?? 'button';
        const check = role === 'checkbox' || role === 'radio' ? await ask(api, hwnd, BM_GETCHECK) : undefined;
        return { role, name: withoutMnemonic(text), states: statesOf({}, meaningOf(BUTTON_CHECKS, check)) };
      }
      default:
        return undefined;
    }
  }
}
