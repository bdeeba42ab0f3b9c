/** Our actions as messages to the standard controls. None is a click, with which a control would take the focus. */
import type { NodeAction } from '../../accessibility.js';
import { classOf, isTextField } from '../hwnd.js';
import { ask, post } from '../messaging.js';
import type { Win32 } from '../native/api.js';
import * as c from '../native/constants.js';
import * as m from '../native/messages.js';

/** The lParam of a key that goes down once, and of its release. */
const [KEY_DOWN, KEY_UP] = [1, 0xc0000001];
const BEYOND_ANY_TEXT = 0x7ffffffe;

const wide = (text: string): Buffer => Buffer.from(`${text}\0`, 'utf16le');

/** Posted, since the answer may be a modal dialog. */
function tap(api: Win32, hwnd: number, key: number): true {
  post(api, hwnd, m.WM_KEYDOWN, key, KEY_DOWN);
  post(api, hwnd, m.WM_KEYUP, key, KEY_UP);
  return true;
}

/** Unlike WM_SETTEXT, this keeps to the field's limit, can be undone, and tells the program of the change. */
async function write(api: Win32, hwnd: number, text: string, start: number): Promise<boolean> {
  if ((await ask(api, hwnd, m.EM_SETSEL, start, BEYOND_ANY_TEXT)) === undefined) return false;
  await ask(api, hwnd, m.EM_REPLACESEL, 1, wide(text.replaceAll('\n', '\r\n')));
  return true;
}

async function choose(api: Win32, hwnd: number, option: string): Promise<boolean> {
  const index = await ask(api, hwnd, m.CB_FINDSTRINGEXACT, -1, wide(option));
  if (index === undefined || (index | 0) < 0) return false;
  await ask(api, hwnd, m.CB_SETCURSEL, index);
  // The control tells its program only of a choice that a person makes.
  for (const news of [m.CBN_SELENDOK, m.CBN_SELCHANGE]) {
    post(api, api.GetAncestor(hwnd, c.GA_PARENT), m.WM_COMMAND, (news << 16) | (api.GetDlgCtrlID(hwnd) & 0xffff), hwnd);
  }
  return true;
}

export async function performByMessage(api: Win32, hwnd: number, action: NodeAction): Promise<boolean> {
  const kind = isTextField(api, hwnd) ? 'field' : classOf(api, hwnd).toLowerCase();
  switch (action.do) {
    case 'press':
      return kind === 'button' && tap(api, hwnd, c.VK_SPACE);
    case 'confirm':
      return kind === 'field' && tap(api, hwnd, c.VK_RETURN);
    case 'setText':
    case 'appendText':
      return kind === 'field' && write(api, hwnd, action.text, action.do === 'setText' ? 0 : BEYOND_ANY_TEXT);
    case 'choose':
      return kind === 'combobox' && choose(api, hwnd, action.option);
    default:
      return false;
  }
}
